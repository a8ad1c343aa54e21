package shorten

import (
	"context"
	"errors"
	"sync"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/verify"
)

// A run is the state of one call of Shorten, whatever its objective.
type run struct {
	*Shortener
	job.Analysts
	target   solution.Target
	solution record.Solution
	budgets  job.Budgets
	report   *job.Reporter
	started  time.Time
	known    *recalledWins

	// mutex guards what reports read. They take the nodes since startNodes from the prover, and others from shown.
	mutex      sync.Mutex
	shown      job.Progress
	startNodes proof.Nodes
}

func (s *run) prepare(ctx context.Context) (err error) {
	if s.Adviser, err = s.Runners.Adviser(); err != nil {
		return err
	}
	if s.Prover, err = s.Runners.Prover(); err != nil {
		return err
	}
	s.startNodes = s.Prover.Nodes()
	return s.Facts.DB.View(ctx, func(tx *db.Tx) error {
		s.known = recallWins(s.Facts.DB, tx)
		return nil
	})
}

func (s *run) show(change func(*job.Progress)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change(&s.shown)
}

func (s *run) showWork(line board.Line, activity string) {
	s.show(func(p *job.Progress) {
		p.Workers = []job.Worker{{Line: line, Activity: activity, Threads: s.Runners.Options.Threads}}
	})
}

func (s *run) snapshot() job.Progress {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	progress := s.shown
	progress.Elapsed = time.Since(s.started)
	if s.Prover != nil {
		progress.Nodes += s.Prover.Nodes() - s.startNodes
	}
	return progress
}

// save takes a strategy through the proof gate, even if the run is being stopped. It gives nil if that rejects it.
func (s *run) save(ctx context.Context, line board.Line, strategy proof.Strategy) (*verify.Proof, error) {
	proof, err := s.Facts.ProofGate(deadline.Lasting(ctx), line, s.target.Winner, strategy)
	if rejection, rejected := errors.AsType[*verify.Rejection](err); rejected {
		s.report.Log(job.Warning, line, "the checker rejected a strategy: %v", rejection)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for key, win := range proof.StoredWins() {
		s.known.learn(key, win)
	}
	s.show(func(p *job.Progress) { p.Saved += proof.Stored })
	return proof, nil
}

// mark shows where the target stands, and adds that to the history if the target is its solution's root.
func (s *run) mark(tx *db.Tx, result solution.Result) {
	s.show(func(p *job.Progress) { p.Result = result })
	if s.target.Line.End() == s.solution.Root.End() {
		solution.AddMilestone(tx, s.solution.ID, result)
	}
}
