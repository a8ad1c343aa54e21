package train

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool/internal/games"
	"lastpiece/enginepool/nnue"
)

func TestVectorCodeAgreesWithItsPortableVersion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	// Small whole numbers leave no room for rounding to differ.
	var a, b [nnue.Narrow]float32
	for i := range a {
		a[i], b[i] = float32(random.IntN(9)), float32(random.IntN(9))
	}
	want := a
	addScaledPortably(want[:], b[:], 3)
	addScaled(a[:], b[:], 3)
	if a != want || dot(&a, &b) != dotPortably(&a, &b) {
		t.Errorf("the float kernels differ from their portable versions")
	}
}

func TestTheRoundedNetKnowsWhatTheTrainerLearned(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	p := games.Random(random, board.Antichess, 10)
	s := nnue.Situation{Position: &p, Winner: p.Turn(), Left: nnue.Unbounded}
	var keys nnue.HistoryKeys
	new(nnue.History).Find(&keys, s)
	e, trainer := nnue.Evaluator{}, NewTrainer(random)
	e.Evaluate(s, p.Moves(), &keys)
	sample := Sample{e.Defending, e.Position, []Outcome{{Inputs: e.Moves[0], Work: 1000, Left: [2]nnue.Effort{0, 1e9}}}}
	for range 3000 {
		trainer.Learn(&sample, Step{Rate: 0.0005, Optimism: 0.35})
	}
	e.Net = trainer.Net()
	if nodes := e.Evaluate(s, p.Moves(), &keys)[0].Proof.Nodes(); nodes < 800 || nodes > 1250 {
		t.Errorf("a proof of 1000 nodes is estimated at %v", nodes)
	}
}

func TestTrainingWritesANetAndResumes(t *testing.T) {
	folder := t.TempDir()
	plan := Plan{
		Output: filepath.Join(folder, "net.bin"), Checkpoint: filepath.Join(folder, "checkpoint"), Seed: 1,
		Passes: 1, RoundNodes: 20_000, Budget: 5000, FirstRate: 0.0005, LastRate: 0.0001, Optimism: 0.35,
	}
	train := func(rounds int) string {
		plan.Rounds = rounds
		if err := plan.Run(t.Logf); err != nil {
			t.Fatal(err)
		}
		net, err := os.ReadFile(plan.Output)
		if err != nil || len(net) != len(new(nnue.Net).Bytes()) {
			t.Fatalf("the net has %d bytes: %v", len(net), err)
		}
		return string(net)
	}
	untrained, trained := train(0), train(2)
	if trained == untrained || train(0) != trained {
		t.Error("two rounds must change the net, and the checkpoint must keep that change")
	}
}
