// Package shorten makes a proven win shorter or smaller, and raises its lower bound.
package shorten

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
)

// A Shortener improves the solutions of one database.
type Shortener struct {
	Facts     *facts.Store
	Solutions *solution.Service
	Runners   *job.Runners
	Solver    *search.Solver
}

// Options steer one run of Shorten.
type Options struct {
	// Objective is that of the target's solution when empty. Any other is pursued in a second solution beside it.
	Objective record.Objective
	// MaxPlies is a length that will do for ForLength, and the most that ForPositions may take. Zero is no limit,
	// or with an empty Objective that of the solution.
	MaxPlies board.Plies
	Watcher  job.Watcher
	// Budgets are those of the default patience when zero.
	Budgets job.Budgets
	// Guides are as in search.SolveOptions.
	Guides []string
}

// A Shortening is where a target stands after Shorten.
type Shortening struct {
	solution.Result
	// Before is where it stood when it was proven and not yet shortened by this run.
	Before solution.Result
	// Solution is the name of the solution that Result describes.
	Solution string
}

// Shorten makes the win of the target shorter and raises its lower bound, until the two meet or ctx is done, which is
// no error. It solves the target first if need be, resumes earlier work, and leaves a valid solution at every moment.
func (w *Shortener) Shorten(ctx context.Context, target solution.Target, options Options) (shortening Shortening, err error) {
	err = w.Runners.Exclusively(ctx, options.Watcher, func(ctx context.Context, report *job.Reporter) error {
		s := &run{Shortener: w, target: target, report: report, started: time.Now(), budgets: cmp.Or(options.Budgets, job.BudgetsFor(0))}
		if s.guides, err = w.Solver.OpenGuides(ctx, target, options.Guides); err != nil {
			return err
		}
		defer s.guides.Close()
		if s.solution, err = w.Solutions.Adopt(context.WithoutCancel(ctx), &s.target); err != nil {
			return err
		}
		if options.Objective == "" {
			options.Objective, options.MaxPlies = s.solution.Objective, cmp.Or(options.MaxPlies, s.solution.MaxPlies)
		}
		if shortening.Before, err = s.solveFirst(ctx, options.MaxPlies); err != nil {
			return err
		}
		shortening.Result = shortening.Before
		if shortening.State == solution.Proven {
			if shortening.Result, err = s.improve(ctx, options); err != nil {
				return err
			}
		}
		s.show(func(progress *job.Progress) { progress.Result, progress.Workers = shortening.Result, nil })
		last := s.snapshot()
		shortening.Solution, shortening.Elapsed, shortening.Nodes = s.solution.Name, last.Elapsed, last.Nodes
		report.Progress(last)
		return nil
	})
	return shortening, err
}

// solveFirst works on a target that is not proven, and on the length of its replies that are, and says where it stands.
func (s *run) solveFirst(ctx context.Context, enough board.Plies) (solution.Result, error) {
	view, err := s.Solutions.ResultAtOnce(ctx, s.target)
	if err != nil {
		return solution.Result{}, err
	}
	if view.State != solution.Proven {
		if err := s.runSearch(ctx, search.ShortenParts, enough); err != nil {
			return solution.Result{}, err
		}
	}
	s.shown.Result, err = s.Solutions.Interim(ctx, s.target, s.solution, s.started)
	if err == nil && s.shown.Result.TablesMissing {
		// The tables at hand may turn out to be enough.
		s.shown.Result, err = s.Solutions.Conclude(ctx, s.target, s.solution, time.Now())
	}
	return s.shown.Result, err
}

// improve pursues the objective from a proven target.
func (s *run) improve(ctx context.Context, options Options) (solution.Result, error) {
	began := time.Now()
	if s.shown.Result.TablesMissing {
		return solution.Result{}, tables.Missing(s.shown.Result.TablesCommand)
	}
	pursue := s.shortenLines
	if options.Objective == record.ForPositions {
		pursue = s.shrink
	}
	if err := deadline.UnlessCutShort(ctx, pursue(ctx, options.MaxPlies)); err != nil {
		return solution.Result{}, err
	}
	return s.Solutions.Conclude(ctx, s.target, s.solution, began)
}

// sibling finds the solution in which to pursue an objective: the target's own if that has it, or else one beside it.
// Pins for size are chosen for a whole solution, so that must have the target as its root.
func (s *run) sibling(l *facts.Ledger, objective record.Objective, maxPlies board.Plies) (record.Solution, bool) {
	root := s.target.Line.End()
	for i, other := range append([]record.Solution{s.solution}, l.Tx.Solutions().All()...) {
		placed := other.Root.End() == root || i == 0 && objective == record.ForLength
		if placed && other.Objective == objective && other.MaxPlies == maxPlies && other.Winner == s.target.Winner {
			return other, true
		}
	}
	return record.Solution{}, false
}

// turnTo moves the work to the sibling with the objective, which it starts if need be.
func (s *run) turnTo(ctx context.Context, objective record.Objective, maxPlies board.Plies) error {
	return s.Facts.Write(deadline.Lasting(ctx), func(l *facts.Ledger) error {
		sibling, found := s.sibling(l, objective, maxPlies)
		if !found {
			sibling = l.Tx.Solutions().AddSolution(record.Solution{
				Name: solution.FreeName(l, solution.DefaultName(s.target)+", "+describeObjective(objective, maxPlies)),
				Root: s.target.Line, Winner: s.target.Winner, Objective: objective, MaxPlies: maxPlies,
			})
		}
		s.solution, s.target.Solution = sibling, sibling.Name
		return nil
	})
}

func describeObjective(objective record.Objective, maxPlies board.Plies) string {
	switch {
	case objective == record.ForLength:
		return "shortest"
	case maxPlies == 0:
		return "fewest positions"
	}
	return fmt.Sprintf("fewest positions within %d plies", maxPlies)
}
