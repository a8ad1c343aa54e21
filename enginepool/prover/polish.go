package prover

import (
	"context"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// findResult settles a job, and polishes its win if the question asks for that.
func findResult(ctx context.Context, w *worker, j *job) (_ result, polished bool) {
	r := w.settle(ctx, j)
	if r.isWon() && j.Polish {
		return polish(ctx, w, j, r), true
	}
	return r, false
}

// readOutGrace is for the strategy of a win that is stopped while it is polished.
const readOutGrace = 500 * time.Millisecond

// polish asks for ever shorter wins. A first proof's longest lines are few and cheap to shorten, since all the rest serves again.
func polish(ctx context.Context, w *worker, j *job, best result) result {
	if end, limited := ctx.Deadline(); limited {
		// The strategy has yet to be read out.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(end)/4)
		defer cancel()
	}
	spent := float64(j.nodes.Load())
	first, step := max(spent, float64(j.PolishAsAfter)), polishStep
	for failures := 0; failures < 2 && float64(j.nodes.Load()) < spent+first*polishShare && ctx.Err() == nil; {
		spare := max(0, best.plies-likelyPlies(&j.Position, j.Winner)-usualSpare)
		question := j.Question
		question.Within, question.Budget = best.plies-max(2, board.Plies(step*float64(best.plies))), proof.Nodes(first*min(float64(spare)*polishPlyShare, polishTryShare))
		if question.Within <= 0 || question.Budget < pollInterval {
			break
		}
		again := w.newJob(question)
		if r := w.settle(ctx, again); r.isWon() {
			best = r
		} else {
			failures, step = failures+1, step/3
		}
		j.nodes.Add(again.nodes.Load())
	}
	return best
}
