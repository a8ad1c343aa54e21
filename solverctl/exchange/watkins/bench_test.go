package watkins

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

var (
	benchRecords = flag.Uint("records", 1_000_000, "the size of the proof that BenchmarkLargeProof generates")
	benchFile    = flag.String("keep", "", "keep that proof in this `file`")
)

// BenchmarkLargeProof generates a valid proof, by writing a small one out line by line instead of transposing.
func BenchmarkLargeProof(b *testing.B) {
	path := *benchFile
	if path == "" {
		path = filepath.Join(b.TempDir(), "large.proof")
	}
	must(b, os.WriteFile(path, newEnding(b, "long-ending.txt").unfolded(b, Record(*benchRecords)).data, 0o600))
	measure := func(name string, use func(*testing.B, *File)) {
		b.Run(name, func(b *testing.B) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for b.Loop() {
				f, err := Open(b.Context(), path)
				must(b, err)
				use(b, f)
				must(b, f.Close())
			}
			runtime.ReadMemStats(&after)
			records := float64(b.N) * float64(*benchRecords)
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/records, "ns/record")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/records, "B/record")
		})
	}
	measure("open", func(b *testing.B, f *File) {
		_, err := f.Moves(f.Prolog())
		must(b, err)
	})
	measure("count", func(b *testing.B, f *File) {
		_, err := f.Branches(b.Context(), f.Prolog())
		must(b, err)
	})
	measure("audit", func(b *testing.B, f *File) {
		if report := audited(b, f, nil); !report.Holds() {
			b.Fatalf("the generated proof has %d draws and %d gaps", report.Draws.Total, report.Gaps.Total)
		}
	})
}
