package tablebase

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/dustin/go-humanize"

	"lastpiece/enginepool"
)

// DefaultMemory is the memory that Generate and Check may use unless they are told otherwise.
const DefaultMemory enginepool.Bytes = 4 << 30

// ErrTooLarge is returned, before any work is done, when one table needs more memory than is allowed.
var ErrTooLarge = errors.New("not enough memory")

// Options steer Generate and Check. The zero value uses every core and DefaultMemory.
type Options struct {
	Threads int
	Memory  enginepool.Bytes
	// LargestFile, unless zero, is the most that Generate may write for one table.
	LargestFile enginepool.Bytes
	// Background lowers the priority of the threads.
	Background bool
	// Progress is called at the start, after each table and within those of five pieces, one call at a time.
	Progress func(Progress)
}

// Progress says how far a run has come. Tables that needed no work count as done.
type Progress struct {
	Done, Total int
	// Fraction weighs the tables by their size, so it follows time better than the count does.
	Fraction float64
	// Last is the table that has just been finished, or a large one under way. It is the zero Material at the start.
	Last Material
}

// A tally turns finished tables into Progress.
type tally struct {
	mutex            sync.Mutex
	report           func(Progress)
	progress         Progress
	allRows, dueRows float64
}

func rowsOf(materials ...Material) (rows float64) {
	for _, material := range materials {
		l := newLayout(material)
		rows += float64(l.rows())
	}
	return rows
}

func (t *tally) add(finished ...Material) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, material := range finished {
		t.progress.Done++
		t.progress.Last = material
	}
	t.dueRows -= rowsOf(finished...)
	t.send(0)
}

// advance says what part of a table is done.
func (t *tally) advance(material Material, fraction float64) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.progress.Last = material
	t.send(fraction * rowsOf(material))
}

func (t *tally) send(rowsUnderWay float64) {
	t.progress.Fraction = 1 - (t.dueRows-rowsUnderWay)/max(t.allRows, 1)
	if t.report != nil {
		t.report(t.progress)
	}
}

// each does a job for the due ones among all tables, starting them in order, which is smallest first. Standard tables
// get a thread each, as far as memory allows. Large ones follow one at a time, on all threads.
func each(ctx context.Context, s *Set, all, due []Material, options Options, job func(context.Context, *worker, Material) error) error {
	allowed := cmp.Or(options.Memory, DefaultMemory)
	threads := threadGroup{cmp.Or(max(options.Threads, 0), runtime.GOMAXPROCS(0)), options.Background}
	across, within := threads, threads
	for _, material := range due {
		needed := memoryNeeded(material, 1)
		if needed > allowed {
			return fmt.Errorf("%w: %v needs %s, and %s is allowed", ErrTooLarge, material, humanize.IBytes(uint64(needed)), humanize.IBytes(uint64(allowed)))
		}
		if material.IsLarge() {
			within.threads = min(within.threads, 1+int((allowed-needed)/threadBytes))
		} else {
			across.threads = min(across.threads, int(allowed/needed))
		}
	}
	done := &tally{report: options.Progress, progress: Progress{Done: len(all) - len(due), Total: len(all)}, allRows: rowsOf(all...), dueRows: rowsOf(due...)}
	done.add()
	standard := slices.DeleteFunc(slices.Clone(due), Material.IsLarge)
	// A failure must wake the workers that wait for its table.
	outer := ctx
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	workers := make([]worker, across.size())
	err := across.share(ctx, len(standard), func(thread, part int) error {
		w := &workers[thread]
		if w.shelf == nil {
			w.shelf = newShelf(s)
		}
		if err := job(ctx, w, standard[part]); err != nil {
			stop(err)
			return err
		}
		done.add(standard[part])
		return nil
	})
	if err != nil {
		return cmp.Or(outer.Err(), context.Cause(ctx))
	}
	for _, material := range due[len(standard):] {
		// The last table's memory must be free before the next one asks for its own.
		runtime.GC()
		w := &worker{shelf: newShelf(s), threads: within, advance: func(fraction float64) { done.advance(material, fraction) }}
		if err := job(ctx, w, material); err != nil {
			return err
		}
		done.add(material)
	}
	return nil
}
