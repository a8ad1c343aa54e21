package train

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/enginepool/nnue"
)

// trainRounds stops a training after that many rounds, as a user would.
func trainRounds(t *testing.T, plan Plan, rounds int) (Report, error) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	return plan.Run(ctx, func(Report) {
		if rounds--; rounds == 0 {
			stop()
		}
	})
}

func TestTrainingWritesANetAndResumes(t *testing.T) {
	plan := Plan{Variant: board.Atomic, Output: filepath.Join(t.TempDir(), "my.net"), Seed: 1, Threads: 2, Memory: 1 << 30}
	first, err := trainRounds(t, plan, 1)
	net, netErr := nnue.Load(plan.Output)
	if err != nil || netErr != nil || net.Variant() != board.Atomic || first.Saved != 1 {
		t.Fatalf("%+v, %v, %v", first, err, netErr)
	}
	second, err := trainRounds(t, plan, 1)
	latest, _ := nnue.Load(plan.Output + ".work/latest.net")
	held, _ := nnue.Load(plan.Output)
	if err != nil || second.Rounds != 2 || second.Samples <= first.Samples || *latest == *net {
		t.Fatalf("%+v went on as %+v, %v", first, second, err)
	}
	if *held != *net {
		t.Error("the output was replaced without a match")
	}

	plan.Variant = board.Antichess
	if _, err := trainRounds(t, plan, 1); err == nil || !strings.Contains(err.Error(), "for atomic") {
		t.Errorf("training the other variant into it gave %v", err)
	}
	plan.Variant = board.Atomic
	if err := os.Truncate(plan.Output+".work/samples-000002.gz", 30); err != nil {
		t.Fatal(err)
	}
	if _, err := trainRounds(t, plan, 1); err == nil || !strings.Contains(err.Error(), "samples-000002.gz is damaged") {
		t.Errorf("a cut sample file gave %v", err)
	}
}

func TestATrainingKeepsItsFirstNetUntilThatIsBeatenAndItsFolderToItself(t *testing.T) {
	plan := Plan{Output: filepath.Join(t.TempDir(), "my.net"), From: nnue.BuiltIn(board.Antichess), Memory: 1 << 30}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := plan.Run(ctx, func(Report) {
		stop()
		if _, err := plan.Run(ctx, nil); err == nil || !strings.Contains(err.Error(), "another training") {
			t.Errorf("a second training gave %v", err)
		}
	})
	if held, loadErr := nnue.Load(plan.Output); err != nil || loadErr != nil || *held != *plan.From {
		t.Errorf("the output is not the first net: %v, %v", err, loadErr)
	}
}

func TestAFileThatIsNoNetIsNotOverwritten(t *testing.T) {
	plan := Plan{Output: filepath.Join(t.TempDir(), "notes.txt"), Memory: 1 << 30}
	if err := os.WriteFile(plan.Output, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := trainRounds(t, plan, 1)
	if kept, _ := os.ReadFile(plan.Output); err == nil || string(kept) != "mine" {
		t.Errorf("the file holds %.20q, and the error is %v", kept, err)
	}
}

func TestAnUntrainedNetLosesItsMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	plan := Plan{Variant: board.Antichess}
	var total Match
	for limit := 300 * time.Millisecond; total.Positions < 5; limit *= 2 {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		m, err := plan.playMatch(ctx, randomWeights(random).Net(plan.Variant), nnue.BuiltIn(plan.Variant), new(lineSet), []*rand.Rand{random})
		cancel()
		if err != nil {
			t.Fatal(err)
		}
		total = Match{total.Positions + m.Positions, total.lead + m.lead}
	}
	if total.Won() || total.Speed() >= 1 {
		t.Errorf("random weights are %.2f times as fast as the built-in net", total.Speed())
	}
}

func TestLinesTeachTheWinnersMoveAndTheHardestDefence(t *testing.T) {
	var lines []board.Line
	for _, text := range []string{"a3 h6 b3", "a3 g6 c3", "a3 g6 c3 h6 d3"} {
		line, err := board.ParseLine(board.Start(board.Antichess), text)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	learned, heldOut := splitLines(lines)
	var best []string
	for _, set := range []lineSet{learned, heldOut} {
		for i := range set.samples.starts {
			var s sample
			if err := set.samples.read(i, &s); err != nil || s.winner != board.White {
				t.Fatalf("%+v, %v", s, err)
			}
			best = append(best, s.position.SAN(s.moves[s.best]))
		}
	}
	if got := strings.Join(best, " "); got != "a3 g6 b3 c3 h6 d3" {
		t.Errorf("the best moves are %s", got)
	}
}
