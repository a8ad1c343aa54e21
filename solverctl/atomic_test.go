package solverctl

import (
	"context"
	"path/filepath"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/atomicengine"
	"lastpiece/internal/shareddata"
)

func TestAtomicGoesFromAnEnginesClaimToTheBestPossibleProof(t *testing.T) {
	line, err := board.ParseLine(board.Start(board.Atomic), "Nf3 a6")
	must(t, err)
	b, target := newBenchWith(t, eagerEngine(t, atomicengine.Install(t))), Target{Line: line, Winner: board.White}
	claimed := b.solve(target, credulous)
	if claimed.State != Claimed {
		t.Fatalf("upper level: %+v", claimed)
	}
	review, err := b.Candidates(t.Context(), target)
	if must(t, err); len(review.Scores) == 0 {
		t.Errorf("the analysis is not shown: %+v", review)
	}

	b.prove(target, briefTests)
	_, err = b.Shorten(t.Context(), target, ShortenOptions{})
	must(t, err)
	status, err := b.Status(t.Context(), target)
	if must(t, err); status.AtLeast != status.Plies || status.Plies > claimed.Plies {
		t.Errorf("after a claim of %d plies, shortening ends at %+v", claimed.Plies, status.Result)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var live EngineView
	must(t, b.WatchEngine(ctx, line.End(), 2, func(view EngineView) {
		if live = view; view.Depth >= 4 {
			cancel()
		}
	}))
	if len(live.Lines) != 2 {
		t.Errorf("the live analysis is %+v", live)
	}

	path := filepath.Join(t.TempDir(), "proof.txt")
	_, err = b.ExportFile(t.Context(), target, path, ExportOptions{Format: Certificate})
	must(t, err)
	if verdict := shareddata.RefereeProof(t, path); !verdict.OK || verdict.Plies != int(status.Plies) {
		t.Errorf("the referee says %+v of %+v", verdict, status.Result)
	}
}
