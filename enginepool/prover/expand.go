package prover

import (
	"math/bits"

	"lastpiece/board"
	"lastpiece/enginepool/prover/internal/guess"
)

// expand gives a position its edges: a guess for each move, and the table's value for those that were tried before.
func (w *worker) expand(f *frame, moves []board.Move, r *record) {
	if cap(f.edges) < len(moves) {
		f.edges = make([]edge, len(moves), max(2*len(moves), 48))
	}
	f.edges, f.tried = f.edges[:len(moves)], r.tried()
	if r.work() > 0 && w.course == nil && w.resume(f, r) {
		return
	}
	for i, m := range moves {
		f.edges[i].move, f.edges[i].hash = m, 0
	}
	// Guessing takes long enough for the records to arrive from memory.
	w.locate(f, f.tried)
	w.guess(f, moves)
	w.refresh(f, f.tried)
}

// resume takes up a position that this worker left open, if its edges are still at hand.
func (w *worker) resume(f *frame, r *record) bool {
	work, ok := w.recent.restore(f)
	if !ok {
		return false
	}
	w.memory.Find(&f.cues, w.situation(f))
	if work != r.work() || work >= refreshWork {
		w.locate(f, f.tried)
		w.refresh(f, f.tried)
	}
	return true
}

func (w *worker) situation(f *frame) guess.Situation {
	return guess.Situation{Position: &f.position, Winner: w.Winner, Left: f.left, Previous: f.previous}
}

func (w *worker) guess(f *frame, moves []board.Move) {
	w.guesser.Describe(w.situation(f), moves, w.memory, &f.cues)
	w.guesser.Guess()
	for i := range f.edges {
		f.edges[i].value = open(w.guesser.Cost(i))
	}
	if w.course != nil {
		w.draftLesson(f)
	}
}

// locate finds where the table keeps the positions after some moves, and starts fetching them.
func (w *worker) locate(f *frame, moves moveSet) {
	for ; moves != 0; moves &= moves - 1 {
		for i := bits.TrailingZeros32(uint32(moves)); i < len(f.edges); i += 32 {
			if e := &f.edges[i]; e.hash == 0 {
				next := w.descend(f, e.move)
				e.hash, e.nextClock = next.hash, next.position.Clock()
			}
		}
	}
}

// refresh takes the values of some located moves from the table.
func (w *worker) refresh(f *frame, moves moveSet) {
	for ; moves != 0; moves &= moves - 1 {
		for i := bits.TrailingZeros32(uint32(moves)); i < len(f.edges); i += 32 {
			e := &f.edges[i]
			if !e.isOpen() {
				continue
			}
			r := w.table.load(e.hash)
			if v, ok := r.settles(e.nextClock, shorter(f.left), w.doubt); ok {
				e.value = v.before(e.nextClock == 0)
			} else if v, ok := r.estimate(shorter(f.left)); ok {
				e.value = v
			}
		}
	}
}

// fateOf is what to remember of a move that has just been searched for that many nodes.
func (w *worker) fateOf(e *edge, nodes uint64) guess.Fate {
	switch {
	case e.isWon():
		return guess.Proven(guess.Nodes(nodes))
	case e.isLost():
		return guess.Refuted
	}
	return guess.Open(e.proof)
}
