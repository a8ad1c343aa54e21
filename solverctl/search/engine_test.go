package search_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lastpiece/board/proof"
	"lastpiece/enginepool/uci"
	"lastpiece/internal/fakeengine"
	"lastpiece/internal/shareddata"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

// credulous leaves the mate-line gate no search, so that tests of claims do not hang on the prover's strength.
var credulous = func() search.SolveOptions {
	budgets := job.BudgetsFor(0)
	budgets.Gate = 0
	return search.SolveOptions{Level: search.Upper, Budgets: budgets}
}()

// briefTests is the full level with less effort for testing each claim.
var briefTests = search.SolveOptions{Budgets: job.BudgetsFor(1 << 21)}

func TestFaultyEnginesProveNothingAndStallNothing(t *testing.T) {
	silent := []fakeengine.Fault{fakeengine.Mute, fakeengine.Hangs, fakeengine.Dawdles}
	undetected := []fakeengine.Fault{fakeengine.CutLine, fakeengine.IllegalTail}
	for _, fault := range slices.Concat(silent, undetected, []fakeengine.Fault{
		fakeengine.Exits, fakeengine.PlainChess, fakeengine.Crashes, fakeengine.Floods, fakeengine.LongLine,
		fakeengine.Garbles, fakeengine.Illegal, fakeengine.ChessMoves, fakeengine.MateZero,
	}) {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			options := workbenchtest.EagerEngine(t, fakeengine.New(t, fault))
			b, warnings, upper := workbenchtest.NewBenchWith(t, options), 0, search.SolveOptions{Level: search.Upper}
			if slices.Contains(silent, fault) {
				b.Runners.EngineTimeout = 300 * time.Millisecond
			}
			upper.Watcher.Log = func(event job.Event) {
				if event.Kind == job.Warning {
					warnings++
				}
			}
			if result := b.Solve(workbenchtest.Opening(t, workbenchtest.LostByForce), upper); result.State != solution.Refuted {
				t.Errorf("a lost position is %s", result.State)
			}
			b.Prove(workbenchtest.Opening(t, workbenchtest.WonByForce), upper)
			if slices.Contains(undetected, fault) && len(fakeengine.Heard(t, options.Engine)) == 0 ||
				!slices.Contains(undetected, fault) && warnings == 0 {
				t.Error("the engine was not asked, or its fault not told")
			}
		})
	}
}

func TestTheGateStopsAShallowLie(t *testing.T) {
	b := workbenchtest.NewBenchWith(t, workbenchtest.EagerEngine(t, fakeengine.New(t, fakeengine.FalseMate)))
	if result := b.Solve(workbenchtest.Opening(t, workbenchtest.LostByForce), search.SolveOptions{Level: search.Upper}); result.State != solution.Refuted {
		t.Errorf("got %+v", result)
	}
}

func TestAFalseClaimIsWithdrawnWhenItIsTested(t *testing.T) {
	b := workbenchtest.NewBenchWith(t, workbenchtest.EagerEngine(t, fakeengine.New(t, fakeengine.FalseMate)))
	lost := workbenchtest.Opening(t, workbenchtest.LostByForce)
	if result := b.Solve(lost, credulous); result.State != solution.Claimed || result.Gate != proof.MateLineGate {
		t.Fatalf("the lie should pass at the upper level: %+v", result)
	}
	if _, err := b.Solutions.Verify(context.Background(), lost, nil); !errors.Is(err, solution.ErrNotProven) {
		t.Errorf("verifying a claim: %v", err)
	}
	if result := b.Solve(lost, search.SolveOptions{}); result.State != solution.Refuted {
		t.Fatalf("tested: %+v", result)
	}
	// The analysis that made the claim is still stored.
	b.Restart()
	if result := b.Solve(lost, credulous); result.State != solution.Refuted {
		t.Errorf("the claim came back: %+v", result)
	}
}

func TestAFalseClaimInAWonPositionIsCorrected(t *testing.T) {
	b := workbenchtest.NewBenchWith(t, workbenchtest.EagerEngine(t, fakeengine.New(t, fakeengine.FalseMate)))
	// The defender is to move, so the result rests on claims below it.
	won := workbenchtest.Opening(t, "e4 b5 Bxb5 Nf6 Bxd7 Nxe4")
	won.Winner = won.Winner.Other()
	if result := b.Solve(won, credulous); result.State != solution.Claimed {
		t.Fatalf("the lies should pass at the upper level: %+v", result)
	}
	b.Prove(won, briefTests)
}

func TestTheRealEngineClaimsWhatTheProverThenProves(t *testing.T) {
	b := workbenchtest.NewBenchWith(t, workbenchtest.EagerEngine(t, fakeengine.Real(t)))
	target := workbenchtest.Opening(t, workbenchtest.WonByForce)
	claimed := b.Solve(target, credulous)
	if claimed.State != solution.Claimed {
		t.Fatalf("upper level: %+v", claimed)
	}
	review, err := b.Review.Candidates(context.Background(), target)
	workbenchtest.Must(t, err)
	if len(review.Scores) == 0 {
		t.Errorf("the analysis is not shown: %+v", review)
	}
	proven := b.Prove(target, briefTests)
	path := filepath.Join(t.TempDir(), "proof.txt")
	_, err = b.Exporter.ExportFile(context.Background(), target, path, exporter.Options{Format: format.Certificate})
	workbenchtest.Must(t, err)
	if verdict := shareddata.RefereeProof(t, path); !verdict.OK || verdict.Plies != int(proven.Plies) {
		t.Errorf("the referee says %+v of %+v", verdict, proven)
	}
}

func TestAnEasySolveStartsNoEngine(t *testing.T) {
	path := fakeengine.New(t, fakeengine.Sound)
	workbenchtest.NewBenchWith(t, job.Options{Engine: path}).Prove(workbenchtest.Opening(t, workbenchtest.WonByForce), search.SolveOptions{Level: search.Upper})
	if report := fakeengine.Heard(t, path); len(report) > 0 {
		t.Errorf("the engine heard %q", report)
	}
}

func TestWatchEngine(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	position := workbenchtest.Opening(t, "e3 g6").Line.End()
	if err := workbenchtest.NewBench(t).Runners.WatchEngine(ctx, position, 2, nil); !errors.Is(err, uci.ErrNoEngine) {
		t.Errorf("without an engine: %v", err)
	}
	var last job.EngineView
	workbenchtest.Must(t, workbenchtest.NewBenchWith(t, job.Options{Engine: fakeengine.Real(t)}).Runners.WatchEngine(ctx, position, 2, func(view job.EngineView) {
		last = view
		if view.Depth >= 4 {
			cancel()
		}
	}))
	if len(last.Lines) != 2 || !position.IsLegal(last.Lines[1].Moves[0]) || last.Lines[1].Score == "" {
		t.Errorf("got %+v", last)
	}
}
