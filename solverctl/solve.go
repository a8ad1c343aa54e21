package solverctl

import (
	"context"
	"errors"
	"time"

	"lastpiece/db"
	"lastpiece/enginepool"
)

// A Level says how far lines are taken.
type Level uint8

const (
	// Full takes every line to its end.
	Full Level = iota
	// Upper ends a line at an engine's replayed mate.
	Upper
)

// trust is the least that closes a position at this level.
func (l Level) trust() db.Trust {
	if l == Upper {
		return db.Claimed
	}
	return db.Proven
}

// SolveOptions steer one run.
type SolveOptions struct {
	Level   Level
	Watcher Watcher
	// Patience is the effort without progress after which a position goes to review. The loop's other budgets are
	// fractions of it. Zero is DefaultPatience.
	Patience enginepool.Nodes
	// Guide, unless empty, is the path of a proof, a book or a study whose moves are tried first.
	Guide string

	// credulous leaves out the mate-line gate's short searches, so that tests of claims do not hang on the prover's strength.
	credulous bool
}

// Solve works on the target until it is closed or refuted, or ctx is done, which is no error. It resumes earlier
// work, tries the overrides below the target and answers requests. It starts a solution when the target lies in none.
func (w *Workbench) Solve(ctx context.Context, target Target, options SolveOptions) (Result, error) {
	var result Result
	err := w.exclusively(ctx, options.Watcher, func(report *reporter) error {
		// A run that is stopped before it starts still says where things stand.
		lasting := context.WithoutCancel(ctx)
		guide, err := openGuide(ctx, options.Guide, target)
		if err != nil && ctx.Err() == nil {
			return err
		} else if guide != nil {
			// The file has only been read.
			defer func() { _ = guide.Close() }()
		}
		solution, err := w.adopt(lasting, &target)
		if err != nil {
			return err
		}
		r := w.newRun(options, report)
		r.target, r.solution, r.guide = &target, solution, guide
		if err := r.loop(ctx); err != nil {
			return err
		}
		if result, err = w.conclude(ctx, target, solution, r.started); err != nil {
			return err
		}
		result.Nodes, r.result = r.nodes(), result
		report.progress(r.snapshot())
		return nil
	})
	return result, err
}

// AnswerRequests works on the requests alone, until none is left or ctx is done. Solve answers them too.
func (w *Workbench) AnswerRequests(ctx context.Context, options SolveOptions) error {
	return w.exclusively(ctx, options.Watcher, func(report *reporter) error {
		r := w.newRun(options, report)
		err := r.loop(ctx)
		report.progress(r.snapshot())
		return err
	})
}

// exclusively runs body under the file's solver lock, with the engines' messages going to the watcher.
func (w *Workbench) exclusively(ctx context.Context, watcher Watcher, body func(*reporter) error) error {
	unlock, err := w.store.Lock(ctx)
	if err != nil {
		return err
	}
	report := &reporter{watcher: watcher}
	w.listener.Store(report)
	err = body(report)
	w.listener.Store(nil)
	return errors.Join(err, unlock())
}

// conclude gives the result of a run and books its time. It counts a large solution only while ctx allows.
func (w *Workbench) conclude(ctx context.Context, target Target, solution Solution, started time.Time) (Result, error) {
	lasting := context.WithoutCancel(ctx)
	view, measured, err := w.status(ctx, target, fullCount)
	if err != nil && ctx.Err() != nil {
		view, measured, err = w.status(lasting, target, quickCount)
	}
	if err != nil {
		return Result{}, err
	}
	if err := w.keep(lasting, measured); err != nil {
		return Result{}, err
	}
	result := view.Result
	result.Elapsed = time.Since(started)
	return result, w.store.Update(lasting, func(tx *db.Tx) error {
		tx.AddTime(solution.ID, result.Elapsed)
		if result.State == Proven && target.Line.End() == solution.Root.End() {
			addMilestone(tx, solution.ID, result)
		}
		return nil
	})
}

// addMilestone adds a proven root's figures to its solution's history, unless they are the last ones there.
func addMilestone(tx *db.Tx, solution SolutionID, result Result) {
	milestone := db.Milestone{Plies: result.Plies, AtLeast: result.AtLeast}
	if result.PositionsExact {
		milestone.Positions = result.Positions
	}
	if history := tx.History(solution); len(history) > 0 {
		last := history[len(history)-1]
		if milestone.Time = last.Time; milestone == last {
			return
		}
	}
	milestone.Time = time.Now()
	tx.AddMilestone(solution, milestone)
}
