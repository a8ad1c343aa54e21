package job

import (
	"runtime"

	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
	"lastpiece/solverctl/tables"
)

// Options are the resources that a workbench may use. The zero value is every core, with no tables and no engine.
type Options struct {
	// Threads is shared by the prover and the engines. Zero is every core.
	Threads int
	// Memory limits the search tables. Zero is DefaultMemory.
	Memory enginepool.Bytes
	// Net, when set, replaces the prover's built-in net of its variant.
	Net *nnue.Net
	// Tablebase is the folder of the endgame tables, or empty for none. It need not exist.
	Tablebase string
	// TableDamaged, which may be nil, hears once of each table that is found damaged. It must not block.
	TableDamaged func(error)
	// Engine is "auto", the path of a UCI engine, or "none" or empty for none.
	Engine string
	// EngineFolder is where a user drops engines for "auto" to find.
	EngineFolder string
	// EngineOptions are UCI options by name. NNUE is a network file and EngineTables a folder of the engine's own
	// endgame tables, for engines that take them.
	EngineOptions      map[string]string
	NNUE, EngineTables string
	// Preset names the engine's time budget, and PresetFolder holds a user's own presets.
	Preset, PresetFolder string
	// Author signs decisions and requests. When empty it is the user's login name.
	Author string
}

// DefaultMemory is the size of the search tables unless told otherwise. It is touched only as it fills.
const DefaultMemory enginepool.Bytes = 1 << 30

func (o Options) WithDefaults() Options {
	if o.Threads <= 0 {
		o.Threads = runtime.GOMAXPROCS(0)
	}
	if o.Memory == 0 {
		o.Memory = DefaultMemory
	}
	return o
}

// TableConfig is the part of the options that concerns the endgame tables.
func (o Options) TableConfig() tables.Config {
	return tables.Config{Path: o.Tablebase, Damaged: o.TableDamaged, Threads: o.Threads, Memory: o.Memory}
}
