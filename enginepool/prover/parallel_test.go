package prover

import (
	"math/rand/v2"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool"
)

func TestWorkersBelowAPositionAreThoseBelowItsMoves(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var counts virtualLoss
	here, elsewhere := &frame{hash: 1 << 60}, &frame{hash: 1 << 61}
	for workers := range 256 {
		if got := counts.workersBelow(here); got != effort(workers) {
			t.Fatalf("counted %v of %d workers", got, workers)
		}
		if got := counts.workersBelow(elsewhere); got != 0 {
			t.Fatalf("counted %v workers below another position", got)
		}
		word, shift := counts.counter(here, random.IntN(100))
		word.Add(1 << shift)
	}
}

func TestWorkersAreCountedWhereEnoughOfThemCanSpread(t *testing.T) {
	white := &frame{position: board.Start(board.Antichess)}
	for _, c := range []struct {
		question enginepool.Question
		want     bool
	}{
		{enginepool.Question{Winner: board.White, Threads: 4}, false},
		{enginepool.Question{Winner: board.White, Threads: 5}, true},
		{enginepool.Question{Winner: board.White, Threads: 2, Within: 40}, true},
		{enginepool.Question{Winner: board.Black, Threads: 2}, true},
	} {
		if j := (job{Question: c.question}); j.spreads(white) != c.want {
			t.Errorf("for %s on %d threads within %d plies: want %t", j.Winner, j.Threads, j.Within, c.want)
		}
	}
}
