package facts_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/shorten"
)

func cleanUp(b *workbenchtest.Bench, dryRun bool) facts.Cleaning {
	b.T.Helper()
	cleaning, err := b.Facts.CleanUp(b.T.Context(), dryRun, nil)
	workbenchtest.Must(b.T, err)
	return cleaning
}

func TestCleanUpDropsOnlyWhatNothingReaches(t *testing.T) {
	b, kept, deleted := workbenchtest.NewBench(t), workbenchtest.Ending(t, workbenchtest.QuickEnding), workbenchtest.Opening(t, "e4")
	short := b.Shorten(kept, shorten.Options{})
	b.Prove(deleted, search.SolveOptions{})
	noted := deleted
	for range 6 {
		noted = noted.Then(b.View(noted).Rows[0].Move)
	}
	b.Decide(noted, review.Ruling{Action: record.Note, Text: "keep this"})
	solutions, err := b.Solutions.List(t.Context())
	workbenchtest.Must(t, err)
	workbenchtest.Must(t, b.Solutions.Delete(t.Context(), solutions[1].ID))

	planned := cleanUp(b, true)
	if planned.Dropped == 0 || planned.After != planned.Before || cleanUp(b, true) != planned {
		t.Fatalf("the dry run gives %+v", planned)
	}
	if done := cleanUp(b, false); done.Dropped != planned.Dropped || done.Kept != planned.Kept || done.After >= done.Before {
		t.Errorf("planned %+v, did %+v", planned, done)
	}
	b.BearOut(kept, short)
	b.Certificate(noted)
	if !b.View(kept).BestPossible() || cleanUp(b, false).Dropped != 0 {
		t.Error("the bound is lost, or a second clean-up finds more")
	}
	// What was dropped can be proven again.
	b.Prove(deleted, search.SolveOptions{})
}

func TestCleanUpKeepsTheBranchesOfAnUnfinishedSolution(t *testing.T) {
	b, root, branch := workbenchtest.NewBench(t), workbenchtest.Opening(t, ""), workbenchtest.Opening(t, "e3 d5")
	// No stored move leads from the root to the branch, which lies two moves further on.
	for range 2 {
		branch = branch.Then(workbenchtest.NewBench(t).Prove(branch, search.SolveOptions{}).Move)
		position := branch.Line.End()
		branch = branch.Then(position.Moves()[0])
	}
	_, err := b.Solutions.Create(t.Context(), root)
	workbenchtest.Must(t, err)
	solved := b.Prove(branch, search.SolveOptions{})
	if cleaned := cleanUp(b, false); cleaned.Kept < solved.Stored || b.Certificate(branch).Plies != solved.Plies {
		t.Errorf("of %+v, the clean-up left %+v", solved, cleaned)
	}
}

func TestCleanUpKeepsJustTheEdgesOfWhatItKeeps(t *testing.T) {
	b, kept, open := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 d6"), workbenchtest.Opening(t, "e3 c6")
	b.Prove(kept, search.SolveOptions{})
	// Only the claim leads to the open positions after its move.
	move, claimed := workbenchtest.MoveIn(t, open, "Bb5"), open.Line.End()
	above := workbenchtest.Opening(t, "e3")
	above.Winner = board.White
	_, err := b.Solutions.Create(t.Context(), above)
	workbenchtest.Must(t, err)
	b.PlantClaim(open, move, 60)
	edgesBelowClaim := func() (edges []db.Edge) {
		b.Change(func(l *facts.Ledger) { edges = l.Tx.Facts().EdgesTo(proof.ChildKeys(claimed, move)...) })
		return edges
	}
	b.Change(func(l *facts.Ledger) { l.Link(&claimed, move) })
	cleanUp(b, false)
	wins, edges := winsAndEdges(b)

	// Nothing reaches these: a proof, and an open position's edge to a kept one.
	b.AskProver(workbenchtest.Opening(t, workbenchtest.WonByForce), enginepool.Question{})
	b.Change(func(l *facts.Ledger) { l.Link(new(board.Start(board.Antichess)), kept.Line.Moves[0]) })
	if _, more := winsAndEdges(b); cleanUp(b, false).Dropped == 0 || len(more) <= len(edges) {
		t.Fatal("there is nothing to drop")
	}
	winsLeft, edgesLeft := winsAndEdges(b)
	if !maps.Equal(wins, winsLeft) || !slices.Equal(edges, edgesLeft) || len(edgesBelowClaim()) == 0 {
		t.Errorf("of %d wins and %d edges, %d and %d are left, and %v below the claim", len(wins), len(edges), len(winsLeft), len(edgesLeft), edgesBelowClaim())
	}
}

func TestCleanUpIsRefusedDuringARun(t *testing.T) {
	b := workbenchtest.NewBench(t)
	workbenchtest.Must(t, b.Runners.Exclusively(t.Context(), job.Watcher{}, func(context.Context, *job.Reporter) error {
		if _, err := b.Facts.CleanUp(t.Context(), false, nil); !errors.Is(err, db.ErrLocked) {
			t.Errorf("got %v", err)
		}
		return nil
	}))
}
