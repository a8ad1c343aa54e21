package job

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/budget"
)

// engineMemory is the engines' part of the memory. They visit far fewer positions than the prover does.
func (o Options) engineMemory() enginepool.Bytes {
	if o.Engine == "" || strings.EqualFold(o.Engine, uci.None) {
		return 0
	}
	return o.Memory / 16
}

// NamesEngine reports whether the user has chosen an engine or its time budget, and so wants it heard.
func (o Options) NamesEngine() bool {
	return o.engineMemory() > 0 && !strings.EqualFold(o.Engine, uci.Auto) || o.Preset != "" && o.Preset != budget.Standard
}

// EngineMeans starts no engine.
func (o Options) EngineMeans(timeout time.Duration, notify func(string)) (*uci.Pool, budget.Preset, error) {
	preset, err := budget.Load(o.PresetFolder, o.Preset)
	if err != nil {
		return nil, preset, err
	}
	o = o.WithDefaults()
	pool, err := uci.NewPool(uci.Config{
		Engine: cmp.Or(o.Engine, uci.None), Folder: o.EngineFolder, Hash: max(1, o.engineMemory()/enginepool.Bytes(o.Threads)),
		Options: o.EngineOptions, NNUE: o.NNUE, Tables: o.EngineTables, Patience: timeout, Notify: notify,
	})
	return pool, preset, err
}

// CheckEngine says what is wrong with the engine's settings or its preset, which a run would otherwise find on its way.
func (o Options) CheckEngine() error {
	pool, _, err := o.EngineMeans(0, nil)
	if err == nil {
		pool.Close()
	}
	return err
}

// FindEngines starts and tests the engine that a run would use for each variant, and names those that have one.
// The remarks say which engines were passed over and why, and which settings were not taken.
func FindEngines(ctx context.Context, options Options, variants ...board.Variant) (names map[board.Variant]string, remarks []string, err error) {
	pool, _, err := options.EngineMeans(0, func(remark string) { remarks = append(remarks, remark) })
	if err != nil {
		return nil, nil, err
	}
	defer pool.Close()
	names = map[board.Variant]string{}
	for _, variant := range variants {
		if err := pool.Use(ctx, variant, func(engine *uci.Engine) error {
			names[variant] = engine.Name()
			return nil
		}); err != nil && !errors.Is(err, uci.ErrNoEngine) {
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
