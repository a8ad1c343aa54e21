package solverctl

import (
	"context"
	"errors"
	"testing"
)

func (b *bench) cleanUp(dryRun bool) Cleaning {
	b.t.Helper()
	cleaning, err := b.CleanUp(b.t.Context(), dryRun)
	must(b.t, err)
	return cleaning
}

func TestCleanUpDropsOnlyWhatNothingReaches(t *testing.T) {
	b, kept, deleted := newBench(t), ending(t, quickEnding), opening(t, "e4")
	short := b.shorten(kept, ShortenOptions{})
	b.prove(deleted, SolveOptions{})
	noted := deleted
	for range 6 {
		noted = noted.Then(b.view(noted).Rows[0].Move)
	}
	b.decide(noted, Ruling{Action: Note, Text: "keep this"})
	solutions, err := b.Solutions(t.Context())
	must(t, err)
	must(t, b.DeleteSolution(t.Context(), solutions[1].ID))

	planned := b.cleanUp(true)
	if planned.Dropped == 0 || planned.After != planned.Before || b.cleanUp(true) != planned {
		t.Fatalf("the dry run gives %+v", planned)
	}
	if done := b.cleanUp(false); done.Dropped != planned.Dropped || done.Kept != planned.Kept || done.After >= done.Before {
		t.Errorf("planned %+v, did %+v", planned, done)
	}
	b.bearOut(kept, short)
	b.certificate(noted)
	if !b.view(kept).BestPossible() || b.cleanUp(false).Dropped != 0 {
		t.Error("the bound is lost, or a second clean-up finds more")
	}
	// What was dropped can be proven again.
	b.prove(deleted, SolveOptions{})
}

func TestCleanUpKeepsTheBranchesOfAnUnfinishedSolution(t *testing.T) {
	b, root, branch := newBench(t), opening(t, ""), opening(t, "e3 d5")
	// No stored move leads from the root to the branch, which lies two moves further on.
	for range 2 {
		branch = branch.Then(newBench(t).prove(branch, SolveOptions{}).Move)
		position := branch.Line.End()
		branch = branch.Then(position.Moves()[0])
	}
	_, err := b.CreateSolution(t.Context(), root)
	must(t, err)
	solved := b.prove(branch, SolveOptions{})
	if cleaned := b.cleanUp(false); cleaned.Kept < solved.Stored || b.certificate(branch).Plies != solved.Plies {
		t.Errorf("of %+v, the clean-up left %+v", solved, cleaned)
	}
}

func TestCleanUpIsRefusedDuringARun(t *testing.T) {
	b := newBench(t)
	must(t, b.exclusively(t.Context(), Watcher{}, func(context.Context, *reporter) error {
		if _, err := b.CleanUp(t.Context(), false); !errors.Is(err, ErrLocked) {
			t.Errorf("got %v", err)
		}
		return nil
	}))
}
