package solverctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/solverctl/verify"
)

// A Proof is the outcome of Prove.
type Proof struct {
	Result
	target   Target
	options  Options
	strategy enginepool.Strategy
	replayed *verify.Proof
}

// Prove runs the prover alone, with no database and no engine, and has its strategy replayed.
// A ctx that ends first gives Open. The watcher hears only Elapsed and Nodes.
func Prove(ctx context.Context, target Target, options Options, watcher Watcher) (_ *Proof, err error) {
	started := time.Now()
	options = options.withDefaults()
	tables, err := openTables(options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, tables.close()) }()
	position := target.Line.End()
	endgames, usedEndgames := tables.forOneSearch(&position)
	searcher, err := prover.New(prover.Config{Memory: options.Memory, Endgames: endgames})
	if err != nil {
		return nil, err
	}
	stopReports := reportEvery(pollInterval, watcher, func() Progress {
		return Progress{Elapsed: time.Since(started), Nodes: searcher.Nodes()}
	})
	answer, err := searcher.Analyse(ctx, enginepool.Question{Position: position, Winner: target.Winner, Threads: options.Threads})
	stopReports()
	// Giving the table back takes a while, and the replay does not need it.
	released := make(chan error, 1)
	go func() { released <- searcher.Close() }()
	defer func() { err = errors.Join(err, <-released) }()
	if err != nil {
		return nil, err
	}

	proof := &Proof{Result: Result{Winner: target.Winner, Nodes: answer.Nodes}, target: target, options: options, strategy: answer.Strategy}
	switch answer.Verdict {
	case enginepool.NoWin:
		proof.State = Refuted
	case enginepool.Won:
		task := verify.Task{Root: position, Winner: target.Winner, Endgames: usedEndgames(), Strategy: verify.Moves(answer.Strategy)}
		running, stop := withSavingTime(ctx)
		defer stop()
		if err := unlessCutShort(ctx, proof.replay(lasting(running), task)); err != nil {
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
	p.State, p.Gate, p.Move, p.Plies = Proven, ProofGate, replayed.Move, replayed.Plies
	p.Positions, p.Stored, p.PositionsExact = replayed.Positions, replayed.Stored, replayed.Complete()
	p.OnTables = p.OnTables || replayed.TableLeaves > 0
	return nil
}

// playOut replays the endings that Prove left to the tables, which makes Positions exact.
func (p *Proof) playOut(ctx context.Context, _ func(board.Positions)) (_ *verify.Proof, name string, err error) {
	if p.State != Proven {
		return nil, "", fmt.Errorf("the win for %s is %w", p.Winner.Title(), ErrNotProven)
	}
	if p.replayed.Complete() {
		return p.replayed, "", nil
	}
	tables, err := openTables(p.options)
	if err != nil {
		return nil, "", err
	}
	err = p.replay(ctx, verify.Task{
		Root: p.replayed.Root(), Winner: p.Winner, Endgames: tables.endgames(), PlayOut: true, Strategy: verify.Moves(p.strategy),
	})
	if rejection, rejected := errors.AsType[*verify.Rejection](err); rejected && rejection.Fault == verify.NoMove {
		err = cmp.Or(tables.lackFor(ctx, rejection.Line.End()), err)
	}
	return p.replayed, "", errors.Join(err, tables.close())
}

// Export writes a proven result as Workbench.Export does.
func (p *Proof) Export(ctx context.Context, out io.Writer, options ExportOptions) (Exported, error) {
	return source{target: p.target, replay: p.playOut}.export(ctx, toStream(out), options)
}

// ExportFile is Export to a file.
func (p *Proof) ExportFile(ctx context.Context, path string, options ExportOptions) (Exported, error) {
	return source{target: p.target, replay: p.playOut}.exportFile(ctx, path, options)
}
