package nnue

import (
	"math/rand/v2"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool/internal/games"
)

func evaluateRandom(random *rand.Rand, variant board.Variant, e *Evaluator, history *History) (HistoryKeys, []board.Move) {
	p := games.Random(random, variant, board.Plies(random.IntN(50)))
	moves, lefts := p.Moves(), [2]board.Plies{Unbounded, board.Plies(1 + random.IntN(200))}
	s := Situation{Position: &p, Winner: board.Color(random.IntN(2)), Left: lefts[random.IntN(2)]}
	var keys HistoryKeys
	history.Find(&keys, s)
	e.Evaluate(s, moves, &keys)
	return keys, moves
}

// noisyNet has weights so large that sums wrap and saturate, which those of a trained net never do.
func noisyNet(random *rand.Rand, variant board.Variant) *Net {
	n := new(Net)
	new(Weights).pair(n, func(_ *float32, weight *int16, _ int) { *weight = int16(random.Uint32()) },
		func(_ *float32, weight *int32, _ int) { *weight = random.Int32() })
	n.seal(variant)
	return n
}

// The portable version indexes with bounds checks, so this also shows that no input lies outside the net.
func TestVectorCodeAgreesWithItsPortableVersion(t *testing.T) {
	random, history, g := rand.New(rand.NewPCG(1, 1)), new(History), Evaluator{}
	nets := []*Net{BuiltIn(board.Antichess), BuiltIn(board.Atomic), noisyNet(random, board.Antichess)}
	for i := range 1500 {
		g.Net = nets[i%len(nets)]
		variant := g.Net.Variant()
		keys, moves := evaluateRandom(random, variant, &g, history)
		keys.Record(moves[0], Refuted)
		want := make([]score, len(moves))
		g.Net.evaluatePortably(&g.Net.heads[flag(g.Defending)], g.Position, g.Moves, want)
		if !slices.Equal(g.scores[:len(moves)], want) {
			t.Fatalf("got %v, want %v", g.scores[:len(moves)], want)
		}
		estimates := make([]Estimate, len(moves))
		estimatePortably(want, estimates, &calibrations[variant][flag(g.Defending)])
		if !slices.Equal(g.estimates[:len(moves)], estimates) {
			t.Fatalf("got %v, want %v", g.estimates[:len(moves)], estimates)
		}
	}
}

func TestHistoryKeepsThatAMoveWasOnceProven(t *testing.T) {
	keys, moves := evaluateRandom(rand.New(rand.NewPCG(2, 2)), board.Antichess, new(Evaluator), new(History))
	for _, c := range []struct{ noted, want HistoryEntry }{{Open(100), Open(100)}, {Proven(8), Proven(8)}, {Refuted, Refuted + onceProven}} {
		keys.Record(moves[0], c.noted)
		if keys[0].lookUp(hashOf(moves[0])) != c.want {
			t.Errorf("after %d: recalled %d, want %d", c.noted, keys[0].lookUp(hashOf(moves[0])), c.want)
		}
	}
}
