package search_test

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
)

var splitScale = flag.Float64("split-scale", 1, "the patience in BenchmarkSplitting, over the cost of one question")

func scratchBench(b *testing.B) *workbenchtest.Bench {
	w := &workbenchtest.Bench{T: b}
	w.Open(filepath.Join(b.TempDir(), "bench.db"), job.Options{Threads: 1})
	return w
}

// BenchmarkSplitting gives the loop's nodes over those of one question to the prover, on wins from random play.
// The patience is scaled down to each position's cost, so that a proof of a moment stands for one of a minute.
func BenchmarkSplitting(b *testing.B) {
	text, err := os.ReadFile("testdata/random-wins.txt")
	workbenchtest.Must(b, err)
	var ratios []float64
	for b.Loop() {
		for fen := range strings.Lines(string(text)) {
			target, w := workbenchtest.Ending(b, fen), scratchBench(b)
			answer := w.AskProver(target, enginepool.Question{})
			workbenchtest.Must(b, w.Close())
			w = scratchBench(b)
			result := w.Solve(target, search.SolveOptions{Budgets: job.BudgetsFor(proof.Nodes(*splitScale * float64(answer.Nodes)))})
			workbenchtest.Must(b, w.Close())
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
