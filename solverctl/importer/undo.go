package importer

import (
	"cmp"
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
// back those that it had undone. Its proofs stay, since they are true. All this holds in this file alone.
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
				stored.PutDecision(record.Decision{
					ID: rejectionID(d.ID), Author: "undo of " + file, Action: record.Undo, Solution: d.Solution, Line: d.Line, Winner: d.Winner, Undoes: d.ID,
				})
				d.Undone = true
				changed = append(changed, d)
			} else if ours, found := stored.Decision(d.Undoes); found && !own[ours.ID] && stored.CountUndos(ours.ID) == 1 {
				// An undo stays for good, so the decision is made again, with its author and its time.
				ours.ID, ours.Undone = restorationID(d), false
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

// rejectionID is that of the row with which Undo takes an imported decision back.
func rejectionID(imported record.DecisionID) record.DecisionID {
	return derivedID("%s|rejected", imported)
}

// restorationID is that of the row with which Undo makes again what an imported undo took back.
func restorationID(undo record.Decision) record.DecisionID {
	return derivedID("%s|%s", undo.Undoes, undo.ID)
}

// withoutUndoneImports gives another database's decisions as if the imports that were undone there had not been made.
// Its owner has turned those decisions down, which does not take them back for their authors.
func withoutUndoneImports(decisions []record.Decision) []record.Decision {
	held := map[record.DecisionID]bool{}
	for _, d := range decisions {
		held[d.ID] = true
	}
	local, originals := map[record.DecisionID]bool{}, map[record.DecisionID]record.DecisionID{}
	for _, d := range decisions {
		if d.Action != record.Undo {
			continue
		}
		if restored := restorationID(d); held[restored] {
			local[d.ID], local[restored], originals[restored] = true, true, d.Undoes
		} else if d.ID == rejectionID(d.Undoes) {
			local[d.ID], local[d.Undoes] = true, true
		}
	}
	decisions = slices.DeleteFunc(decisions, func(d record.Decision) bool { return local[d.ID] })
	undone := map[record.DecisionID]bool{}
	for i, d := range decisions {
		if d.Action == record.Undo {
			decisions[i].Undoes = cmp.Or(originals[d.Undoes], d.Undoes)
			undone[decisions[i].Undoes] = true
		}
	}
	for i, d := range decisions {
		decisions[i].Undone = undone[d.ID]
	}
	return decisions
}
