package search

import (
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

var ReplyOn = replyOn

// CostsAfterAdvice gives what the search takes each move to cost, once it has heard an engine on a guide's position.
func CostsAfterAdvice(guidance db.Guidance, given advice.Advice) func(board.Move) float64 {
	n := &node{work: &Work{}}
	n.work.Guidance = guidance
	new(run).learnAdvice(n, given)
	return n.work.cost
}

// HearRefutation starts a run on a target, and has a worker report that there is no win. confirm does the server's own searches.
func (w *Solver) HearRefutation(ctx context.Context, target solution.Target) (confirm func() error, err error) {
	r := w.NewRun(SolveOptions{}, new(job.Reporter))
	r.Target = &target
	if r.Solution, err = w.Solutions.Adopt(ctx, &target); err != nil {
		return nil, err
	}
	if err := r.surveyor.survey(ctx); err != nil {
		return nil, err
	}
	lent := r.newSearch(r.goals[0].root, Proving)
	lent.budget, lent.answer.Verdict = job.DefaultPatience, enginepool.NoWin
	return func() (err error) {
		for err = r.dispatcher.confirmRefutations(ctx); err == nil && len(r.running) > 0; {
			err = errors.Join(r.learn(<-r.finished), r.dispatcher.confirmRefutations(ctx))
		}
		return err
	}, r.learn(lent)
}
