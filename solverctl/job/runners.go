// Package job holds what a run is given and what it reports: this machine's prover and engines, their options and
// budgets, and the watcher.
package job

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/tables"
)

// Runners are this machine's prover and engines. They are made when first needed, and keep their tables from run to run.
type Runners struct {
	Options Options
	Tables  *tables.Folder
	// DB is nil on a worker.
	DB *db.Store
	// EngineTimeout, if set before the first search, replaces the seconds that a silent engine is waited for.
	EngineTimeout time.Duration
	// Listener is the reporter of the run in progress.
	Listener atomic.Pointer[Reporter]

	builder struct {
		sync.Once
		*tables.Builder
	}
	shared struct {
		sync.Mutex
		Analysts
		Pool *uci.Pool
	}
}

// Close stops the engines and frees the prover's table.
func (w *Runners) Close() error {
	if w.shared.Pool != nil {
		w.shared.Pool.Close()
	}
	if w.shared.Prover == nil {
		return nil
	}
	return w.shared.Prover.Close()
}

// Analysts are what a run puts its questions to.
type Analysts struct {
	Prover  *prover.Prover
	Adviser *advice.Adviser
}

func (a *Analysts) Nodes() proof.Nodes { return a.Prover.Nodes() + a.Adviser.Nodes() }

// Adviser makes the engine pool and its adviser when they are first needed. It starts no engine.
func (w *Runners) Adviser() (*advice.Adviser, error) {
	w.shared.Lock()
	defer w.shared.Unlock()
	if w.shared.Adviser != nil {
		return w.shared.Adviser, nil
	}
	pool, preset, err := w.Options.EngineMeans(w.EngineTimeout, w.Warn)
	if err != nil {
		return nil, err
	}
	w.shared.Pool, w.shared.Adviser = pool, advice.New(advice.Config{Pool: pool, Preset: preset, Store: w.DB, Endgames: w.Tables.Endgames()})
	return w.shared.Adviser, nil
}

// Warn passes a message to the watcher of the run in progress, if there is one.
func (w *Runners) Warn(message string) {
	if report := w.Listener.Load(); report != nil {
		report.Log(Warning, board.Line{}, "%s", message)
	}
}

// Exclusively runs body under the file's solver lock, with the engines' messages going to the watcher.
func (w *Runners) Exclusively(ctx context.Context, watcher Watcher, body func(context.Context, *Reporter) error) error {
	return w.DB.Locked(ctx, func() error {
		report := &Reporter{Watcher: watcher}
		w.Listener.Store(report)
		defer w.Listener.Store(nil)
		ctx, stop := deadline.WithSavingTime(ctx)
		defer stop()
		return body(ctx, report)
	})
}

func (w *Runners) Prover() (_ *prover.Prover, err error) {
	w.shared.Lock()
	defer w.shared.Unlock()
	if w.shared.Prover == nil {
		endgames := w.Tables.Endgames()
		if builder := w.TableBuilder(); builder != nil {
			endgames = builder.Usage
		}
		w.shared.Prover, err = prover.New(prover.Config{Memory: w.proverMemory(), Endgames: endgames, Net: w.Options.Net})
	}
	return w.shared.Prover, err
}

// TableBuilder hears of all that the prover spends in endings. It is nil unless runs may build tables.
func (w *Runners) TableBuilder() *tables.Builder {
	w.builder.Do(func() { w.builder.Builder = w.Tables.NewBuilder(w.Options.TableDisk, w.Options.buildingMemory()) })
	return w.builder.Builder
}

// proverMemory is what the engines and the endgame tables leave of the limit. A long run reads all of the tables' files.
func (w *Runners) proverMemory() enginepool.Bytes {
	const tablesMemory enginepool.Bytes = 512 << 20
	left := w.Options.Memory - w.Options.engineMemory() - w.Options.buildingMemory()
	if w.Tables.Progress().Done > 0 {
		left -= min(tablesMemory, w.Options.Memory/3)
	}
	return left
}
