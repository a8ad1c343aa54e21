package facts_test

import (
	"flag"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

var growthWaits = flag.Int("waits", 18, "the waiting moves in BenchmarkGrowth's proof, each of which makes it 1.65 times as large")

var growthMemory = flag.Int("memory", 1024, "the MiB that each job of BenchmarkGrowth may hold")

// storeInParts takes the loop's way: a proof of some 30,000 positions at a time, and minimax above them.
// It counts the positions that are replayed. Parts overlap, the more so in a larger proof.
func storeInParts(b *workbenchtest.Bench, timer *testing.B, target solution.Target, waits workbenchtest.Dawdling) (checked board.Positions) {
	const waitsInPart = 16
	position := target.Line.End()
	if position.MoveNumber()+waitsInPart <= board.MoveNumber(waits) {
		win, err := waits.Choose(&position)
		workbenchtest.Must(b.T, err)
		for _, defence := range new(position.After(win.Move)).Moves() {
			checked += storeInParts(b, timer, target.Then(win.Move).Then(defence), waits)
		}
		return checked
	}
	timer.StopTimer()
	strategy := proof.Strategy{}
	for key, win := range workbenchtest.ProofBy(b.T, target, waits).Wins() {
		strategy[key] = win.Move
	}
	timer.StartTimer()
	part, err := b.Facts.ProofGate(b.T.Context(), target.Line, target.Winner, strategy)
	workbenchtest.Must(b.T, err)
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
	options := job.Options{Memory: enginepool.Bytes(*growthMemory) << 20}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(options.HeapLimit()))
	root, waits, folder := workbenchtest.Caged(b), workbenchtest.Dawdling(*growthWaits), b.TempDir()
	size := float64(workbenchtest.ProofBy(b, root, waits).Positions)
	solved, certificate := filepath.Join(folder, "solved.db"), filepath.Join(folder, "proof.txt")
	job := func(name, file string, work func(*testing.B, *workbenchtest.Bench)) {
		b.Run(name, func(b *testing.B) {
			if b.N > 1 {
				b.Fatal("a second round would find the work done: pass -benchtime 1x")
			}
			w := &workbenchtest.Bench{T: b}
			w.Open(file, job.Options{})
			w.Facts.Limits = options.SpillLimits(file)
			heap := peakHeap(func() { work(b, w) })
			workbenchtest.Must(b, w.Close())
			b.ReportMetric(size, "facts")
			b.ReportMetric(float64(b.Elapsed().Microseconds())/size, "µs/fact")
			b.ReportMetric(float64(heap)/1e6, "heap-MB")
		})
	}
	verified := func(b *testing.B, verdict solution.Verification, err error) {
		workbenchtest.Must(b, err)
		if !verdict.OK || float64(verdict.Positions) != size {
			b.Fatalf("%+v, not a proof of %.0f positions", verdict, size)
		}
	}
	exportTo := func(path string, format format.Format) func(*testing.B, *workbenchtest.Bench) {
		return func(b *testing.B, w *workbenchtest.Bench) {
			_, err := w.Exporter.ExportFile(b.Context(), root, path, exporter.Options{Format: format})
			workbenchtest.Must(b, err)
		}
	}
	importFrom := func(path string) func(*testing.B, *workbenchtest.Bench) {
		return func(b *testing.B, w *workbenchtest.Bench) {
			if imported := w.Take(path, importer.Options{}); float64(imported.New) != size {
				b.Fatalf("%d new positions, not %.0f", imported.New, size)
			}
		}
	}
	job("solve", solved, func(b *testing.B, w *workbenchtest.Bench) {
		checked := float64(storeInParts(w, b, root, waits))
		b.ReportMetric(checked, "checked")
		b.ReportMetric(float64(b.Elapsed().Microseconds())/checked, "µs/checked")
	})
	job("verify", solved, func(b *testing.B, w *workbenchtest.Bench) {
		verdict, err := w.Solutions.Verify(b.Context(), root, nil)
		verified(b, verdict, err)
	})
	job("export-study", solved, exportTo(filepath.Join(folder, "study.pgn"), format.Study))
	job("export-certificate", solved, exportTo(certificate, format.Certificate))
	job("verify-certificate", solved, func(b *testing.B, w *workbenchtest.Bench) {
		verdict, err := solution.VerifyFile(b.Context(), certificate, w.Facts.Limits, nil)
		verified(b, verdict, err)
	})
	job("check", solved, func(b *testing.B, w *workbenchtest.Bench) {
		if checkup, err := w.Facts.Check(b.Context(), facts.CheckOptions{}); err != nil || !checkup.Sound() {
			b.Fatalf("%+v, %v", checkup, err)
		}
	})
	job("clean-dry-run", solved, func(b *testing.B, w *workbenchtest.Bench) {
		_, err := w.Facts.CleanUp(b.Context(), true, nil)
		workbenchtest.Must(b, err)
	})
	job("import-certificate", filepath.Join(folder, "first.db"), importFrom(certificate))
	job("import-database", filepath.Join(folder, "second.db"), importFrom(solved))
}
