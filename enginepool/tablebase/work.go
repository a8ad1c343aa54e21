package tablebase

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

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
	// Background lowers the priority of the threads.
	Background bool
	// Progress is called at the start and after each table, one call at a time.
	Progress func(Progress)
}

// Progress says how far a run has come. Tables that needed no work count as done.
type Progress struct {
	Done, Total int
	// Fraction weighs the tables by their size, so it follows time better than the count does.
	Fraction float64
	// Last is the table that has just been finished. It is the zero Material at the start.
	Last Material
}

// memoryNeeded is an upper estimate of what one worker takes for a table, uncollected garbage included.
func memoryNeeded(material Material) enginepool.Bytes {
	const (
		// A row of the grid has its values, a pointer to them, a storedRow and its code.
		perRow = rowBytes + 8 + 32 + 32
		// A row of the phase has the retrograde's state, and seeds for several levels.
		perPhaseRow   = 256
		smallerTables = 192 << 20
	)
	l := newLayout(material)
	needed := 2*perRow*enginepool.Bytes(l.rows()) + smallerTables
	if !l.allPawns() {
		needed += 2 * perPhaseRow * enginepool.Bytes(l.phaseOf(0).rows)
	}
	if material.Pieces() > StandardPieces {
		needed += 4 * shelfLimit
	}
	return needed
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
	t.progress.Fraction = 1 - t.dueRows/max(t.allRows, 1)
	if t.report != nil {
		t.report(t.progress)
	}
}

// each does a job for the due ones among all tables, starting them in order, as many at once as threads and memory allow.
func each(ctx context.Context, s *Set, all, due []Material, options Options, job func(context.Context, *worker, Material) error) error {
	allowed := cmp.Or(options.Memory, DefaultMemory)
	threads := cmp.Or(max(options.Threads, 0), runtime.GOMAXPROCS(0))
	for _, material := range due {
		needed := memoryNeeded(material)
		if needed > allowed {
			return fmt.Errorf("%w: %v needs %s, and %s is allowed", ErrTooLarge, material, humanize.IBytes(uint64(needed)), humanize.IBytes(uint64(allowed)))
		}
		if material.Pieces() <= StandardPieces {
			// An idle worker keeps its buffers.
			threads = min(threads, int(allowed/needed))
		}
	}
	done := &tally{report: options.Progress, progress: Progress{Done: len(all) - len(due), Total: len(all)}, allRows: rowsOf(all...), dueRows: rowsOf(due...)}
	done.add()
	memory, queue := semaphore.NewWeighted(int64(allowed)), make(chan Material)
	group, ctx := errgroup.WithContext(ctx)
	for range threads {
		group.Go(func() error {
			if options.Background {
				// The thread is never unlocked, so it ends with the goroutine and takes its priority with it.
				runtime.LockOSThread()
				lowerThreadPriority()
			}
			w := &worker{shelf: newShelf(s)}
			for material := range queue {
				if err := job(ctx, w, material); err != nil {
					return err
				}
				w.tidy(material)
				memory.Release(int64(memoryNeeded(material)))
				done.add(material)
			}
			return nil
		})
	}
	group.Go(func() error {
		defer close(queue)
		for _, material := range due {
			if err := memory.Acquire(ctx, int64(memoryNeeded(material))); err != nil {
				return err
			}
			select {
			case queue <- material:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	return group.Wait()
}

// tidy frees what a finished table leaves behind. The small tables stay unpacked, since every later one needs some.
func (w *worker) tidy(finished Material) {
	w.shelf.release(StandardPieces, nil, 0)
	if finished.Pieces() > StandardPieces {
		w.retrograde = retrograde{}
		runtime.GC()
	}
}
