package search

import (
	"context"
	"sync/atomic"

	"lastpiece/board/proof"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

// A Solver runs the search on one database.
type Solver struct {
	Facts     *facts.Store
	Solutions *solution.Service
	Runners   *job.Runners
	// Team is nil unless the file is shared with workers.
	Team atomic.Pointer[Sharing]
}

// A Level says how far lines are taken.
type Level uint8

const (
	// Full takes every line to its end.
	Full Level = iota
	// Upper ends a line at an engine's replayed mate.
	Upper
)

// trust is the least that closes a position at this level.
func (l Level) trust() proof.Trust {
	if l == Upper {
		return proof.Claimed
	}
	return proof.Proven
}

// SolveOptions steer one run.
type SolveOptions struct {
	Level   Level
	Watcher job.Watcher
	// Budgets are those of the default patience when zero.
	Budgets job.Budgets
	// Guide, unless empty, is the path of a proof, a book or a study whose moves are tried first.
	Guide string
}

// Solve works on the target until it is closed or refuted, or ctx is done, which is no error. It resumes earlier
// work, tries the overrides below the target and answers requests. It starts a solution when the target lies in none.
func (w *Solver) Solve(ctx context.Context, target solution.Target, options SolveOptions) (solution.Result, error) {
	var result solution.Result
	err := w.Runners.Exclusively(ctx, options.Watcher, func(ctx context.Context, report *job.Reporter) error {
		guide, err := guide.Open(ctx, options.Guide, target, w.Runners.Warn)
		if err != nil && ctx.Err() == nil {
			return err
		} else if guide != nil {
			// The file has only been read.
			defer func() { _ = guide.Close() }()
		}
		// A run that is stopped before it starts still says where things stand.
		solution, err := w.Solutions.Adopt(context.WithoutCancel(ctx), &target)
		if err != nil {
			return err
		}
		r := w.NewRun(options, report)
		r.Target, r.Solution, r.guide = &target, solution, guide
		if err := r.Loop(ctx); err != nil {
			return err
		}
		if result, err = w.Solutions.Conclude(ctx, target, solution, r.started); err != nil {
			return err
		}
		result.Nodes, r.result = r.Nodes(), result
		report.Progress(r.snapshot())
		return nil
	})
	return result, err
}

// AnswerRequests works on the requests alone, until none is left or ctx is done. Solve answers them too.
func (w *Solver) AnswerRequests(ctx context.Context, options SolveOptions) error {
	return w.Runners.Exclusively(ctx, options.Watcher, func(ctx context.Context, report *job.Reporter) error {
		r := w.NewRun(options, report)
		err := r.Loop(ctx)
		report.Progress(r.snapshot())
		return err
	})
}
