package prover

import (
	"context"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// findResult settles a job, and polishes its win if the question asks for that.
func findResult(ctx context.Context, w *worker, j *job) (_ result, polished time.Duration) {
	r := w.settle(ctx, j)
	if r.isWon() && j.Polish {
		started := time.Now()
		r = polish(ctx, w, j, r)
		polished = time.Since(started)
	}
	return r, polished
}

// withGrace gives the reading of a strategy the time back that polishing took, so that a stop does not lose a win for it.
func withGrace(ctx context.Context, polished time.Duration) (context.Context, context.CancelFunc) {
	const leastGrace, mostGrace = time.Second, 10 * time.Second
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(min(max(polished, leastGrace), mostGrace), cancel) })
	return lasting, func() {
		stop()
		cancel()
	}
}

// polish asks for ever shorter wins. A first proof's longest lines are few and cheap to mend, since all the rest serves again.
func polish(ctx context.Context, w *worker, j *job, best result) result {
	if end, limited := ctx.Deadline(); limited {
		// The strategy has yet to be read out.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(end)/4)
		defer cancel()
	}
	first, step := float64(j.nodes.Load()), polishStep
	for failures := 0; failures < 2 && float64(j.nodes.Load()) < first*(1+polishShare) && ctx.Err() == nil; {
		question := j.Question
		question.Within, question.Budget = best.plies-max(2, board.Plies(step*float64(best.plies))), proof.Nodes(first*polishTryShare)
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
