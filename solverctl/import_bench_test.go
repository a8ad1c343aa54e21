package solverctl

import (
	"flag"
	"fmt"
	"path/filepath"
	"runtime"
	"testing"

	"lastpiece/solverctl/exchange"
)

var importedProofs = flag.Int("proofs", 2, "how many proofs of some 25,000 positions BenchmarkImport takes, up to 32")

// BenchmarkImport imports certificates into one file, and then that file into another.
func BenchmarkImport(b *testing.B) {
	var certificates []string
	for number := range *importedProofs {
		// Each lacks other pawns of Black's, so no two share a position.
		pawns := []byte("ppppp")
		for file := range pawns {
			if number>>file&1 == 1 {
				pawns[file] = '1'
			}
		}
		target, path := ending(b, fmt.Sprintf("7k/p1%sk/7k/7k/P6k/7k/P6k/7k w - - 0 1", pawns)), filepath.Join(b.TempDir(), "proof.txt")
		must(b, exchange.SaveCertificate(b.Context(), path, proofBy(b, target, singleSteps{})))
		certificates = append(certificates, path)
	}
	files, folder := certificates, b.TempDir()
	for _, kind := range []string{"certificates", "database"} {
		path := ""
		b.Run(kind, func(b *testing.B) {
			var memory runtime.MemStats
			var positions, heap, round uint64
			watchHeap := func(string, int64) {
				runtime.ReadMemStats(&memory)
				heap = max(heap, memory.HeapInuse)
			}
			for b.Loop() {
				to := &bench{t: b}
				path, round = filepath.Join(folder, fmt.Sprint(kind, round)), round+1
				to.open(path, Options{})
				for _, file := range files {
					positions += uint64(to.take(file, ImportOptions{Progress: watchHeap}).New)
				}
				must(b, to.Close())
			}
			b.ReportMetric(float64(positions)/float64(b.N), "positions")
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(positions), "µs/position")
			b.ReportMetric(float64(heap)/1e6, "heap-MB")
		})
		files = []string{path}
	}
}
