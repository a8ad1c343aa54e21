package prover

import (
	"math/rand/v2"
	"testing"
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
