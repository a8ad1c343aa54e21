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
	err := w.exclusively(ctx, options.Watcher, func(ctx context.Context, report *reporter) error {
		guide, err := openGuide(ctx, options.Guide, target, w.warn)
		if err != nil && ctx.Err() == nil {
			return err
		} else if guide != nil {
			// The file has only been read.
			defer func() { _ = guide.Close() }()
		}
		// A run that is stopped before it starts still says where things stand.
		solution, err := w.adopt(context.WithoutCancel(ctx), &target)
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
	return w.exclusively(ctx, options.Watcher, func(ctx context.Context, report *reporter) error {
		r := w.newRun(options, report)
		err := r.loop(ctx)
		report.progress(r.snapshot())
		return err
	})
}

// exclusively runs body under the file's solver lock, with the engines' messages going to the watcher.
func (w *Workbench) exclusively(ctx context.Context, watcher Watcher, body func(context.Context, *reporter) error) error {
	unlock, err := w.store.Lock(ctx)
	if err != nil {
		return err
	}
	report := &reporter{watcher: watcher}
	w.listener.Store(report)
	ctx, stop := withSavingTime(ctx)
	defer stop()
	err = body(ctx, report)
	w.listener.Store(nil)
	return errors.Join(err, unlock())
}

// conclude gives the result of a run and books its time. It counts a large solution only while ctx allows.
func (w *Workbench) conclude(ctx context.Context, target Target, solution Solution, started time.Time) (Result, error) {
	view, measured, err := w.status(lasting(ctx), target, fullCount)
	result := view.Result
	if err != nil && unlessCutShort(ctx, err) == nil {
		result, err = w.resultAtOnce(ctx, target)
	}
	if err != nil {
		return Result{}, err
	}
	result.Elapsed = time.Since(started)
	// Only figures are lost if another writer keeps the file for longer than this.
	booking, cancel := context.WithTimeout(context.WithoutCancel(ctx), savingTime/2)
	defer cancel()
	if ctx.Err() == nil {
		booking = lasting(ctx)
	}
	return result, unlessCutShort(ctx, w.store.Update(booking, func(tx *db.Tx) error {
		if measured != nil {
			tx.PutSize(&measured.position, measured.winner, measured.solution, measured.size)
		}
		tx.AddTime(solution.ID, result.Elapsed)
		if result.State == Proven && target.Line.End() == solution.Root.End() {
			addMilestone(tx, solution.ID, result)
		}
		return nil
	}))
}

// resultAtOnce reads where a target stands. It walks nothing, and once ctx has ended waits for no slow probe.
func (w *Workbench) resultAtOnce(ctx context.Context, target Target) (result Result, err error) {
	err = w.store.View(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		s, err := w.newLedger(ctx, tx).scopeOf(target)
		if err == nil {
			result = s.result(new(target.Line.End()))
		}
		return err
	})
	return result, err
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
