package solverctl

import (
	"context"
	"errors"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
)

// ServeOptions steer Serve.
type ServeOptions struct {
	SolveOptions
	// Target is what to solve. When nil it is each of the file's open solutions, the oldest first, except those
	// that carry VisitorsTag.
	Target *Target
	// Ended, which may be nil, hears how each run on a target has ended.
	Ended func(Target, Result)
}

// agenda changes whenever there may be something new to do.
type agenda struct {
	counters
	pinned    int64
	solutions int
}

// Serve solves and answers requests, and then waits for more to do, until ctx is done, which is no error.
// While it waits, other runs may have the file.
func (w *Workbench) Serve(ctx context.Context, options ServeOptions) error {
	ctx, cancel := context.WithCancel(ctx)
	changes := w.Changes(ctx)
	defer func() {
		cancel()
		// The watch must be over before the caller closes the file.
		for range changes {
		}
	}()
	served, server := agenda{pinned: -1}, server{Workbench: w, options: options}
	for ctx.Err() == nil {
		now, err := w.agenda(ctx)
		if err == nil && now != served {
			// An override gives a proven target work again.
			server.overridden = now.pinned != served.pinned
			server.settled = server.settled && !server.overridden
			err = server.round(ctx)
		}
		switch {
		case errors.Is(err, ErrLocked):
			server.noteLock()
		case err != nil && !errors.Is(err, ctx.Err()):
			return err
		default:
			served, server.waiting = now, false
			if _, open := <-changes; !open && ctx.Err() == nil {
				return errors.New("cannot watch the database for new work")
			}
		}
	}
	return nil
}

func (w *Workbench) agenda(ctx context.Context) (now agenda, err error) {
	err = w.store.View(ctx, func(tx *db.Tx) error {
		now = agenda{readCounters(tx), tx.Count(db.Pinned), len(tx.Solutions())}
		return nil
	})
	return now, err
}

// A server is the state of one call of Serve.
type server struct {
	*Workbench
	options ServeOptions
	// settled says that the options' target needs no more work, and waiting that another run has the file.
	settled, waiting bool
	// overridden says that there may be an override which has not been tried.
	overridden bool
}

// round does all that there is to do.
func (s *server) round(ctx context.Context) (err error) {
	switch {
	case s.options.Target == nil:
		err = s.solveAll(ctx)
	case !s.settled:
		err = s.solve(ctx, *s.options.Target)
	}
	if err != nil {
		return err
	}
	return s.AnswerRequests(ctx, s.options.SolveOptions)
}

func (s *server) solve(ctx context.Context, target Target) error {
	result, err := s.Solve(ctx, target, s.options.SolveOptions)
	if err != nil {
		return err
	}
	if s.settled = s.isSettled(result.State); s.options.Ended != nil {
		s.options.Ended(target, result)
	}
	return ctx.Err()
}

func (s *server) solveAll(ctx context.Context) error {
	// One solution may take days, in which those after it are renamed or deleted, so each is read when its turn comes.
	for last := SolutionID(0); ; {
		next, err := s.solutionAfter(ctx, last)
		if err != nil || next.ID == 0 {
			return err
		}
		if err := s.solve(ctx, TargetOf(next)); err != nil {
			return err
		}
		last = next.ID
	}
}

// solutionAfter gives the next one that wants work, or the zero Solution.
func (s *server) solutionAfter(ctx context.Context, last SolutionID) (next Solution, err error) {
	err = s.read(ctx, func(l *ledger) error {
		for _, solution := range l.tx.Solutions() {
			if solution.ID > last && !slices.Contains(solution.Tags, VisitorsTag) && s.wantsWork(l, solution) {
				next = solution
				break
			}
		}
		return nil
	})
	return next, err
}

func (s *server) wantsWork(l *ledger, solution Solution) bool {
	root := solution.Root.End()
	if !s.isSettled(l.scopeIn(solution, solution.Winner).result(&root).State) {
		return true
	}
	return s.overridden && slices.ContainsFunc(l.tx.Steering(solution.Winner, solution.ID), func(d Decision) bool {
		return d.Action == Override && d.Solution == solution.ID
	})
}

func (s *server) isSettled(state State) bool {
	return state == Proven || state == Refuted || state == Claimed && s.options.Level == Upper
}

// noteLock says once that Serve is waiting for the file. Each try for the lock takes a second.
func (s *server) noteLock() {
	if !s.waiting {
		(&reporter{watcher: s.options.Watcher}).log(Warning, board.Line{}, "%v: waiting for it to end", ErrLocked)
	}
	s.waiting = true
}
