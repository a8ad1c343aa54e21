package trial_test

import (
	"testing"

	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/search"
)

func TestATryLeavesWhatWaitsForAPerson(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Ending(t, rookAndPawn)
	b.Prove(target, search.SolveOptions{})
	for _, reason := range []record.Reason{record.Clash, record.Suggestion} {
		b.Change(func(l *facts.Ledger) {
			l.Tx.Reviews().PutReview(db.Review{Line: target.Line, Winner: target.Winner, Reason: reason})
		})
		try(b, target, "Rg1", "the solution plays")
		if queue := b.Queued(); len(queue) != 1 || queue[0].Reason != reason {
			t.Errorf("of a %s, a try leaves %+v", reason, queue)
		}
	}
}
