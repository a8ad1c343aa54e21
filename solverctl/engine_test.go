package solverctl

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lastpiece/db"
	"lastpiece/internal/fakeengine"
	"lastpiece/internal/shareddata"
)

// Black wins both by force. In the first it is Black's move, and in the second White has a choice of ways to lose.
const (
	wonByForce  = "e4 b5 Bxb5 Nf6 Bxd7 Nxe4 Bxe8 Qxd2 Qxd2 Nxd2 Bxf7 Nxb1 Rxb1"
	lostByForce = "e4 b5 Bxb5 Nf6 Bxd7 Nxe4 Bxe8 Qxd2 Qxd2 Nxd2"
)

var credulous = SolveOptions{Level: Upper, credulous: true}

// briefTests is the full level with less effort for testing each claim.
var briefTests = SolveOptions{Patience: 1 << 21}

// eagerEngine has the engine asked at once in every open position.
func eagerEngine(t *testing.T, path string) Options {
	t.Helper()
	preset := filepath.Join(t.TempDir(), "eager.toml")
	must(t, os.WriteFile(preset, []byte("prover_nodes = 0\nnodes = 30_000"), 0o600))
	return Options{Threads: 1, Engine: path, Preset: preset}
}

func TestFaultyEnginesProveNothingAndStallNothing(t *testing.T) {
	silent := []fakeengine.Fault{fakeengine.Mute, fakeengine.Hangs, fakeengine.Dawdles}
	undetected := []fakeengine.Fault{fakeengine.CutLine, fakeengine.IllegalTail}
	for _, fault := range slices.Concat(silent, undetected, []fakeengine.Fault{
		fakeengine.Exits, fakeengine.PlainChess, fakeengine.Crashes, fakeengine.Floods, fakeengine.LongLine,
		fakeengine.Garbles, fakeengine.Illegal, fakeengine.ChessMoves, fakeengine.MateZero,
	}) {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			options := eagerEngine(t, fakeengine.New(t, fault))
			if slices.Contains(silent, fault) {
				options.enginePatience = 300 * time.Millisecond
			}
			b, warnings, upper := newBenchWith(t, options), 0, SolveOptions{Level: Upper}
			upper.Watcher.Log = func(event Event) {
				if event.Kind == Warning {
					warnings++
				}
			}
			if result := b.solve(opening(t, lostByForce), upper); result.State != Refuted {
				t.Errorf("a lost position is %s", result.State)
			}
			b.prove(opening(t, wonByForce), upper)
			if slices.Contains(undetected, fault) && len(fakeengine.Heard(t, options.Engine)) == 0 ||
				!slices.Contains(undetected, fault) && warnings == 0 {
				t.Error("the engine was not asked, or its fault not told")
			}
		})
	}
}

func TestTheGateStopsAShallowLie(t *testing.T) {
	b := newBenchWith(t, eagerEngine(t, fakeengine.New(t, fakeengine.FalseMate)))
	if result := b.solve(opening(t, lostByForce), SolveOptions{Level: Upper}); result.State != Refuted {
		t.Errorf("got %+v", result)
	}
}

func TestAFalseClaimIsWithdrawnWhenItIsTested(t *testing.T) {
	b := newBenchWith(t, eagerEngine(t, fakeengine.New(t, fakeengine.FalseMate)))
	lost := opening(t, lostByForce)
	if result := b.solve(lost, credulous); result.State != Claimed || result.Gate != db.MateLineGate {
		t.Fatalf("the lie should pass at the upper level: %+v", result)
	}
	if _, err := b.Verify(context.Background(), lost, nil); !errors.Is(err, ErrNotProven) {
		t.Errorf("verifying a claim: %v", err)
	}
	if result := b.solve(lost, SolveOptions{}); result.State != Refuted {
		t.Fatalf("tested: %+v", result)
	}
	// The analysis that made the claim is still stored.
	b.restart()
	if result := b.solve(lost, credulous); result.State != Refuted {
		t.Errorf("the claim came back: %+v", result)
	}
}

func TestAFalseClaimInAWonPositionIsCorrected(t *testing.T) {
	b := newBenchWith(t, eagerEngine(t, fakeengine.New(t, fakeengine.FalseMate)))
	// The defender is to move, so the result rests on claims below it.
	won := opening(t, "e4 b5 Bxb5 Nf6 Bxd7 Nxe4")
	won.Winner = won.Winner.Other()
	if result := b.solve(won, credulous); result.State != Claimed {
		t.Fatalf("the lies should pass at the upper level: %+v", result)
	}
	b.prove(won, briefTests)
}

func TestTheRealEngineClaimsWhatTheProverThenProves(t *testing.T) {
	b := newBenchWith(t, eagerEngine(t, fakeengine.Real(t)))
	target := opening(t, wonByForce)
	claimed := b.solve(target, credulous)
	if claimed.State != Claimed {
		t.Fatalf("upper level: %+v", claimed)
	}
	review, err := b.Candidates(context.Background(), target)
	if must(t, err); len(review.Scores) == 0 {
		t.Errorf("the analysis is not shown: %+v", review)
	}
	proven := b.prove(target, briefTests)
	path := filepath.Join(t.TempDir(), "proof.txt")
	_, err = b.ExportFile(context.Background(), target, path, ExportOptions{Format: Certificate})
	must(t, err)
	if verdict := shareddata.RefereeProof(t, path); !verdict.OK || verdict.Plies != int(proven.Plies) {
		t.Errorf("the referee says %+v of %+v", verdict, proven)
	}
}

func TestAnEasySolveStartsNoEngine(t *testing.T) {
	path := fakeengine.New(t, fakeengine.Sound)
	newBenchWith(t, Options{Engine: path}).prove(opening(t, wonByForce), SolveOptions{Level: Upper})
	if heard := fakeengine.Heard(t, path); len(heard) > 0 {
		t.Errorf("the engine heard %q", heard)
	}
}

func TestWatchEngine(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	position := opening(t, "e3 g6").Line.End()
	if err := newBench(t).WatchEngine(ctx, position, 2, nil); !errors.Is(err, ErrNoEngine) {
		t.Errorf("without an engine: %v", err)
	}
	var last EngineView
	must(t, newBenchWith(t, Options{Engine: fakeengine.Real(t)}).WatchEngine(ctx, position, 2, func(view EngineView) {
		if last = view; view.Depth >= 4 {
			cancel()
		}
	}))
	if len(last.Lines) != 2 || !position.IsLegal(last.Lines[1].Moves[0]) || last.Lines[1].Score == "" {
		t.Errorf("got %+v", last)
	}
}
