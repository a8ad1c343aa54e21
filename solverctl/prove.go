package solverctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
	"lastpiece/solverctl/verify"
)

// A Proof is the outcome of Prove.
type Proof struct {
	solution.Result
	target   solution.Target
	options  job.Options
	strategy proof.Strategy
	replayed *verify.Proof
}

// Prove runs the prover alone, with no database and no engine, and has its strategy replayed.
// A ctx that ends first gives Open. The watcher hears only Elapsed and Nodes.
func Prove(ctx context.Context, target solution.Target, options job.Options, watcher job.Watcher) (_ *Proof, err error) {
	started := time.Now()
	options = options.WithDefaults()
	tables, err := tables.Open(options.TableConfig())
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, tables.Close()) }()
	position := target.Line.End()
	endgames, usedEndgames := tables.ForOneSearch(&position)
	searcher, err := prover.New(prover.Config{Memory: options.Memory, Endgames: endgames, Net: options.Net})
	if err != nil {
		return nil, err
	}
	stopReports := job.ReportEvery(job.PollInterval, watcher, func() job.Progress {
		return job.Progress{Elapsed: time.Since(started), Nodes: searcher.Nodes()}
	})
	answer, err := searcher.Analyse(ctx, enginepool.Question{Position: position, Winner: target.Winner, Threads: options.Threads, Polish: true})
	stopReports()
	// Giving the table back takes a while, and the replay does not need it.
	released := make(chan error, 1)
	go func() { released <- searcher.Close() }()
	defer func() { err = errors.Join(err, <-released) }()
	if err != nil {
		return nil, err
	}

	proof := &Proof{Result: solution.Result{Winner: target.Winner, Nodes: answer.Nodes}, target: target, options: options, strategy: answer.Strategy}
	switch answer.Verdict {
	case enginepool.NoWin:
		proof.State = solution.Refuted
	case enginepool.Won:
		task := verify.Task{Root: position, Winner: target.Winner, Endgames: usedEndgames(), Strategy: verify.Moves(answer.Strategy)}
		running, stop := deadline.WithSavingTime(ctx)
		defer stop()
		if err := deadline.UnlessCutShort(ctx, proof.replay(deadline.Lasting(running), task)); err != nil {
			return nil, err
		}
	}
	proof.Elapsed = time.Since(started)
	return proof, nil
}

// replay is the proof gate without a store.
func (p *Proof) replay(ctx context.Context, task verify.Task) error {
	replayed, err := verify.Check(ctx, task)
	if _, rejected := errors.AsType[*verify.Rejection](err); rejected {
		return fmt.Errorf("the checker rejected the prover's strategy: %w", err)
	} else if err != nil {
		return err
	}
	p.replayed = replayed
	p.State, p.Gate, p.Move, p.Plies = solution.Proven, proof.ProofGate, replayed.Move, replayed.Plies
	p.Positions, p.Stored, p.PositionsExact = replayed.Positions, replayed.Stored, replayed.Complete()
	p.OnTables = p.OnTables || replayed.TableLeaves > 0
	return nil
}

// playOut replays the endings that Prove left to the tables, which makes Positions exact.
func (p *Proof) playOut(ctx context.Context, _ func(board.Positions)) (_ *verify.Proof, name string, err error) {
	if p.State != solution.Proven {
		return nil, "", fmt.Errorf("the win for %s is %w", p.Winner.Title(), solution.ErrNotProven)
	}
	if p.replayed.Complete() {
		return p.replayed, "", nil
	}
	tables, err := tables.Open(p.options.TableConfig())
	if err != nil {
		return nil, "", err
	}
	err = p.replay(ctx, verify.Task{
		Root: p.replayed.Root(), Winner: p.Winner, Endgames: tables.Endgames(), PlayOut: true, Strategy: verify.Moves(p.strategy),
	})
	if rejection, rejected := errors.AsType[*verify.Rejection](err); rejected && rejection.Fault == verify.NoMove {
		err = cmp.Or(tables.LackFor(ctx, rejection.Line.End()), err)
	}
	return p.replayed, "", errors.Join(err, tables.Close())
}

// Export writes a proven result as Workbench.Export does.
func (p *Proof) Export(ctx context.Context, out io.Writer, options exporter.Options) (exporter.Exported, error) {
	return exporter.Source{Target: p.target, Replay: p.playOut}.Export(ctx, exporter.ToStream(out), options)
}

// ExportFile is Export to a file.
func (p *Proof) ExportFile(ctx context.Context, path string, options exporter.Options) (exporter.Exported, error) {
	return exporter.Source{Target: p.target, Replay: p.playOut}.ExportFile(ctx, path, options)
}
