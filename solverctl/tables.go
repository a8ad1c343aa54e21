package solverctl

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
)

// tables are the endgame tables at hand.
type tables struct {
	// set is nil when tables are switched off.
	set *tablebase.Set
	// stock is nil until it is asked for, and after each change.
	stock atomic.Pointer[tableStock]

	watching sync.Once
	stop     chan struct{}
	watcher  sync.WaitGroup
}

// A tableStock describes the usable tables.
type tableStock struct {
	// standard counts those of the standard set.
	standard int
	stamp    uint32
}

var standardTables = sync.OnceValue(func() []Material { return tablebase.UpTo(tablebase.StandardPieces) })

// openTables reads nothing, since a quick proof cannot spare the time.
func openTables(options Options) (*tables, error) {
	t := &tables{stop: make(chan struct{})}
	if options.Tablebase == "" {
		return t, nil
	}
	if found, err := os.Stat(options.Tablebase); err == nil && !found.IsDir() {
		return nil, fmt.Errorf("%s is a file, and the endgame tables need a folder", options.Tablebase)
	}
	var warned sync.Map
	t.set = tablebase.Open(options.Tablebase)
	t.set.OnDamage = func(damage *tablebase.TableError) {
		if _, again := warned.LoadOrStore(damage.Error(), true); !again && options.TableDamaged != nil {
			options.TableDamaged(damage)
		}
	}
	return t, nil
}

func (t *tables) close() error {
	if t.set == nil {
		return nil
	}
	close(t.stop)
	t.watcher.Wait()
	return t.set.Close()
}

// endgames is nil when tables are switched off.
func (t *tables) endgames() enginepool.Endgames {
	if t.set == nil {
		return nil
	}
	return t.set
}

// stamp digests the names of the tables at hand. A size that was counted with other tables is out of date.
func (t *tables) stamp() uint32 { return t.takeStock().stamp }

// complete reports whether the whole standard set is at hand.
func (t *tables) complete() bool { return t.takeStock().standard == tablebase.StandardTables }

// takeStock starts the watch on the folder, which a search without a store has no use for.
func (t *tables) takeStock() tableStock {
	if t.set == nil {
		return tableStock{}
	}
	t.watching.Do(func() {
		seen := t.changedAt()
		t.stock.CompareAndSwap(nil, t.countStock())
		t.watcher.Go(func() { t.watch(seen) })
	})
	return *t.stock.Load()
}

func (t *tables) countStock() *tableStock {
	var stock tableStock
	for _, material := range t.set.Usable() {
		stock.stamp = crc32.Update(stock.stamp, crc32.IEEETable, []byte(material.String()+" "))
		if material.Pieces() <= tablebase.StandardPieces {
			stock.standard++
		}
	}
	return &stock
}

func (t *tables) refresh() {
	t.set.Refresh()
	t.stock.Store(t.countStock())
}

// changedAt is when a file last came to the folder or left it, or the zero time if there is no folder.
func (t *tables) changedAt() time.Time {
	folder, err := os.Stat(t.set.Dir())
	if err != nil {
		return time.Time{}
	}
	return folder.ModTime()
}

// watch looks at the folder's date. Unlike the system's notifications, that works for a folder that does not exist yet
// and for one on a network.
func (t *tables) watch(seen time.Time) {
	// A change within this time of the last may leave the date as it is.
	const coarsestDate = 3 * time.Second
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-t.stop:
			return
		case <-ticker.C:
		}
		// A file that looks damaged may be on its way in.
		if now := t.changedAt(); !now.Equal(seen) || time.Since(now).Abs() < coarsestDate || len(t.set.Damaged()) > 0 {
			seen = now
			t.refresh()
		}
	}
}

const tableRemedy = "nothing is lost, and `lastpiece tablebase generate%s` builds them"

// errSomeTablesMissing is ErrTablesMissing with its remedy, where no one table can be named.
var errSomeTablesMissing = fmt.Errorf("%w; "+tableRemedy, ErrTablesMissing, "")

// lackFor says which table keeps a position from being valued or played out, or returns nil if none does.
// If ctx ends first, the error is ctx's.
func (t *tables) lackFor(ctx context.Context, position board.Position) error {
	if _, fits := tablebase.MaterialOf(&position); !fits {
		return nil
	}
	if t.set == nil {
		return errSomeTablesMissing
	}
	for _, needed := range append([]board.Position{position}, successors(&position)...) {
		_, err := t.set.Lookup(ctx, &needed)
		if lack, ok := errors.AsType[*tablebase.TableError](err); ok {
			argument := ""
			if lack.Material.Pieces() > tablebase.StandardPieces {
				argument = " " + lack.Material.String()
			}
			return fmt.Errorf("%w (%w); "+tableRemedy, ErrTablesMissing, lack, argument)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// TableProgress says how much of a set of tables is done.
type TableProgress struct {
	Done, Total int
	// Fraction runs from 0 to 1. While tables are built or checked, it weighs them by their size.
	Fraction float64
	// Material names the table that has just been finished, if one has.
	Material string
}

// Tables says how much of the standard set is at hand, without touching the disk. Total is 0 when tables are switched off.
// Done falls when a table turns out to be damaged, and BuildTables then replaces it.
func (w *Workbench) Tables() TableProgress {
	if w.tables.set == nil {
		return TableProgress{}
	}
	done := w.tables.takeStock().standard
	return TableProgress{Done: done, Total: tablebase.StandardTables, Fraction: float64(done) / tablebase.StandardTables}
}

// BuildTables builds what the standard set lacks, smallest first and at low priority, and uses each table as it arrives.
// To pause, cancel ctx; to resume, call it again. It returns at once when nothing is lacking or tables are switched off.
// progress may be nil.
func (w *Workbench) BuildTables(ctx context.Context, progress func(TableProgress)) error {
	t := w.tables
	if t.set == nil {
		return nil
	}
	if t.refresh(); t.complete() {
		return nil
	}
	defer t.refresh()
	// One core is left to the window and the solver.
	options := tablebase.Options{Threads: max(1, w.options.Threads-1), Memory: backgroundTableMemory, Background: true, Progress: tableProgress(progress)}
	_, err := t.set.Generate(ctx, standardTables(), options)
	return err
}

// backgroundTableMemory has room for three workers.
const backgroundTableMemory enginepool.Bytes = 1 << 30

func tableProgress(report func(TableProgress)) func(tablebase.Progress) {
	return func(progress tablebase.Progress) {
		shown := TableProgress{Done: progress.Done, Total: progress.Total, Fraction: progress.Fraction}
		if progress.Last != (Material{}) {
			shown.Material = progress.Last.String()
		}
		if report != nil {
			report(shown)
		}
	}
}
