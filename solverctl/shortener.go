package solverctl

import (
	"context"
	"errors"
	"sync"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/verify"
)

// A shortener is the state of one call of Shorten, whatever its objective.
type shortener struct {
	*Workbench
	analysts
	target   Target
	solution Solution
	pace     pace
	report   *reporter
	started  time.Time
	known    *recalledWins

	// mutex guards what reports read. They take the nodes since startNodes from the prover, and others from shown.
	mutex      sync.Mutex
	shown      Progress
	startNodes enginepool.Nodes
}

func (s *shortener) prepare(ctx context.Context) (err error) {
	if s.adviser, err = s.sharedAdviser(); err != nil {
		return err
	}
	if s.prover, err = s.sharedProver(); err != nil {
		return err
	}
	s.startNodes = s.prover.Nodes()
	return s.store.View(ctx, func(tx *db.Tx) error {
		s.known = recallWins(s.store, tx)
		return nil
	})
}

func (s *shortener) show(change func(*Progress)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change(&s.shown)
}

func (s *shortener) showWork(line board.Line, activity string) {
	s.show(func(p *Progress) { p.Workers = []Worker{{Line: line, Activity: activity, Threads: s.options.Threads}} })
}

func (s *shortener) snapshot() Progress {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	progress := s.shown
	progress.Elapsed = time.Since(s.started)
	if s.prover != nil {
		progress.Nodes += s.prover.Nodes() - s.startNodes
	}
	return progress
}

// save takes a strategy through the proof gate, even if the run is being stopped. It gives nil if that rejects it.
func (s *shortener) save(ctx context.Context, line board.Line, strategy enginepool.Strategy) (*verify.Proof, error) {
	proof, err := s.proofGate(lasting(ctx), line, s.target.Winner, strategy)
	if rejection, rejected := errors.AsType[*verify.Rejection](err); rejected {
		s.report.log(Warning, line, "the checker rejected a strategy: %v", rejection)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for key, win := range proof.StoredWins() {
		s.known.learn(key, win)
	}
	s.show(func(p *Progress) { p.Saved += proof.Stored })
	return proof, nil
}

// mark shows where the target stands, and adds that to the history if the target is its solution's root.
func (s *shortener) mark(tx *db.Tx, result Result) {
	s.show(func(p *Progress) { p.Result = result })
	if s.target.Line.End() == s.solution.Root.End() {
		addMilestone(tx, s.solution.ID, result)
	}
}
