package prover_test

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
)

// BenchmarkSuite proves each of the generated positions on which the search was tuned, from an empty table.
// With one thread the node count is the same on every AMD64 machine, so it shows whether a change altered the search.
func BenchmarkSuite(b *testing.B) {
	text, err := os.ReadFile("testdata/suite.txt")
	if err != nil {
		b.Fatal(err)
	}
	fens := slices.Collect(strings.Lines(string(text)))
	for _, threads := range slices.Compact([]int{1, runtime.NumCPU()}) {
		b.Run(fmt.Sprintf("threads=%d", threads), func(b *testing.B) {
			var logNodes, logMilliseconds, proofs float64
			for b.Loop() {
				for _, fen := range fens {
					start, q := time.Now(), question(b, board.Antichess, fen)
					q.Threads = threads
					logNodes += math.Log(float64(proveAfresh(b, q)))
					logMilliseconds += math.Log(1000 * time.Since(start).Seconds())
					proofs++
				}
			}
			b.ReportMetric(math.Exp(logNodes/proofs), "nodes/proof")
			b.ReportMetric(math.Exp(logMilliseconds/proofs), "ms/proof")
		})
	}
}

func proveAfresh(b *testing.B, q enginepool.Question) proof.Nodes {
	p, err := prover.New(prover.Config{})
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = p.Close() }()
	answer, err := p.Analyse(b.Context(), q)
	if err != nil || answer.Verdict != enginepool.Won {
		b.Fatalf("%s: verdict %d, error %v", q.Position.FEN(), answer.Verdict, err)
	}
	return answer.Nodes
}
