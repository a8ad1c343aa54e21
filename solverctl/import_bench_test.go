package solverctl

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"lastpiece/solverctl/exchange"
)

var importedFEN = flag.String("imported", "7k/p7/7k/8/P7/7k/P7/7k w - - 0 1", "BenchmarkImport's position, which single pawn steps must win")

// BenchmarkImport reports the time and memory of a position. More kings give more positions.
func BenchmarkImport(b *testing.B) {
	target, folder := ending(b, *importedFEN), b.TempDir()
	proof, path := proofBy(b, target, singleSteps{}), filepath.Join(folder, "proof.txt")
	must(b, exchange.SaveCertificate(b.Context(), path, proof))
	positions := float64(proof.Positions)
	for _, kind := range []string{"certificate", "database"} {
		source := path
		b.Run(kind, func(b *testing.B) {
			var memory runtime.MemStats
			var most uint64
			for b.Loop() {
				b.StopTimer()
				to := &bench{t: b}
				path = filepath.Join(folder, kind+".db")
				to.open(filepath.Join(b.TempDir(), "test.db"), Options{})
				b.StartTimer()
				to.take(source, ImportOptions{Progress: func(stage string, _ int64) {
					if stage == "storing" {
						runtime.ReadMemStats(&memory)
						most = max(most, memory.HeapInuse)
					}
				}})
				must(b, to.Close())
				must(b, os.Rename(to.store.Path(), path))
			}
			b.ReportMetric(positions, "positions")
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N)/positions, "µs/position")
			b.ReportMetric(float64(most)/positions, "B/position")
		})
	}
}
