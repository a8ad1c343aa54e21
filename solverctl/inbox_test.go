package solverctl

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// watchInbox returns a function that waits for the next arrival that is, or is not, refused.
func (b *bench) watchInbox(folder string) (next func(refused bool) Arrival, stop func()) {
	ctx, cancel := context.WithCancel(b.t.Context())
	arrivals, ended := make(chan Arrival, 100), make(chan error)
	go func() {
		ended <- b.WatchInbox(ctx, folder, ImportOptions{settle: 10 * time.Millisecond}, func(a Arrival) { arrivals <- a })
	}()
	next = func(refused bool) Arrival {
		b.t.Helper()
		for deadline := time.After(giveUpAfter); ; {
			select {
			case arrival := <-arrivals:
				if (arrival.Err != nil) == refused {
					return arrival
				}
			case <-deadline:
				b.t.Fatal("nothing arrived")
			}
		}
	}
	return next, func() {
		cancel()
		must(b.t, <-ended)
	}
}

func TestTheInboxTakesEachFileOnceItIsWhole(t *testing.T) {
	b, target, folder := newBench(t), twoPawns(t), t.TempDir()
	text := certificateText(t, proofBy(t, target, singleSteps{}))
	savedAs(t, filepath.Join(folder, "download.part"), text)
	slow := savedAs(t, filepath.Join(folder, "a.txt"), text[:len(text)/2])
	next, stop := b.watchInbox(folder)
	if arrival := next(true); arrival.File != slow || len(b.lengths()) > 0 {
		t.Errorf("half a file gives %+v", arrival)
	}
	savedAs(t, slow, text)
	if arrival := next(false); arrival.File != slow || arrival.New == 0 || b.view(target).State != Proven {
		t.Errorf("the whole file gives %+v", arrival)
	}
	stop()

	// The entries are taken in the order of their names, so the first would come first if it came again.
	solutions := filepath.Join(folder, "b")
	savedAs(t, filepath.Join(solutions, "data/e3_c5.spec"), "[meta]\nopening=e3_c5\n")
	next, stop = b.watchInbox(folder)
	defer stop()
	if arrival := next(false); arrival.File != solutions {
		t.Errorf("after a restart %s arrives", arrival.File)
	}
	must(t, os.Rename(savedAs(t, "e3_b6.spec", "[meta]\nopening=e3_b6\n"), filepath.Join(solutions, "data/e3_b6.spec")))
	if arrival := next(false); len(arrival.Solutions) != 2 {
		t.Errorf("a change inside a folder gives %+v", arrival)
	}
}
