package solverctl

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/budget"
)

const (
	// AutoEngine, as Options.Engine, takes the best engine that is found.
	AutoEngine = uci.Auto
	// DefaultPreset names the time budget that is used unless Options name another.
	DefaultPreset = budget.Standard
)

// ErrNoEngine is returned by WatchEngine when no engine plays the position's variant.
var ErrNoEngine = uci.ErrNoEngine

// engineMemory is the engines' part of the memory. They visit far fewer positions than the prover does.
func (o Options) engineMemory() enginepool.Bytes {
	if o.Engine == "" || strings.EqualFold(o.Engine, uci.None) {
		return 0
	}
	return o.Memory / 16
}

// engineMeans starts no engine.
func (o Options) engineMeans(notify func(string)) (*uci.Pool, budget.Preset, error) {
	preset, err := budget.Load(o.PresetFolder, o.Preset)
	if err != nil {
		return nil, preset, err
	}
	o = o.withDefaults()
	pool, err := uci.NewPool(uci.Config{
		Engine: cmp.Or(o.Engine, uci.None), Folder: o.EngineFolder, Hash: max(1, o.engineMemory()/enginepool.Bytes(o.Threads)),
		Options: o.EngineOptions, NNUE: o.NNUE, Tables: o.EngineTables, Patience: o.enginePatience, Notify: notify,
	})
	return pool, preset, err
}

// CheckEngine says what is wrong with the engine's settings or its preset, which a run would otherwise find on its way.
func (o Options) CheckEngine() error {
	pool, _, err := o.engineMeans(nil)
	if err == nil {
		pool.Close()
	}
	return err
}

// FindEngines starts and tests the engine that a run would use for each variant, and names those that have one.
// The remarks say which engines were passed over and why, and which settings were not taken.
func FindEngines(ctx context.Context, options Options, variants ...board.Variant) (names map[board.Variant]string, remarks []string, err error) {
	pool, _, err := options.engineMeans(func(remark string) { remarks = append(remarks, remark) })
	if err != nil {
		return nil, nil, err
	}
	defer pool.Close()
	names = map[board.Variant]string{}
	for _, variant := range variants {
		if err := pool.Use(ctx, variant, func(engine *uci.Engine) error {
			names[variant] = engine.Name()
			return nil
		}); err != nil && !errors.Is(err, ErrNoEngine) {
			return nil, nil, err
		}
	}
	return names, remarks, nil
}

// Presets lists the names of the time budgets: the built-in ones and those in folder.
func Presets(folder string) []string { return budget.Names(folder) }

// PresetText is the chosen time budget as a commented TOML file, for the user to edit.
func (o Options) PresetText() (string, error) {
	preset, err := budget.Load(o.PresetFolder, o.Preset)
	if err != nil {
		return "", err
	}
	return preset.Text()
}

// sharedAdviser makes the engine pool and its adviser when they are first needed. It starts no engine.
func (w *Workbench) sharedAdviser() (*advice.Adviser, error) {
	w.shared.Lock()
	defer w.shared.Unlock()
	if w.shared.adviser != nil {
		return w.shared.adviser, nil
	}
	pool, preset, err := w.options.engineMeans(w.warn)
	if err != nil {
		return nil, err
	}
	w.shared.pool, w.shared.adviser = pool, advice.New(advice.Config{Pool: pool, Preset: preset, Store: w.store, Endgames: w.tables.endgames()})
	return w.shared.adviser, nil
}

// warn passes a message to the watcher of the run in progress, if there is one.
func (w *Workbench) warn(message string) {
	if report := w.listener.Load(); report != nil {
		report.log(Warning, board.Line{}, "%s", message)
	}
}
