package solverctl

import (
	"context"
	"errors"
	"os/user"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/enginepool/uci"
)

// The failures that a caller may want to tell apart.
var (
	// ErrLocked is returned by Solve while another run, in any process, has the file.
	ErrLocked = db.ErrLocked
	// ErrNoSolution is returned for the name of a solution that the file does not hold.
	ErrNoSolution = errors.New("no such solution")
	// ErrNotProven is returned by Verify and Export for a position that is not proven.
	ErrNotProven = errors.New("not proven")
	// ErrTablesMissing is returned by Verify and Export for a proof that rests on tables that are not at hand.
	ErrTablesMissing = errors.New("the proof rests on endgame tables that are missing")
	// ErrBadDecision is returned by Decide and Undo for a decision that does not fit its position.
	ErrBadDecision = errors.New("cannot record the decision")
)

// Options are the means that a workbench may use. The zero value is every core, with no tables and no engine.
type Options struct {
	// Threads is shared by the prover and the engines. Zero is every core.
	Threads int
	// Memory limits the search tables. Zero is DefaultMemory.
	Memory enginepool.Bytes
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

	// enginePatience, if set, replaces the seconds that a silent engine is waited for.
	enginePatience time.Duration
}

// DefaultMemory is the size of the search tables unless told otherwise. It is touched only as it fills.
const DefaultMemory enginepool.Bytes = 1 << 30

func (o Options) withDefaults() Options {
	if o.Threads <= 0 {
		o.Threads = runtime.GOMAXPROCS(0)
	}
	if o.Memory == 0 {
		o.Memory = DefaultMemory
	}
	return o
}

// A Workbench is one open database with the means to work on it. It is safe for concurrent use.
type Workbench struct {
	options Options
	store   *db.Store
	tables  *tables

	// The analysts are made when they are first needed, and keep their tables from run to run.
	shared struct {
		sync.Mutex
		analysts
		pool *uci.Pool
	}
	// listener is the reporter of the run in progress.
	listener atomic.Pointer[reporter]
	// team is nil unless the file is shared with workers.
	team atomic.Pointer[Team]
}

// OpenWorkbench opens a database, creating the file and its folder if need be. It starts no engine and no search.
func OpenWorkbench(path string, options Options) (*Workbench, error) {
	tables, err := openTables(options)
	if err != nil {
		return nil, err
	}
	store, err := db.Open(path)
	if err != nil {
		return nil, errors.Join(err, tables.close())
	}
	return &Workbench{options: options.withDefaults(), store: store, tables: tables}, nil
}

// Close releases the file. Calls in progress must have returned.
func (w *Workbench) Close() error {
	var err error
	if w.shared.prover != nil {
		err = w.shared.prover.Close()
	}
	if w.shared.pool != nil {
		w.shared.pool.Close()
	}
	return errors.Join(err, w.tables.close(), w.store.Close())
}

func (w *Workbench) sharedProver() (_ *prover.Prover, err error) {
	w.shared.Lock()
	defer w.shared.Unlock()
	if w.shared.prover == nil {
		w.shared.prover, err = prover.New(prover.Config{Memory: w.proverMemory(), Endgames: w.tables.endgames()})
	}
	return w.shared.prover, err
}

// proverMemory is what the engines and the endgame tables leave of the limit. A long run reads all of the tables' files.
func (w *Workbench) proverMemory() enginepool.Bytes {
	const tablesMemory enginepool.Bytes = 512 << 20
	left := w.options.Memory - w.options.engineMemory()
	if w.Tables().Done > 0 {
		left -= min(tablesMemory, w.options.Memory/4)
	}
	return left
}

func (w *Workbench) author() string {
	if w.options.Author != "" {
		return w.options.Author
	}
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return "unknown"
}

// pollInterval is how often the file is looked at for others' changes, and how often a run reports.
const pollInterval = 200 * time.Millisecond

// Changes signals when the file has changed, in any process, at most a few times a second. It closes with ctx.
func (w *Workbench) Changes(ctx context.Context) <-chan struct{} {
	changes := make(chan struct{}, 1)
	go func() {
		defer close(changes)
		// A file that cannot be watched cannot be read either, and the next read says why.
		_ = w.store.Watch(ctx, pollInterval, func() {
			select {
			case changes <- struct{}{}:
			default:
			}
		})
	}()
	return changes
}
