package job

import (
	"path/filepath"
	"runtime"

	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
	"lastpiece/enginepool/tablebase"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/tables"
)

// Options are the resources that a workbench may use. The zero value is every core, with no tables and no engine.
type Options struct {
	// Threads is shared by the prover and the engines. Zero is every core.
	Threads int
	// Memory limits the search tables, and apart from them each walk over a proof. Zero is DefaultMemory.
	Memory enginepool.Bytes
	// Net, when set, replaces the prover's built-in net of its variant.
	Net *nnue.Net
	// Tablebase is the folder of the endgame tables, or empty for none. It need not exist.
	Tablebase string
	// TableDisk, unless zero, lets runs build the tables that they would gain from, until the folder's take so much.
	TableDisk enginepool.Bytes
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

// HeapLimit is what a process that only walks a proof should hold its heap to, garbage included.
func (o Options) HeapLimit() int64 {
	const storeCacheAndBatches = 512 << 20
	return o.SpillLimits("").Bytes + storeCacheAndBatches
}

// SpillLimits are those of a walk over a proof, whose temporary files go beside a file that it works on. The system's
// temporary folder may be in memory. A quarter of the memory is left to the mapped endgame tables, which a workbench makes half for those of five pieces.
func (o Options) SpillLimits(beside string) spill.Limits {
	return spill.Limits{Bytes: int64(o.WithDefaults().Memory) / 4 * 3, Folder: filepath.Dir(beside)}
}

// LeastBuildingMemory is the least Memory with which a run can build a table of five pieces.
const LeastBuildingMemory enginepool.Bytes = 4 << 30

// buildingMemory is the part of the memory that is kept for building tables.
func (o Options) buildingMemory() enginepool.Bytes {
	if o.TableDisk == 0 || o.Tablebase == "" {
		return 0
	}
	return min(o.Memory/3*2, tablebase.MostMemory)
}

// TableConfig is the part of the options that concerns the endgame tables.
func (o Options) TableConfig() tables.Config {
	return tables.Config{Path: o.Tablebase, Damaged: o.TableDamaged, Threads: o.Threads, Memory: o.Memory}
}
