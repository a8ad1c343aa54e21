package guess

import (
	"math/rand/v2"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool/prover/internal/games"
)

func describeRandom(random *rand.Rand, variant board.Variant, in *Inputs, memory *Memory) (Cues, []board.Move) {
	p := games.Random(random, variant, board.Plies(random.IntN(50)))
	var cues Cues
	moves, lefts := p.Moves(), [2]board.Plies{Unbounded, board.Plies(1 + random.IntN(200))}
	in.Describe(Situation{Position: &p, Winner: board.Color(random.IntN(2)), Left: lefts[random.IntN(2)]}, moves, memory, &cues)
	return cues, moves
}

func TestTheShippedNetsFitTheModel(t *testing.T) {
	if size := len(new(Net).Bytes()); len(antichessNet) != size || len(atomicNet) != size {
		t.Errorf("the nets have %d and %d bytes, and the model needs %d", len(antichessNet), len(atomicNet), size)
	}
}

// The portable twin indexes with bounds checks, so this also shows that no input lies outside the net.
func TestVectorCodeAgreesWithItsPortableTwin(t *testing.T) {
	random, memory, g := rand.New(rand.NewPCG(1, 1)), new(Memory), Guesser{}
	for i := range 1000 {
		variant := board.Variant(i % 2)
		g.Net = Trained(variant)
		cues, moves := describeRandom(random, variant, &g.Inputs, memory)
		cues.Remember(moves[0], Refuted)
		g.Guess()
		want := make([]score, len(moves))
		g.Net.evaluatePortably(&g.Net.heads[flag(g.Defending)], g.Position, g.Moves, want)
		if !slices.Equal(g.scores[:len(moves)], want) {
			t.Fatalf("got %v, want %v", g.scores[:len(moves)], want)
		}
	}

	// Small whole numbers leave no room for rounding to differ.
	var a, b [narrow]float32
	for i := range a {
		a[i], b[i] = float32(random.IntN(9)), float32(random.IntN(9))
	}
	want := a
	addScaledPortably(want[:], b[:], 3)
	if addScaled(a[:], b[:], 3); a != want || dot(&a, &b) != dotPortably(&a, &b) {
		t.Errorf("the float kernels differ from their twins")
	}
}

func TestMemoryKeepsThatAMoveWasOnceProven(t *testing.T) {
	cues, moves := describeRandom(rand.New(rand.NewPCG(2, 2)), board.Antichess, new(Inputs), new(Memory))
	for _, c := range []struct{ noted, want Fate }{{Open(100), Open(100)}, {Proven(8), Proven(8)}, {Refuted, Refuted + onceProven}} {
		if cues.Remember(moves[0], c.noted); cues[0].recall(markOf(moves[0])) != c.want {
			t.Errorf("after %d: recalled %d, want %d", c.noted, cues[0].recall(markOf(moves[0])), c.want)
		}
	}
}

func TestTheRoundedNetKnowsWhatTheLearnerLearned(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	g, learner := Guesser{}, NewLearner(random)
	describeRandom(random, board.Antichess, &g.Inputs, new(Memory))
	lesson := Lesson{g.Defending, g.Position, []Outcome{{Inputs: g.Moves[0], Work: 1000, Left: [2]Effort{0, 1e9}}}}
	for range 3000 {
		learner.Learn(&lesson, Pace{Rate: 0.0005, Optimism: 0.35})
	}
	g.Net = learner.Net()
	if g.Guess(); g.Cost(0).Proof.Nodes() < 800 || g.Cost(0).Proof.Nodes() > 1250 {
		t.Errorf("a proof of 1000 nodes is guessed at %v", g.Cost(0).Proof.Nodes())
	}
}
