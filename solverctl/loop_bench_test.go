package solverctl

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lastpiece/enginepool"
)

var splitScale = flag.Float64("split-scale", 1, "the patience in BenchmarkSplitting, over the cost of one question")

func scratchBench(b *testing.B) *bench {
	w := &bench{t: b}
	w.open(filepath.Join(b.TempDir(), "bench.db"), Options{Threads: 1})
	return w
}

// BenchmarkSplitting gives the loop's nodes over those of one question to the prover, on wins from random play.
// The patience is scaled down to each position's cost, so that a proof of a moment stands for one of a minute.
func BenchmarkSplitting(b *testing.B) {
	text, err := os.ReadFile("testdata/random-wins.txt")
	must(b, err)
	var ratios []float64
	for b.Loop() {
		for fen := range strings.Lines(string(text)) {
			target, w := ending(b, fen), scratchBench(b)
			answer := w.askProver(target, enginepool.Question{})
			must(b, w.Close())
			w = scratchBench(b)
			result := w.solve(target, SolveOptions{Patience: enginepool.Nodes(*splitScale * float64(answer.Nodes))})
			must(b, w.Close())
			ratios = append(ratios, float64(result.Nodes)/float64(answer.Nodes))
			b.Logf("%9d nodes, times %.2f: %s", answer.Nodes, ratios[len(ratios)-1], fen)
		}
	}
	var logSum float64
	for _, ratio := range ratios {
		logSum += math.Log(ratio)
	}
	b.ReportMetric(math.Exp(logSum/float64(len(ratios))), "times-nodes")
	b.ReportMetric(slices.Max(ratios), "worst")
}
