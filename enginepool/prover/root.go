package prover

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"lastpiece/board"
	"lastpiece/enginepool"
)

func checkQuestion(q *enginepool.Question) error {
	if q.Within < 0 {
		return fmt.Errorf("a win cannot be asked for within %d plies", q.Within)
	}
	if q.Position.Turn() != q.Winner {
		q.Moves = nil
	}
	for _, m := range q.Moves {
		if !q.Position.IsLegal(m) {
			return fmt.Errorf("%s is %w in %s", m, board.ErrIllegalMove, q.Position.FEN())
		}
	}
	// A byte counts the workers on a move.
	q.Threads = min(q.Threads, 255)
	return nil
}

// searchRoot is one worker's part in a job. The first to finish ends it for all.
func (w *worker) searchRoot(ctx context.Context, j *job) result {
	defer j.over.Store(true)
	defer w.report()
	root := w.start(ctx, j)
	root.counted, root.outlooks, root.shared = w.visited, w.outlooks, false
	moves := root.position.AppendMoves(w.moves[:0])
	if v, over := w.judge(root, len(moves)); over {
		return result{value: v}
	}
	moves = w.narrow(root, moves)
	r := w.table.load(root.hash)
	if len(j.Moves) > 0 {
		moves, r = j.Moves, record{}
		r.addTried(^moveSet(0))
	} else if v, ok := r.settles(root.position.Clock(), root.left, j.doubt); ok {
		return result{value: v}
	} else if v, ok := w.lookUpFact(root, &r); ok {
		return result{value: v}
	}
	w.expand(root, moves, &r)
	for i := 0; j.recovers && i < len(root.edges) && !root.hasWin(); i++ {
		w.try(root, i, thresholds{})
	}
	v := w.explore(root, noThresholds, 0)
	if c := root.shortestWin(); v.isWon() && len(j.Moves) > 0 {
		return result{c.value, root.edges[c.index].move}
	}
	return result{value: v}
}

// A result is the root's value, with the winner's move if the question named the moves to try.
type result struct {
	value
	move board.Move
}

// settle searches until the root is won or certainly lost, or the search must stop.
//
// A loss that rests on a repetition may be false, since the table hands it to lines that have no such repetition.
// So it is forgotten and searched again, and then once more with repetitions played out until the clock ends them.
func (w *worker) settle(ctx context.Context, j *job) result {
	for attempt := 0; ; attempt++ {
		r := w.searchTogether(ctx, j)
		if !r.isLost() || r.doubt < firstRepetition {
			return r
		}
		w.forgotten.Add(1)
		j.doubt = w.repetitionDoubt()
		if attempt > 0 {
			j.beStrict()
		}
	}
}

// searchTogether runs the job on all its threads, until the first of them has an answer.
func (w *worker) searchTogether(ctx context.Context, j *job) result {
	j.over.Store(false)
	results := make([]result, max(1, j.Threads))
	var helpers sync.WaitGroup
	for i := 1; i < len(results); i++ {
		helpers.Go(func() {
			helper := w.takeWorker()
			defer w.putBack(helper)
			results[i] = helper.searchRoot(ctx, j)
		})
	}
	results[0] = w.searchRoot(ctx, j)
	helpers.Wait()
	return slices.MinFunc(results, func(a, b result) int { return firmness(b.verdict()) - firmness(a.verdict()) })
}

func firmness(v enginepool.Verdict) int {
	return slices.Index([]enginepool.Verdict{enginepool.Open, enginepool.Unlikely, enginepool.NoWin, enginepool.Won}, v)
}
