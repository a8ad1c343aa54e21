package search_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

// BenchmarkStep times a descent from a cold start, with backing up and storing, in a tree of so many open positions.
func BenchmarkStep(b *testing.B) {
	for _, size := range []int{10_000, 1_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			w, target := scratchBench(b), workbenchtest.Opening(b, "e3 b6")
			w.Change(func(l *facts.Ledger) { plant(l, target, size) })
			var depth int
			for b.Loop() {
				line, err := w.Solver.Step(b.Context(), target)
				workbenchtest.Must(b, err)
				depth += len(line.Moves) - len(target.Line.Moves)
			}
			b.ReportMetric(float64(depth)/float64(b.N), "plies")
			workbenchtest.Must(b, w.Close())
		})
	}
}

// plant splits positions breadth first, with two moves of the winner and three defences rated as the likeliest.
func plant(l *facts.Ledger, target solution.Target, size int) {
	random, seen := rand.New(rand.NewPCG(1, 1)), map[board.Key]bool{}
	for pending := []board.Line{target.Line}; len(seen) < size; pending = pending[1:] {
		line, position := pending[0], pending[0].End()
		if seen[position.Key()] || position.Outcome() != board.Ongoing {
			continue
		}
		seen[position.Key()] = true
		work, moves, width := db.Work{Line: line, Winner: target.Winner, Progress: db.Progress{Split: true, Effort: 1}}, position.Moves(), 3
		if position.Turn() == target.Winner {
			width = 2
		}
		for _, i := range random.Perm(len(moves))[:min(width, len(moves))] {
			work.Options = append(work.Options, db.Option{Move: moves[i], Effort: 1, Prior: 1, Penalty: 1, Rating: db.Rating{Proof: 100, Disproof: 100, Estimate: 100}})
			if len(seen)+len(pending) < 2*size {
				pending = append(pending, line.Then(moves[i]))
			}
		}
		l.Tx.Search().PutWork(work)
	}
}
