package shorten

import (
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

// TryOnce makes a new run's first try to bound the target. It gives the effort with which the try had failed before,
// the budget that a busy run would give it, and the effort with which it has failed now.
func (w *Shortener) TryOnce(ctx context.Context, target solution.Target, within board.Plies) (before, budget, after proof.Nodes, err error) {
	t := &trimming{run: &run{Shortener: w, target: target, report: &job.Reporter{}, budgets: job.BudgetsFor(0)}, tallies: map[db.Try]*tally{}}
	var a attempt
	err = errors.Join(t.prepare(ctx), w.Solutions.Within(ctx, target, func(in *solution.Scope) error {
		a = t.newPlanner(in).attemptAt(target.Line, within, db.ShorterWin)
		return nil
	}))
	if err != nil {
		return 0, 0, 0, err
	}
	before, t.spent[raising] = a.tally.failed, 10*a.tally.failed
	budget = t.budget(a, raising)
	_, err = t.try(ctx, a, raising)
	return before, budget, a.tally.failed, err
}
