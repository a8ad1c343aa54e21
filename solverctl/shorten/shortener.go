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
	"lastpiece/enginepool/prover"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/verify"
)

// A run is the state of one call of Shorten, whatever its objective.
type run struct {
	*Shortener
	prover   *prover.Prover
	guides   *guide.Set
	target   solution.Target
	solution record.Solution
	budgets  job.Budgets
	report   *job.Reporter
	started  time.Time
	known    *facts.Recalled

	// mutex guards what reports read. They take the nodes since startNodes from the prover, and others from shown.
	mutex      sync.Mutex
	shown      job.Progress
	startNodes proof.Nodes
}

// prepare readies the run for questions of its own to the prover.
func (s *run) prepare(ctx context.Context) (err error) {
	if s.prover, err = s.Runners.Prover(); err != nil {
		return err
	}
	s.startNodes, s.known = s.prover.Nodes(), facts.NewRecalled(s.Facts.DB)
	return s.known.Preload(ctx)
}

// runSearch has the search work on the target, and adds its figures to those of the run so far.
func (s *run) runSearch(ctx context.Context, lengths search.Lengths, enough board.Plies) error {
	before := s.snapshot()
	added := func(progress job.Progress) job.Progress {
		progress.Elapsed, progress.Nodes, progress.Saved = time.Since(s.started), before.Nodes+progress.Nodes, before.Saved+progress.Saved
		return progress
	}
	report := &job.Reporter{Watcher: job.Watcher{Log: s.report.Tell, Progress: func(progress job.Progress) { s.report.Progress(added(progress)) }}}
	plan := search.Plan{SolveOptions: search.SolveOptions{Budgets: s.budgets}, Target: &s.target, Solution: s.solution, Lengths: lengths, Enough: enough}
	last, err := s.Solver.Run(ctx, plan, s.guides, report)
	s.shown.Nodes, s.shown.Saved = added(last).Nodes, added(last).Saved
	return err
}

// shortenLines works until the target takes no more than enough plies, or nothing is left to try.
func (s *run) shortenLines(ctx context.Context, enough board.Plies) error {
	if err := s.turnTo(ctx, record.ForLength, 0); err != nil {
		return err
	}
	return s.runSearch(ctx, search.Shorten, enough)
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
	if s.prover != nil {
		progress.Nodes += s.prover.Nodes() - s.startNodes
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
	s.known.LearnProof(proof)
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
