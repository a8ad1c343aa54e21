package solverctl

import (
	"flag"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"sync"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/enginepool"
)

var growthWaits = flag.Int("waits", 18, "the waiting moves in BenchmarkGrowth's proof, each of which makes it 1.65 times as large")

// storeInParts takes the loop's way: a proof of some 30,000 positions at a time, and minimax above them.
// It counts the positions of all parts. Parts overlap, the more so in a larger proof, and each is checked whole.
func (b *bench) storeInParts(timer *testing.B, target Target, waits dawdling) (checked board.Positions) {
	const waitsInPart = 16
	position := target.Line.End()
	if position.MoveNumber()+waitsInPart <= board.MoveNumber(waits) {
		win, err := waits.Choose(&position)
		must(b.t, err)
		for _, defence := range new(position.After(win.Move)).Moves() {
			checked += b.storeInParts(timer, target.Then(win.Move).Then(defence), waits)
		}
		return checked
	}
	timer.StopTimer()
	strategy := enginepool.Strategy{}
	for key, win := range proofBy(b.t, target, waits).Wins() {
		strategy[key] = win.Move
	}
	timer.StartTimer()
	part, err := b.proofGate(b.t.Context(), target.Line, target.Winner, strategy)
	must(b.t, err)
	return part.Positions
}

// peakHeap gives the most bytes that Go's heap held during work, garbage included.
func peakHeap(work func()) (peak uint64) {
	runtime.GC()
	done := make(chan struct{})
	var sampler sync.WaitGroup
	sampler.Go(func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for ticks := time.Tick(10 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-ticks:
				metrics.Read(heap)
				peak = max(peak, heap[0].Value.Uint64())
			}
		}
	})
	defer sampler.Wait()
	defer close(done)
	work()
	return
}

// BenchmarkGrowth takes one proof of any size through each job whose cost should be in line with that size.
// A job works on the files of those before it.
func BenchmarkGrowth(b *testing.B) {
	root, waits, folder := caged(b), dawdling(*growthWaits), b.TempDir()
	facts := float64(proofBy(b, root, waits).Positions)
	solved, certificate := filepath.Join(folder, "solved.db"), filepath.Join(folder, "proof.txt")
	job := func(name, file string, work func(*testing.B, *bench)) {
		b.Run(name, func(b *testing.B) {
			if b.N > 1 {
				b.Fatal("a second round would find the work done: pass -benchtime 1x")
			}
			w := &bench{t: b}
			w.open(file, Options{})
			heap := peakHeap(func() { work(b, w) })
			must(b, w.Close())
			b.ReportMetric(facts, "facts")
			b.ReportMetric(float64(b.Elapsed().Microseconds())/facts, "µs/fact")
			b.ReportMetric(float64(heap)/1e6, "heap-MB")
		})
	}
	verified := func(b *testing.B, verdict Verification, err error) {
		if must(b, err); !verdict.OK || float64(verdict.Positions) != facts {
			b.Fatalf("%+v, not a proof of %.0f positions", verdict, facts)
		}
	}
	exportTo := func(path string, format Format) func(*testing.B, *bench) {
		return func(b *testing.B, w *bench) {
			_, err := w.ExportFile(b.Context(), root, path, ExportOptions{Format: format})
			must(b, err)
		}
	}
	importFrom := func(path string) func(*testing.B, *bench) {
		return func(b *testing.B, w *bench) {
			if imported := w.take(path, ImportOptions{}); float64(imported.New) != facts {
				b.Fatalf("%d new positions, not %.0f", imported.New, facts)
			}
		}
	}
	job("solve", solved, func(b *testing.B, w *bench) {
		checked := float64(w.storeInParts(b, root, waits))
		b.ReportMetric(checked, "checked")
		b.ReportMetric(float64(b.Elapsed().Microseconds())/checked, "µs/checked")
	})
	job("verify", solved, func(b *testing.B, w *bench) {
		verdict, err := w.Verify(b.Context(), root, nil)
		verified(b, verdict, err)
	})
	job("export-study", solved, exportTo(filepath.Join(folder, "study.pgn"), Study))
	job("export-certificate", solved, exportTo(certificate, Certificate))
	job("verify-certificate", solved, func(b *testing.B, _ *bench) {
		verdict, err := VerifyFile(b.Context(), certificate, nil)
		verified(b, verdict, err)
	})
	job("import-certificate", filepath.Join(folder, "first.db"), importFrom(certificate))
	job("import-database", filepath.Join(folder, "second.db"), importFrom(solved))
}
