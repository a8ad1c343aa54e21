package importer_test

import (
	"slices"
	"testing"

	"lastpiece/db/record"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/review"
)

func TestUndoingAnImportChangesNobodyElsesDecisions(t *testing.T) {
	me, ann, carl, target := workbenchtest.NewBench(t), workbenchtest.NewBench(t), workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	send := func(from, to *workbenchtest.Bench) {
		to.Take(from.Facts.DB.Path(), importer.Options{TakeDecisions: true})
	}
	mine := me.Decide(target, review.Ruling{Action: record.Note, Text: "mine"})
	send(me, ann)
	ann.Undo(mine)
	ann.Decide(target, review.Ruling{Action: record.Note, Text: "Ann's"})
	ann.Decide(target, review.Ruling{Action: record.Approve, Move: workbenchtest.MoveIn(t, target, "a3")})
	send(ann, me)
	workbenchtest.Must(t, workbenchtest.Failure(me.Importer.Undo(t.Context(), 0)))

	hers := ann.InForce()
	send(me, ann)
	send(me, carl)
	if len(hers) != 2 || !slices.Equal(ann.InForce(), hers) {
		t.Errorf("Ann had %q, and has %q", hers, ann.InForce())
	}
	if len(me.InForce()) != 1 || !slices.Equal(carl.InForce(), me.InForce()) {
		t.Errorf("Carl gets %q of %q", carl.InForce(), me.InForce())
	}

	me.Undo(me.View(target).Decisions[0])
	send(me, carl)
	if left := carl.InForce(); len(left) > 0 {
		t.Errorf("after the restored note was taken back, Carl has %q", left)
	}
}
