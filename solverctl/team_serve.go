package solverctl

import (
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/db"
)

// ServeOptions steer Serve.
type ServeOptions struct {
	SolveOptions
	// Target is what to solve. When nil it is each of the file's open solutions, the oldest first.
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
			server.settled = server.settled && now.pinned == served.pinned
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
}

// round does all that there is to do.
func (s *server) round(ctx context.Context) error {
	targets, err := s.targets(ctx)
	if err != nil {
		return err
	}
	for _, target := range targets {
		result, err := s.Solve(ctx, target, s.options.SolveOptions)
		if err != nil {
			return err
		}
		if s.settled = s.isSettled(result.State); s.options.Ended != nil {
			s.options.Ended(target, result)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return s.AnswerRequests(ctx, s.options.SolveOptions)
}

func (s *server) targets(ctx context.Context) (targets []Target, err error) {
	if s.options.Target != nil {
		if !s.settled {
			targets = append(targets, *s.options.Target)
		}
		return targets, nil
	}
	solutions, err := s.Solutions(ctx)
	for _, solution := range solutions {
		if !s.isSettled(solution.Result.State) {
			targets = append(targets, Target{Line: solution.Root, Winner: solution.Winner, Solution: solution.Name})
		}
	}
	return targets, err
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
