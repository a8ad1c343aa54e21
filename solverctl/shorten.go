package solverctl

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
)

type (
	// An Objective is what a solution is made small in.
	Objective = db.Objective
	// A Milestone is where a solution stood at one time. Positions is zero if they were not counted.
	Milestone = db.Milestone
)

const (
	// ForLength wants the fewest plies on the longest line.
	ForLength = db.ForLength
	// ForPositions wants the fewest positions to know.
	ForPositions = db.ForPositions
)

// ShortenOptions steer one run of Shorten.
type ShortenOptions struct {
	// Objective is that of the target's solution when empty. Any other is pursued in a second solution beside it.
	Objective Objective
	// MaxPlies is a length that will do for ForLength, and the most that ForPositions may take. Zero is no limit,
	// or with an empty Objective that of the solution.
	MaxPlies board.Plies
	Watcher  Watcher
	// Patience is as in SolveOptions.
	Patience enginepool.Nodes
}

// A Shortening is where a target stands after Shorten.
type Shortening struct {
	Result
	// Before is where it stood when it was proven and not yet shortened by this run.
	Before Result
	// Solution is the name of the solution that Result describes.
	Solution string
}

// Shorten makes the win of the target shorter and raises its lower bound, until the two meet or ctx is done, which is
// no error. It solves the target first if need be, resumes earlier work, and leaves a valid solution at every moment.
func (w *Workbench) Shorten(ctx context.Context, target Target, options ShortenOptions) (shortening Shortening, err error) {
	err = w.exclusively(ctx, options.Watcher, func(ctx context.Context, report *reporter) error {
		s := &shortener{Workbench: w, target: target, report: report, started: time.Now(), pace: paceFor(options.Patience)}
		if s.solution, err = w.adopt(context.WithoutCancel(ctx), &s.target); err != nil {
			return err
		}
		if options.Objective == "" {
			options.Objective, options.MaxPlies = s.solution.Objective, cmp.Or(options.MaxPlies, s.solution.MaxPlies)
		}
		if shortening.Before, err = s.solveFirst(ctx); err != nil {
			return err
		}
		shortening.Result = shortening.Before
		if shortening.State == Proven {
			if shortening.Result, err = s.improve(ctx, options); err != nil {
				return err
			}
		}
		s.show(func(progress *Progress) { progress.Result, progress.Workers = shortening.Result, nil })
		last := s.snapshot()
		shortening.Solution, shortening.Elapsed, shortening.Nodes = s.solution.Name, last.Elapsed, last.Nodes
		report.progress(last)
		return nil
	})
	return shortening, err
}

// solveFirst runs the loop on a target that is not proven, and says where it stands.
func (s *shortener) solveFirst(ctx context.Context) (Result, error) {
	view, err := s.resultAtOnce(ctx, s.target)
	if err != nil {
		return Result{}, err
	}
	if view.State != Proven {
		r := s.newRun(SolveOptions{Patience: enginepool.Nodes(s.pace.patience)}, s.report)
		r.target, r.solution = &s.target, s.solution
		if err := r.loop(ctx); err != nil {
			return Result{}, err
		}
		s.shown.Nodes, s.shown.Saved = r.nodes(), r.saved
	}
	s.shown.Result, err = s.conclude(ctx, s.target, s.solution, s.started)
	return s.shown.Result, err
}

// improve pursues the objective from a proven target.
func (s *shortener) improve(ctx context.Context, options ShortenOptions) (Result, error) {
	began := time.Now()
	if s.shown.Result.TablesMissing {
		return Result{}, errSomeTablesMissing
	}
	if err := s.prepare(ctx); err != nil {
		return s.shown.Result, unlessCutShort(ctx, err)
	}
	defer reportEvery(pollInterval, Watcher{Progress: s.report.progress}, s.snapshot)()
	pursue := s.shortenLines
	if options.Objective == ForPositions {
		pursue = s.shrink
	}
	if err := unlessCutShort(ctx, pursue(ctx, options.MaxPlies)); err != nil {
		return Result{}, err
	}
	return s.conclude(ctx, s.target, s.solution, began)
}

// twin finds the solution in which to pursue an objective: the target's own if that has it, or else one beside it.
// Pins for size are chosen for a whole solution, so that must have the target as its root.
func (s *shortener) twin(l *ledger, objective Objective, maxPlies board.Plies) (Solution, bool) {
	root := s.target.Line.End()
	for i, other := range append([]Solution{s.solution}, l.tx.Solutions()...) {
		placed := other.Root.End() == root || i == 0 && objective == ForLength
		if placed && other.Objective == objective && other.MaxPlies == maxPlies && other.Winner == s.target.Winner {
			return other, true
		}
	}
	return Solution{}, false
}

// turnTo moves the work to the twin with the objective, which it starts if need be.
func (s *shortener) turnTo(ctx context.Context, objective Objective, maxPlies board.Plies) error {
	return s.write(lasting(ctx), func(l *ledger) error {
		twin, found := s.twin(l, objective, maxPlies)
		if !found {
			twin = l.tx.AddSolution(Solution{
				Name: l.freeName(defaultName(s.target) + ", " + describeObjective(objective, maxPlies)),
				Root: s.target.Line, Winner: s.target.Winner, Objective: objective, MaxPlies: maxPlies,
			})
		}
		s.solution, s.target.Solution = twin, twin.Name
		return nil
	})
}

func describeObjective(objective Objective, maxPlies board.Plies) string {
	switch {
	case objective == ForLength:
		return "shortest"
	case maxPlies == 0:
		return "fewest positions"
	}
	return fmt.Sprintf("fewest positions within %d plies", maxPlies)
}
