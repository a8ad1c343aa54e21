package prover

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBestTwoAreTheTwoLeastAndTiesGoToTheFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		best, efforts := noBest(), make([]effort, 2+random.IntN(40))
		for i := range efforts {
			efforts[i] = []effort{0, 1, 1.5, 300, mostEffort, effort(random.Float32())}[random.IntN(6)]
			best = best.with(efforts[i], i)
		}
		sorted := slices.Sorted(slices.Values(efforts))
		if best.least() != sorted[0] || best.secondLeast() != sorted[1] || best.index() != slices.Index(efforts, sorted[0]) {
			t.Fatalf("of %v: %v at %d, then %v", efforts, best.least(), best.index(), best.secondLeast())
		}
	}
}
