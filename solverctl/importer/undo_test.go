package importer_test

import (
	"errors"
	"slices"
	"testing"

	"lastpiece/db/record"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/review"
)

func TestAnImportsDecisionsAreUndoneInOneStep(t *testing.T) {
	ours, theirs, target := workbenchtest.NewBench(t), workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 b6")
	mine := ours.Decide(target, review.Ruling{Action: record.Override, Move: workbenchtest.MoveIn(t, target, "a4")})
	theirs.Take(ours.Facts.DB.Path(), importer.Options{})
	theirs.Undo(mine)
	theirs.Undo(theirs.Decide(target, review.Ruling{Action: record.Note, Text: "taken back"}))
	theirs.Decide(target, review.Ruling{Action: record.Override, Move: workbenchtest.MoveIn(t, target, "h4")})
	theirs.Decide(target, review.Ruling{Action: record.Skip, Plies: 100})

	before := ours.InForce()
	imported := ours.Take(theirs.Facts.DB.Path(), importer.Options{TakeDecisions: true})
	if view := ours.View(target); len(imported.Taken) != 5 || view.AssumedPlies != 100 || view.Move == mine.Move {
		t.Fatalf("after %v the position stands at %+v", imported, view.Result)
	}
	ours.Restart()
	undone, err := ours.Importer.Undo(t.Context(), 0)
	if view := ours.View(target); err != nil || undone.Decisions != 3 || view.AssumedPlies != 0 || view.Move != mine.Move {
		t.Fatalf("after %+v, %v the position stands at %+v", undone, err, view.Result)
	}
	if after := ours.InForce(); !slices.Equal(before, after) {
		t.Errorf("in force were %q, and are %q", before, after)
	}
	if _, err := ours.Importer.Undo(t.Context(), imported.ID); !errors.Is(err, importer.ErrNothingToUndo) {
		t.Errorf("a second undo gives %v", err)
	}
}
