// Package tables keeps the folder of endgame tables: which are at hand, which are lacking, and building them.
package tables

import (
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
)

// A Config says where the tables are, and what building and checking them may use.
type Config struct {
	// Path is the folder, or empty for no tables. It need not exist.
	Path string
	// Damaged, which may be nil, hears once of each table that is found damaged. It must not block.
	Damaged func(error)
	Threads int
	Memory  enginepool.Bytes
}

// A Folder is the endgame tables at hand.
type Folder struct {
	config Config
	// set is nil when tables are switched off.
	set *tablebase.Set
	// stock is nil until it is asked for, and after each change.
	stock atomic.Pointer[Stock]

	watching sync.Once
	stop     chan struct{}
	watcher  sync.WaitGroup
}

var standardTables = sync.OnceValue(func() []tablebase.Material {
	return append(tablebase.UpTo(board.Antichess, tablebase.StandardPieces), tablebase.UpTo(board.Atomic, tablebase.StandardPieces)...)
})

// Open reads nothing, since a quick proof cannot spare the time.
func Open(config Config) (*Folder, error) {
	f := &Folder{config: config, stop: make(chan struct{})}
	if config.Path == "" {
		return f, nil
	}
	if found, err := os.Stat(config.Path); err == nil && !found.IsDir() {
		return nil, fmt.Errorf("%s is a file, and the endgame tables need a folder", config.Path)
	}
	var warned sync.Map
	f.set = tablebase.Open(config.Path)
	f.set.OnDamage = func(damage *tablebase.TableError) {
		if _, again := warned.LoadOrStore(damage.Error(), true); !again && config.Damaged != nil {
			config.Damaged(damage)
		}
	}
	return f, nil
}

// Close releases the files. Calls in progress must have returned.
func (f *Folder) Close() error {
	if f.set == nil {
		return nil
	}
	close(f.stop)
	f.watcher.Wait()
	return f.set.Close()
}

// Endgames is nil when tables are switched off.
func (f *Folder) Endgames() enginepool.Endgames {
	if f.set == nil {
		return nil
	}
	return f.set
}

// EndgamesWithAllCaptures is Endgames for the wins of earlier releases. Tables must not be switched off.
func (f *Folder) EndgamesWithAllCaptures() enginepool.Endgames { return f.set.WithAllCaptures() }

// Answers reports whether probes of a material are now answered from its own table.
func (f *Folder) Answers(material tablebase.Material) bool {
	return f.set != nil && f.set.Lack(material) == nil
}

// Stock describes the tables at hand. It starts the watch on the folder, which a search without a store has no use for.
func (f *Folder) Stock() *Stock {
	if f.set == nil {
		return &Stock{}
	}
	f.watching.Do(func() {
		seen := f.changedAt()
		f.stock.CompareAndSwap(nil, newStock(f.set))
		f.watcher.Go(func() { f.watch(seen) })
	})
	return f.stock.Load()
}

func (f *Folder) refresh() {
	f.set.Refresh()
	f.stock.Store(newStock(f.set))
}

// changedAt is when a file last came to the folder or left it, or the zero time if there is no folder.
func (f *Folder) changedAt() time.Time {
	folder, err := os.Stat(f.set.Dir())
	if err != nil {
		return time.Time{}
	}
	return folder.ModTime()
}

const watchInterval = 200 * time.Millisecond

// watch looks at the folder's date. Unlike the system's notifications, that works for a folder that does not exist yet
// and for one on a network.
func (f *Folder) watch(seen time.Time) {
	// A change within this time of the last may leave the date as it is.
	const coarsestDate = 3 * time.Second
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-f.stop:
			return
		case <-ticker.C:
		}
		// A file that looks damaged may be on its way in.
		if now := f.changedAt(); !now.Equal(seen) || time.Since(now).Abs() < coarsestDate || len(f.set.Damaged()) > 0 {
			seen = now
			f.refresh()
		}
	}
}

// Progress says how much of a set of tables is done.
type Progress struct {
	Done, Total int
	// Fraction runs from 0 to 1. While tables are built or checked, it weighs them by their size.
	Fraction float64
	// Material names the table that has just been finished, or a large one under way.
	Material string
}

// Progress says how much of both variants' standard sets is at hand, without touching the disk. Total is 0 when tables are switched off.
// Done falls when a table turns out to be damaged, and BuildStandard then replaces it.
func (f *Folder) Progress() Progress {
	if f.set == nil {
		return Progress{}
	}
	var progress Progress
	for variant, done := range f.Stock().standard {
		progress.Done += done
		progress.Total += tablebase.StandardTables(board.Variant(variant))
	}
	progress.Fraction = float64(progress.Done) / float64(progress.Total)
	return progress
}

// BuildStandard builds what the standard sets lack, smallest first and at low priority, and uses each table as it arrives.
// To pause, cancel ctx; to resume, call it again. It returns at once when nothing is lacking or tables are switched off.
// progress may be nil.
func (f *Folder) BuildStandard(ctx context.Context, progress func(Progress)) error {
	if f.set == nil {
		return nil
	}
	f.refresh()
	if progress := f.Progress(); progress.Done == progress.Total {
		return nil
	}
	defer f.refresh()
	// One core is left to the window and the solver.
	options := tablebase.Options{Threads: max(1, f.config.Threads-1), Memory: backgroundTableMemory, Background: true, Progress: tableProgress(progress)}
	_, err := f.set.Generate(ctx, standardTables(), options)
	return err
}

// backgroundTableMemory has room for three workers.
const backgroundTableMemory enginepool.Bytes = 1 << 30

func tableProgress(report func(Progress)) func(tablebase.Progress) {
	return func(progress tablebase.Progress) {
		shown := Progress{Done: progress.Done, Total: progress.Total, Fraction: progress.Fraction}
		if progress.Last != (tablebase.Material{}) {
			shown.Material = progress.Last.String()
		}
		if report != nil {
			report(shown)
		}
	}
}
