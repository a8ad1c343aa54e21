package importer

import (
	"context"
	"errors"
	"slices"

	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/review"
)

// ErrNothingToUndo is returned by Undo when no import has decisions left.
var ErrNothingToUndo = errors.New("there is no import whose decisions could be undone")

// Undone says what Undo did.
type Undone struct {
	File      string
	Decisions int
}

// Undo takes back in one step the decisions of an import, or with a zero ID of the latest that brought any, and brings
// back those that it had undone. Its proofs stay, since they are true.
func (w *Importer) Undo(ctx context.Context, id record.ImportID) (undone Undone, err error) {
	err = w.Facts.Write(ctx, func(l *facts.Ledger) error {
		stored := l.Tx.Decisions()
		file, brought := stored.TakeImported(id)
		if len(brought) == 0 {
			return ErrNothingToUndo
		}
		own := map[record.DecisionID]bool{}
		for _, d := range brought {
			own[d.ID] = true
		}
		var changed []record.Decision
		for _, d := range slices.Backward(brought) {
			if d.Action != record.Undo && !d.Undone {
				stored.AddDecision(record.Decision{Author: "undo of " + file, Action: record.Undo, Solution: d.Solution, Line: d.Line, Winner: d.Winner, Undoes: d.ID})
				d.Undone = true
				changed = append(changed, d)
			} else if ours, found := stored.Decision(d.Undoes); found && !own[ours.ID] && stored.CountUndos(ours.ID) == 1 {
				// An undo stays for good, so the decision is made again, with its author and its time.
				ours.ID, ours.Undone = derivedID("%s|%s", ours.ID, d.ID), false
				changed = append(changed, stored.PutDecision(ours))
			}
		}
		review.Apply(l, changed...)
		undone = Undone{file, len(changed)}
		return nil
	})
	if err != nil {
		return Undone{}, err
	}
	return undone, w.Facts.DB.Sync(context.WithoutCancel(ctx))
}
