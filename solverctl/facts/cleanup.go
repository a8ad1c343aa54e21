package facts

import (
	"context"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/internal/spill"
)

// A Cleaning says what a clean-up has done, or would do.
type Cleaning struct {
	// Dropped and Kept count positions with a win.
	Dropped, Kept board.Positions
	// Before and After are the sizes of the file.
	Before, After enginepool.Bytes
	// Unused is the part of Before that was empty already, as after a clean-up that was stopped while it shrank the file.
	Unused enginepool.Bytes
}

// CleanUp drops the wins that no solution and no decision reaches, those of deleted solutions too, and shrinks the file.
// A dry run only counts them. The error is ErrLocked while a run has the file.
func (w *Store) CleanUp(ctx context.Context, dryRun bool, progress Progress) (cleaning Cleaning, err error) {
	clean := func(l *Ledger) error {
		return spill.Within(w.Limits, func(space *spill.Space) error {
			reached, err := newReach(l, space, progress)
			if err != nil {
				return err
			}
			cleaning = Cleaning{Kept: reached.withWins, Dropped: reached.facts - reached.withWins, Before: enginepool.Bytes(l.Tx.Bytes())}
			cleaning.After, cleaning.Unused = cleaning.Before, enginepool.Bytes(l.Tx.UnusedBytes())
			if !dryRun && cleaning.Dropped > 0 {
				l.Tx.Passing = progress.enter("dropping the rest")
				l.Tx.Sweep(reached.has)
			}
			return l.Tx.StopFor(reached.rows)
		})
	}
	if dryRun {
		err = w.Read(ctx, clean)
		return cleaning, err
	}
	err = w.DB.Locked(ctx, func() error {
		// One transaction, so that nothing can come to rest on a win between marking and sweeping.
		if err := w.Write(ctx, clean); err != nil {
			return err
		}
		progress.enter("shrinking the file")
		if err := w.DB.Compact(ctx); err != nil {
			return err
		}
		return w.DB.View(context.WithoutCancel(ctx), func(tx *db.Tx) error {
			cleaning.After = enginepool.Bytes(tx.Bytes())
			return nil
		})
	})
	return cleaning, err
}

// startingPoints are the positions that must stay although no stored win may lead to them.
func (l *Ledger) startingPoints() (keys []board.Key) {
	for _, solution := range l.Tx.Solutions().All() {
		root := solution.Root.End()
		keys = append(keys, around(root, solution.Winner)...)
		l.Tx.EachPin(solution.ID, func(key board.Key, move board.Move) {
			keys = append(append(keys, key), proof.ChildKeys(key.Position(), move)...)
		})
		if _, proven := l.WinAt(&root, solution.Winner, proof.Proven); !proven {
			// Any move of an unfinished solution may yet be the one that wins.
			for _, key := range l.Tx.WorkedOn(solution.ID) {
				keys = append(keys, l.aroundOpen(key.Position(), solution.Winner)...)
			}
			keys = append(keys, l.aroundOpen(root, solution.Winner)...)
		}
	}
	for _, decision := range l.Tx.Decisions().All() {
		if decision.Undone || decision.Action == record.Undo {
			continue
		}
		keys = append(keys, around(decision.Line.End(), decision.Winner)...)
		keys = append(keys, l.belowMove(decision.Line.End(), decision.Move)...)
	}
	for _, request := range l.Tx.Requests().All() {
		keys = append(keys, l.aroundOpen(request.Line.End(), request.Winner)...)
	}
	return keys
}

// around is a position and, if the defender is to move, those after each defence: only the winner's have wins.
func around(position board.Position, winner board.Color) []board.Key {
	if position.Turn() == winner {
		return []board.Key{position.Key()}
	}
	return append(board.KeysOf(board.Successors(&position)), position.Key())
}

// aroundOpen is around, with the defences to every move where the winner has no proof yet.
func (l *Ledger) aroundOpen(position board.Position, winner board.Color) []board.Key {
	keys := around(position, winner)
	if _, proven := l.WinAt(&position, winner, proof.Proven); !proven && position.Turn() == winner {
		for _, move := range position.Moves() {
			keys = append(keys, proof.ChildKeys(position, move)...)
		}
	}
	return keys
}

// belowMove is the defences to a move, with all that the open work below them has reached.
func (l *Ledger) belowMove(position board.Position, move board.Move) (keys []board.Key) {
	seen, winner := map[board.Key]bool{}, position.Turn()
	for pending := MarkRead(seen, proof.ChildKeys(position, move)); len(pending) > 0; pending = pending[1:] {
		keys = append(keys, pending[0])
		work, _ := l.Tx.Search().Work(pending[0], winner)
		pending = append(pending, MarkRead(seen, proof.ChildKeys(pending[0].Position(), work.Move))...)
	}
	return keys
}
