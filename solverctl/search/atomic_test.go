package search_test

import (
	"context"
	"path/filepath"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/atomicengine"
	"lastpiece/internal/shareddata"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
)

func TestAtomicGoesFromAnEnginesClaimToTheBestPossibleProof(t *testing.T) {
	line, err := board.ParseLine(board.Start(board.Atomic), "Nf3 a6")
	workbenchtest.Must(t, err)
	b, target := workbenchtest.NewBenchWith(t, workbenchtest.EagerEngine(t, atomicengine.Install(t))), solution.Target{Line: line, Winner: board.White}
	claimed := b.Solve(target, credulous)
	if claimed.State != solution.Claimed {
		t.Fatalf("upper level: %+v", claimed)
	}
	review, err := b.Review.Candidates(t.Context(), target)
	workbenchtest.Must(t, err)
	if len(review.Scores) == 0 {
		t.Errorf("the analysis is not shown: %+v", review)
	}

	b.Prove(target, briefTests)
	_, err = b.Shortener.Shorten(t.Context(), target, shorten.Options{})
	workbenchtest.Must(t, err)
	status, err := b.Solutions.Status(t.Context(), target)
	workbenchtest.Must(t, err)
	if status.AtLeast != status.Plies || status.Plies > claimed.Plies {
		t.Errorf("after a claim of %d plies, shortening ends at %+v", claimed.Plies, status.Result)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var live job.EngineView
	workbenchtest.Must(t, b.Runners.WatchEngine(ctx, line.End(), 2, func(view job.EngineView) {
		live = view
		if view.Depth >= 4 {
			cancel()
		}
	}))
	if len(live.Lines) != 2 {
		t.Errorf("the live analysis is %+v", live)
	}

	path := filepath.Join(t.TempDir(), "proof.txt")
	_, err = b.Exporter.ExportFile(t.Context(), target, path, exporter.Options{Format: format.Certificate})
	workbenchtest.Must(t, err)
	if verdict := shareddata.RefereeProof(t, path); !verdict.OK || verdict.Plies != int(status.Plies) {
		t.Errorf("the referee says %+v of %+v", verdict, status.Result)
	}
}
