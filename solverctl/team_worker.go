package solverctl

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/enginepool/remote"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/verify"
)

// The ways in which a server turns a worker away.
var (
	// ErrTokenRefused is returned by Lend for a token that is unknown or has been revoked.
	ErrTokenRefused = remote.ErrRefused
	// ErrIncompatible is returned by Lend when the server speaks another protocol.
	ErrIncompatible = remote.ErrIncompatible
)

// LendOptions say to whom a machine is lent.
type LendOptions struct {
	// URL may list several nodes of a cluster, with commas.
	URL, Token string
	// Authority is a PEM file of those who may vouch for the server, in place of the system's.
	Authority string
	// PlainText lets the token travel unencrypted beyond the loopback.
	PlainText bool
	Updates   Updates
	// Joined, which may be nil, hears the name to which the work is credited.
	Joined func(name string)
	// Log, which may be nil, hears of each task, and of trouble that the worker rides out.
	Log func(Event)
}

// A lender is a worker's means. It has no database.
type lender struct {
	options Options
	updates Updates
	report  *reporter
	client  *remote.Client

	tables  *tables
	prover  *prover.Prover
	pool    *uci.Pool
	adviser *advice.Adviser
	// engines are the variants that the engine plays. The lease's renewals read it too.
	engines atomic.Pointer[[]board.Variant]
	// tried holds the releases that are running, or have failed their trial.
	tried map[remote.Release]bool
}

// Lend works on a server's tasks until ctx is done, which is no error, and rides out lost connections.
func Lend(ctx context.Context, lend LendOptions, options Options) (err error) {
	l := &lender{options: options.withDefaults(), updates: lend.Updates, report: &reporter{watcher: Watcher{Log: lend.Log}}, tried: map[remote.Release]bool{}}
	l.engines.Store(new([]board.Variant))
	ctx, stop := withSavingTime(ctx)
	defer stop()
	if l.tables, err = openTables(options); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.close()) }()
	l.client, err = remote.Dial(remote.ClientConfig{URL: lend.URL, Token: lend.Token, Authority: lend.Authority, PlainText: lend.PlainText, Machine: l.machine, Note: l.warn})
	if err != nil {
		return err
	}
	if err = l.work(ctx, lend.Joined); ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	}
	return err
}

func (l *lender) work(ctx context.Context, joined func(string)) error {
	if err := l.startEngine(ctx, l.firstEngine()); err != nil {
		return err
	}
	name, err := l.client.Join(ctx)
	if err == nil {
		defer l.client.Leave(ctx)
		if joined != nil {
			joined(name)
		}
	}
	for err == nil {
		if err = l.update(ctx); err == nil {
			err = l.client.Work(ctx, l.perform)
		}
	}
	if errors.Is(err, ErrIncompatible) {
		// A server that has moved on may have published the build that fits it.
		return errors.Join(l.update(ctx), err)
	}
	return err
}

func (l *lender) close() (err error) {
	if l.client != nil {
		l.client.Close()
	}
	if l.pool != nil {
		l.pool.Close()
	}
	if l.prover != nil {
		err = l.prover.Close()
	}
	return errors.Join(err, l.tables.close())
}

func (l *lender) warn(text string) { l.report.log(Warning, board.Line{}, "%s", text) }

func (l *lender) machine() remote.Machine {
	return remote.Machine{Platform: remote.Platform, Threads: l.options.Threads, Engines: *l.engines.Load()}
}

// startEngine tests the engine on each variant, so that the worker asks only for tasks that it can do.
func (l *lender) startEngine(ctx context.Context, engine string) error {
	options := l.options
	options.Engine = engine
	pool, preset, err := options.engineMeans(func(remark string) { l.report.log(Detail, board.Line{}, "%s", remark) })
	if err != nil {
		return err
	}
	l.pool, l.adviser = pool, advice.New(advice.Config{Pool: pool, Preset: preset, Endgames: l.tables.endgames()})
	engines := slices.DeleteFunc([]board.Variant{board.Atomic, board.Antichess}, func(variant board.Variant) bool {
		return pool.Use(ctx, variant, func(*uci.Engine) error { return nil }) != nil
	})
	l.engines.Store(&engines)
	return ctx.Err()
}

// perform is a remote.Performer.
func (l *lender) perform(ctx context.Context, task remote.Task) (remote.Result, error) {
	if task.Engine {
		l.report.log(Detail, task.Line, "asking the engine")
		return l.analyse(ctx, task), nil
	}
	l.report.log(Detail, task.Line, "proving, for up to %d nodes", task.Budget)
	return l.prove(ctx, task)
}

func (l *lender) analyse(ctx context.Context, task remote.Task) remote.Result {
	analysis, err := l.adviser.Search(ctx, advice.Question{Line: task.Line, Step: task.Step, Without: task.Without, Threads: l.options.Threads})
	if errors.Is(err, uci.ErrNoEngine) {
		l.warn(err.Error())
		l.engines.Store(new(slices.DeleteFunc(slices.Clone(*l.engines.Load()), func(v board.Variant) bool { return !l.pool.Available(v) })))
	}
	if len(analysis.Findings.Lines) == 0 {
		return remote.Result{}
	}
	return remote.Result{Nodes: enginepool.Nodes(analysis.Nodes), Analysis: &analysis}
}

func (l *lender) prove(ctx context.Context, task remote.Task) (_ remote.Result, err error) {
	if l.prover == nil {
		// A workbench without a store shares its memory out as any other does.
		if l.prover, err = (&Workbench{options: l.options, tables: l.tables}).sharedProver(); err != nil {
			return remote.Result{}, err
		}
	}
	position := task.Line.End()
	answer, err := l.prover.Analyse(ctx, enginepool.Question{
		Position: position, Winner: task.Winner, Moves: task.Moves, Exhaustive: task.Exhaustive, Budget: task.Budget, Threads: l.options.Threads,
	})
	result := remote.Result{Verdict: answer.Verdict, Nodes: answer.Nodes, Candidates: answer.Candidates}
	if err != nil || answer.Verdict != enginepool.Won {
		return result, err
	}
	// Replaying it here spares an honest worker the blame for a hash collision, and plays out the endings for which
	// the server has no tables.
	check := verify.Task{Root: position, Winner: task.Winner, Endgames: l.tables.endgames(), Strategy: verify.Moves(answer.Strategy)}
	check.PlayOut = check.Endgames != nil && check.Endgames.MaxPieces() > task.TablePieces
	proof, err := verify.Check(lasting(ctx), check)
	if ctx.Err() != nil && err != nil {
		return remote.Result{Nodes: answer.Nodes}, nil
	} else if err != nil {
		l.report.log(Warning, task.Line, "the checker rejected a strategy: %v", err)
		result.Verdict = enginepool.Unlikely
		return result, nil
	}
	if proof.Positions > remote.MaxPositions {
		// The server splits the position, and the parts are quick to prove again.
		result.Verdict, result.Nodes = enginepool.Open, task.Budget
		return result, nil
	}
	result.Strategy = make(enginepool.Strategy, proof.Positions)
	for key, win := range proof.Wins() {
		result.Strategy[key] = win.Move
	}
	return result, nil
}
