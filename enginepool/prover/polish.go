package prover

import (
	"context"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// findResult settles a job, and polishes its win if the question asks for that.
func findResult(ctx context.Context, w *worker, j *job) result {
	r := w.settle(ctx, j)
	if r.isWon() && j.Polish {
		return polish(ctx, w, j, r)
	}
	return r
}

// polish asks for ever shorter wins. A first proof's longest lines are few and cheap to mend, since all the rest serves again.
func polish(ctx context.Context, w *worker, j *job, best result) result {
	if end, limited := ctx.Deadline(); limited {
		// The strategy has yet to be read out.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(end)/4)
		defer cancel()
	}
	left, step := int64(float64(j.nodes.Load())*polishShare), polishStep
	for left > pollInterval && ctx.Err() == nil {
		cut := max(2, board.Plies(step*float64(best.plies)))
		if cut >= best.plies {
			break
		}
		question := j.Question
		question.Within, question.Budget = best.plies-cut, proof.Nodes(left)
		if cut > 2 {
			question.Budget /= 2
		}
		again := w.newJob(question)
		r := w.settle(ctx, again)
		j.nodes.Add(again.nodes.Load())
		left -= int64(again.nodes.Load())
		switch {
		case r.isWon():
			best = r
		case cut == 2:
			return best
		default:
			step /= 2
		}
	}
	return best
}
