package search

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/deadline"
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
	// Guides are the paths of proofs, books, studies or lines whose moves are tried first, before those of the guides
	// that the solution remembers. With guide.None among them it forgets those.
	Guides []string
	// OnlyGuided leaves out the replies that have no guide, if all of Guides are exported ones.
	OnlyGuided bool
}

// A Plan is what one run works on, beside the requests.
type Plan struct {
	SolveOptions
	// Target is nil for a run that only answers requests.
	Target   *solution.Target
	Solution record.Solution
	Lengths  Lengths
	// Enough is a length of the target's win that needs no shortening. Zero is none.
	Enough board.Plies
}

// enoughAt is what Enough leaves for the end of a line through the target.
func (p *Plan) enoughAt(line board.Line) board.Plies {
	return max(p.Enough-board.Plies(len(line.Moves)-len(p.Target.Line.Moves)), 0)
}

// Lengths says what a run does about the length of a win.
type Lengths uint8

const (
	// Polish spends a part of what the first proof took on making it shorter.
	Polish Lengths = iota
	// ShortenParts shortens the replies that are proven, until the target is.
	ShortenParts
	// Shorten goes on from a proven target until its win is the best possible.
	Shorten
)

// Solve works on the target until it is closed or refuted, or ctx is done, which is no error. It resumes earlier
// work, tries the overrides below the target and answers requests. It starts a solution when the target lies in none.
func (w *Solver) Solve(ctx context.Context, target solution.Target, options SolveOptions) (solution.Result, error) {
	return w.runAlone(ctx, target, Plan{SolveOptions: options})
}

func (w *Solver) runAlone(ctx context.Context, target solution.Target, plan Plan) (result solution.Result, err error) {
	err = w.Runners.Exclusively(ctx, plan.Watcher, func(ctx context.Context, report *job.Reporter) error {
		started := time.Now()
		guides, err := w.OpenGuides(ctx, target, plan.Guides)
		if err != nil {
			return err
		}
		defer guides.Close()
		// A run that is stopped before it starts still says where things stand.
		if plan.Solution, err = w.Solutions.Adopt(context.WithoutCancel(ctx), &target); err != nil {
			return err
		}
		plan.Target = &target
		progress, err := w.Run(ctx, plan, guides, report)
		if err != nil {
			return err
		}
		if result, err = w.Solutions.Conclude(ctx, target, plan.Solution, started); err != nil {
			return err
		}
		result.Nodes = progress.Nodes
		progress.Result = result
		report.Progress(progress)
		return nil
	})
	return result, err
}

// AnswerRequests works on the requests alone, until none is left or ctx is done. Solve answers them too.
func (w *Solver) AnswerRequests(ctx context.Context, options SolveOptions) error {
	return w.Runners.Exclusively(ctx, options.Watcher, func(ctx context.Context, report *job.Reporter) error {
		progress, err := w.Run(ctx, Plan{SolveOptions: options}, nil, report)
		report.Progress(progress)
		return err
	})
}

// OpenGuides reads the guides that are given, and those that the target's solution remembers. Only one that is given
// can fail a run. It gives nil for none.
func (w *Solver) OpenGuides(ctx context.Context, target solution.Target, given []string) (*guide.Set, error) {
	var remembered []string
	var of record.Solution
	err := w.Facts.Read(context.WithoutCancel(ctx), func(l *facts.Ledger) error {
		// A solution that is not found is about to be started.
		of, _ = solution.Of(l, target)
		remembered = l.Tx.Solutions().Guides(of.ID)
		return nil
	})
	if err == nil && len(remembered) > 0 && slices.Contains(given, guide.None) {
		remembered, err = nil, w.Facts.DB.Update(ctx, func(tx *db.Tx) error {
			tx.Solutions().ForgetGuides(of.ID)
			return nil
		})
	}
	if err != nil {
		return nil, deadline.UnlessCutShort(ctx, err)
	}
	guides, err := guide.OpenSet(ctx, given, remembered, target, w.Runners.Warn)
	if ctx.Err() != nil {
		err = nil
	}
	return guides, err
}

// Run carries a plan out under the caller's lock, and gives its last progress.
func (w *Solver) Run(ctx context.Context, plan Plan, guides *guide.Set, report *job.Reporter) (job.Progress, error) {
	r, err := w.newRun(ctx, plan, report)
	if err != nil {
		return job.Progress{}, deadline.UnlessCutShort(ctx, err)
	}
	r.guides = guides
	err = r.loop(ctx)
	return r.snapshot(), err
}

func (w *Solver) newRun(ctx context.Context, plan Plan, report *job.Reporter) (r *run, err error) {
	plan.Budgets = cmp.Or(plan.Budgets, job.BudgetsFor(0))
	r = &run{
		Solver: w, Plan: plan, report: report, started: time.Now(), goals: goals{answered: map[record.RequestID]bool{}}, tree: newTree(),
		writer: &writer{store: w.Facts}, known: facts.NewRecalled(w.Facts.DB), steered: -1, finished: make(chan *task),
		wake: make(chan struct{}, 1), replyTimes: replyTimes{}, disk: diskWatch{file: w.Facts.DB},
	}
	if plan.Target != nil {
		r.goals.target = &goal{kind: solving, line: plan.Target.Line, winner: plan.Target.Winner, solution: plan.Solution, weight: 1}
	}
	if r.adviser, err = w.Runners.Adviser(); err == nil && plan.Lengths == Shorten {
		err = r.known.Preload(ctx)
	}
	return r, err
}
