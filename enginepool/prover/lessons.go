package prover

import (
	"cmp"
	"slices"

	"lastpiece/board"
	"lastpiece/enginepool/prover/internal/guess"
)

// A lessonDraft is how a position looked to the net when it was expanded.
type lessonDraft struct {
	position []guess.Row
	moves    []guess.MoveInputs
	// number is the draft's place among the worker's notes, once a move has been tried.
	number int
	noted  []int
}

// A tryNote is a move that was tried for the first time, waiting to learn what it cost in the end.
type tryNote struct {
	inputs guess.MoveInputs
	edge   edge
	left   board.Plies
	draft  int
}

// notebook collects a question's tries.
type notebook struct {
	rows   []guess.Row
	drafts []draftNote
	tries  []tryNote
}

type draftNote struct {
	first, end int
	defending  bool
	hash       board.Hash
}

func (w *worker) draftLesson(f *frame) {
	d := &f.lesson
	d.position, d.moves, d.number = append(d.position[:0], w.guesser.Position...), append(d.moves[:0], w.guesser.Moves...), -1
	d.noted = d.noted[:0]
	for range f.edges {
		d.noted = append(d.noted, -1)
	}
	// Now and then a move that the net thinks little of gets a look, or it could never learn better.
	if !w.guesser.Defending && w.course.Random.IntN(16) == 0 {
		cheapest := slices.MinFunc(f.edges, func(a, b edge) int { return cmp.Compare(a.proof, b.proof) })
		f.edges[w.course.Random.IntN(len(f.edges))].proof = cheapest.proof
	}
}

func (w *worker) noteTry(f *frame, index int) {
	d, n := &f.lesson, &w.notes
	if d.noted[index] >= 0 {
		n.tries[d.noted[index]].edge = f.edges[index]
	}
	if f.tried&moveBit(index) != 0 {
		return
	}
	if d.number < 0 {
		d.number = len(n.drafts)
		n.drafts = append(n.drafts, draftNote{len(n.rows), len(n.rows) + len(d.position), f.position.Turn() != w.Winner, f.hash})
		n.rows = append(n.rows, d.position...)
	}
	d.noted[index] = len(n.tries)
	n.tries = append(n.tries, tryNote{d.moves[index], f.edges[index], shorter(f.left), d.number})
}

// finishLessons hands a sample of the notes to the course, favouring the positions where much work went.
func (w *worker) finishLessons() {
	const alwaysKept = 64 // nodes of work
	n := &w.notes
	lessons := make([]*guess.Lesson, len(n.drafts))
	for i, d := range n.drafts {
		r := w.table.load(d.hash)
		if chance := w.course.Random.Float64(); chance*chance*alwaysKept < float64(r.work()) {
			lessons[i] = &guess.Lesson{Defending: d.defending, Position: slices.Clone(n.rows[d.first:d.end])}
		}
	}
	for i := range n.tries {
		if t := &n.tries[i]; lessons[t.draft] != nil {
			lessons[t.draft].Moves = append(lessons[t.draft].Moves, w.outcomeOf(t))
		}
	}
	for _, lesson := range lessons {
		if lesson != nil {
			w.course.Lessons = append(w.course.Lessons, *lesson)
		}
	}
	*n = notebook{n.rows[:0], n.drafts[:0], n.tries[:0]}
}

// finalCosts is the work that a move took plus the estimate of what is left.
func (w *worker) outcomeOf(t *tryNote) guess.Outcome {
	r, v := w.table.load(t.edge.hash), t.edge.value
	if settled, ok := r.settles(t.edge.nextClock, t.left, w.doubt); ok {
		v = settled
	} else if estimate, ok := r.estimate(t.left); ok && v.isOpen() {
		v = estimate
	}
	return guess.Outcome{Inputs: t.inputs, Work: guess.Nodes(max(1, r.work())), Left: [2]effort{v.proof, v.disproof}}
}
