package search

import (
	"context"
	"errors"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// ServeOptions steer Serve.
type ServeOptions struct {
	SolveOptions
	// Target is what to solve. When nil it is each of the file's open solutions, the oldest first, except those
	// that carry VisitorsTag.
	Target *solution.Target
	// Ended, which may be nil, hears how each run on a target has ended. A turn at shortening that is cut short counts if it has gained.
	Ended func(solution.Target, solution.Result)
}

// agenda changes whenever there may be something new to do.
type agenda struct {
	steered, extended, pinned int64
	solutions                 int
}

// Serve solves and answers requests, and then waits for more to do, until ctx is done, which is no error.
// While it waits, other runs may have the file.
func (w *Solver) Serve(ctx context.Context, options ServeOptions) error {
	ctx, cancel := context.WithCancel(ctx)
	changes := w.Facts.DB.Changes(ctx, job.PollInterval)
	defer func() {
		cancel()
		// The watch must be over before the caller closes the file.
		for range changes {
		}
	}()
	served, server := agenda{pinned: -1}, server{Solver: w, options: options, turns: map[string]int{}}
	for ctx.Err() == nil {
		now, err := w.agenda(ctx)
		if err == nil && now != served {
			// An override gives a proven target work again.
			server.overridden = now.pinned != served.pinned
			server.settled = server.settled && !server.overridden
			if server.overridden {
				clear(server.turns)
			}
			err = server.round(ctx)
		}
		switch {
		case errors.Is(err, db.ErrLocked):
			server.noteLock()
		case err != nil && !errors.Is(err, ctx.Err()):
			return err
		default:
			served, server.waiting = now, false
			if err := server.idle(ctx, changes, served); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Solver) agenda(ctx context.Context) (now agenda, err error) {
	err = w.Facts.DB.View(ctx, func(tx *db.Tx) error {
		now = agenda{tx.Count(db.Steered), tx.Count(db.Extended), tx.Count(db.Pinned), len(tx.Solutions().All())}
		return nil
	})
	return now, err
}

// A server is the state of one call of Serve.
type server struct {
	*Solver
	options ServeOptions
	// settled says that the options' target needs no more work, and waiting that another run has the file.
	settled, waiting bool
	// overridden says that there may be an override which has not been tried.
	overridden bool
	// turns counts how often each solution has been shortened, and is -1 once that has ended by itself.
	turns map[string]int
}

// idle waits for a change of the file. While there are workers, it has them shorten the solutions in turn.
func (s *server) idle(ctx context.Context, changes <-chan struct{}, served agenda) error {
	for ctx.Err() == nil {
		if team := s.Team.Load(); team != nil && len(team.Workers()) > 0 {
			if worked, err := s.shortenNext(ctx, served); worked || err != nil {
				return deadline.UnlessCutShort(ctx, err)
			}
		}
		select {
		case _, open := <-changes:
			if !open && ctx.Err() == nil {
				return errors.New("cannot watch the database for new work")
			}
			return nil
		case <-time.After(job.PollInterval):
		}
	}
	return nil
}

// shortenTurn is how long one solution is shortened while others wait for it.
const shortenTurn = 10 * time.Minute

// shortenNext ends early when the last worker has left, or there is a new solution to solve.
func (s *server) shortenNext(ctx context.Context, served agenda) (worked bool, _ error) {
	var target *solution.Target
	var waiting int
	var before board.Plies
	err := s.Facts.Read(ctx, func(l *facts.Ledger) error {
		var least int
		for _, candidate := range s.targets(l) {
			scope, err := solution.ScopeOf(l, candidate)
			if err != nil || scope.Solution.Objective != record.ForLength {
				continue
			}
			result, turns := scope.Result(new(candidate.Line.End())), s.turns[candidate.Solution]
			if result.State != solution.Proven || result.BestPossible() || result.TablesMissing || turns < 0 {
				continue
			}
			if waiting++; target == nil || turns < least {
				target, least, before = &candidate, turns, result.Plies
			}
		}
		return nil
	})
	if err != nil || target == nil {
		return false, err
	}
	turn, cancel := context.WithCancel(ctx)
	defer cancel()
	plan := Plan{SolveOptions: s.options.SolveOptions, Lengths: Shorten}
	plan.Watcher.Progress = func(progress job.Progress) {
		now, err := s.agenda(turn)
		if team := s.Team.Load(); err != nil || now.solutions != served.solutions || now.pinned != served.pinned ||
			team == nil || len(team.Workers()) == 0 || waiting > 1 && progress.Elapsed > shortenTurn {
			cancel()
		}
		if s.options.Watcher.Progress != nil {
			s.options.Watcher.Progress(progress)
		}
	}
	result, err := s.runAlone(turn, *target, plan)
	if errors.Is(err, db.ErrLocked) {
		return false, nil
	}
	exhausted := turn.Err() == nil && err == nil
	if s.turns[target.Solution]++; exhausted {
		s.turns[target.Solution] = -1
	}
	if s.options.Ended != nil && (exhausted || result.State == solution.Proven && result.Plies < before) {
		s.options.Ended(*target, result)
	}
	return true, deadline.UnlessCutShort(turn, err)
}

func (s *server) targets(l *facts.Ledger) (targets []solution.Target) {
	if s.options.Target != nil {
		return []solution.Target{*s.options.Target}
	}
	for _, stored := range l.Tx.Solutions().All() {
		if !slices.Contains(stored.Tags, review.VisitorsTag) {
			targets = append(targets, solution.TargetOf(stored))
		}
	}
	return targets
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

func (s *server) solve(ctx context.Context, target solution.Target) error {
	result, err := s.Solve(ctx, target, s.options.SolveOptions)
	if err != nil {
		return err
	}
	s.settled = s.isSettled(result.State)
	if s.options.Ended != nil {
		s.options.Ended(target, result)
	}
	return ctx.Err()
}

func (s *server) solveAll(ctx context.Context) error {
	// One solution may take days, in which those after it are renamed or deleted, so each is read when its turn comes.
	for last := record.SolutionID(0); ; {
		next, err := s.solutionAfter(ctx, last)
		if err != nil || next.ID == 0 {
			return err
		}
		if err := s.solve(ctx, solution.TargetOf(next)); err != nil {
			return err
		}
		last = next.ID
	}
}

// solutionAfter gives the next one that wants work, or the zero Solution.
func (s *server) solutionAfter(ctx context.Context, last record.SolutionID) (next record.Solution, err error) {
	err = s.Facts.Read(ctx, func(l *facts.Ledger) error {
		for _, solution := range l.Tx.Solutions().All() {
			if solution.ID > last && !slices.Contains(solution.Tags, review.VisitorsTag) && s.wantsWork(l, solution) {
				next = solution
				break
			}
		}
		return nil
	})
	return next, err
}

func (s *server) wantsWork(l *facts.Ledger, sol record.Solution) bool {
	root := sol.Root.End()
	if !s.isSettled(solution.ScopeIn(l, sol, sol.Winner).Result(&root).State) {
		return true
	}
	return s.overridden && slices.ContainsFunc(l.Tx.Decisions().Steering(sol.Winner, sol.ID), func(d record.Decision) bool {
		return d.Action == record.Override && d.Solution == sol.ID
	})
}

func (s *server) isSettled(state solution.State) bool {
	return state == solution.Proven || state == solution.Refuted || state == solution.Claimed && s.options.Level == Upper
}

// noteLock says once that Serve is waiting for the file. Each try for the lock takes a second.
func (s *server) noteLock() {
	if !s.waiting {
		(&job.Reporter{Watcher: s.options.Watcher}).Log(job.Warning, board.Line{}, "%v: waiting for it to end", db.ErrLocked)
	}
	s.waiting = true
}
