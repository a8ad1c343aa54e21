package team

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/enginepool/remote"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/tables"
	"lastpiece/solverctl/verify"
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
	Log func(job.Event)
}

// A worker does a server's tasks. It has no database.
type worker struct {
	options job.Options
	updates Updates
	report  *job.Reporter
	client  *remote.Client

	tables  *tables.Folder
	prover  *prover.Prover
	pool    *uci.Pool
	adviser *advice.Adviser
	// engines are the variants that the engine plays. The lease's renewals read it too.
	engines atomic.Pointer[[]board.Variant]
	// tried holds the releases that are running, or have failed their trial.
	tried map[remote.Release]bool
}

// Lend works on a server's tasks until ctx is done, which is no error, and rides out lost connections.
func Lend(ctx context.Context, lend LendOptions, options job.Options) (err error) {
	l := &worker{options: options.WithDefaults(), updates: lend.Updates, report: &job.Reporter{Watcher: job.Watcher{Log: lend.Log}}, tried: map[remote.Release]bool{}}
	l.engines.Store(new([]board.Variant))
	ctx, stop := deadline.WithSavingTime(ctx)
	defer stop()
	if l.tables, err = tables.Open(options.TableConfig()); err != nil {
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

func (l *worker) work(ctx context.Context, joined func(string)) error {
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
	if errors.Is(err, remote.ErrIncompatible) {
		// A server that has moved on may have published the build that fits it.
		return errors.Join(l.update(ctx), err)
	}
	return err
}

func (l *worker) close() (err error) {
	if l.client != nil {
		l.client.Close()
	}
	if l.pool != nil {
		l.pool.Close()
	}
	if l.prover != nil {
		err = l.prover.Close()
	}
	return errors.Join(err, l.tables.Close())
}

func (l *worker) warn(text string) { l.report.Log(job.Warning, board.Line{}, "%s", text) }

func (l *worker) machine() remote.Machine {
	return remote.Machine{Platform: remote.Platform, Threads: l.options.Threads, Engines: *l.engines.Load()}
}

// startEngine tests the engine on each variant, so that the worker asks only for tasks that it can do.
func (l *worker) startEngine(ctx context.Context, engine string) error {
	options := l.options
	options.Engine = engine
	pool, preset, err := options.EngineMeans(0, func(remark string) { l.report.Log(job.Detail, board.Line{}, "%s", remark) })
	if err != nil {
		return err
	}
	l.pool, l.adviser = pool, advice.New(advice.Config{Pool: pool, Preset: preset, Endgames: l.tables.Endgames()})
	engines := slices.DeleteFunc([]board.Variant{board.Atomic, board.Antichess}, func(variant board.Variant) bool {
		return pool.Use(ctx, variant, func(*uci.Engine) error { return nil }) != nil
	})
	l.engines.Store(&engines)
	return ctx.Err()
}

// perform is a remote.Performer.
func (l *worker) perform(ctx context.Context, task remote.Task) (remote.Result, error) {
	if task.Engine {
		l.report.Log(job.Detail, task.Line, "asking the engine")
		return l.analyse(ctx, task), nil
	}
	var within string
	if task.Within > 0 {
		within = fmt.Sprintf(" a win within %d plies", task.Within)
	}
	l.report.Log(job.Detail, task.Line, "proving%s, for up to %d nodes", within, task.Budget)
	return l.prove(ctx, task)
}

func (l *worker) analyse(ctx context.Context, task remote.Task) remote.Result {
	analysis, err := l.adviser.Search(ctx, advice.Question{Line: task.Line, Step: task.Step, Without: task.Without, Threads: l.options.Threads})
	if errors.Is(err, uci.ErrNoEngine) {
		l.warn(err.Error())
		l.engines.Store(new(slices.DeleteFunc(slices.Clone(*l.engines.Load()), func(v board.Variant) bool { return !l.pool.Available(v) })))
	}
	if len(analysis.Findings.Lines) == 0 {
		return remote.Result{}
	}
	return remote.Result{Nodes: proof.Nodes(analysis.Nodes), Analysis: &analysis}
}

func (l *worker) prove(ctx context.Context, task remote.Task) (_ remote.Result, err error) {
	if l.prover == nil {
		if l.prover, err = (&job.Runners{Options: l.options, Tables: l.tables}).Prover(); err != nil {
			return remote.Result{}, err
		}
	}
	position := task.Line.End()
	answer, err := l.prover.Analyse(ctx, enginepool.Question{
		Position: position, Winner: task.Winner, Within: task.Within, Known: task.Known, Moves: task.Moves,
		Exhaustive: task.Exhaustive, Budget: task.Budget, Threads: l.options.Threads,
	})
	result := remote.Result{Verdict: answer.Verdict, Nodes: answer.Effort(task.Budget, ctx.Err() != nil), Outlook: answer.Outlook, Candidates: answer.Candidates}
	if err != nil || answer.Verdict != enginepool.Won {
		return result, err
	}
	// Replaying it here spares an honest worker the blame for a hash collision, and plays out the endings for which
	// the server has no tables.
	check := verify.Task{Root: position, Winner: task.Winner, Endgames: l.tables.Endgames(), Strategy: verify.Moves(answer.Strategy), Known: task.Known}
	check.PlayOut, check.LeafPieces = true, task.TablePieces
	replayed, err := verify.Check(deadline.Lasting(ctx), check)
	if ctx.Err() != nil && err != nil {
		return remote.Result{Nodes: answer.Nodes}, nil //nolint:nilerr // The task was stopped during the check.
	} else if err != nil {
		l.report.Log(job.Warning, task.Line, "the checker rejected a strategy: %v", err)
		result.Verdict = enginepool.Unlikely
		return result, nil
	}
	if replayed.Positions > remote.MaxPositions {
		// The server splits the position, and the parts are quick to prove again.
		result.Verdict, result.Nodes = enginepool.Open, task.Budget
		return result, nil
	}
	result.Strategy = make(proof.Strategy, replayed.Positions)
	for key, win := range replayed.Wins() {
		result.Strategy[key] = win.Move
	}
	return result, nil
}
