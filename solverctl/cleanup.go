package solverctl

import (
	"context"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
)

// A Cleaning says what a clean-up has done, or would do.
type Cleaning struct {
	// Dropped and Kept count positions with a win.
	Dropped, Kept board.Positions
	// Before and After are the sizes of the file.
	Before, After enginepool.Bytes
}

// CleanUp drops the wins that no solution and no decision reaches, those of deleted solutions too, and shrinks the file.
// A dry run only counts them. The error is ErrLocked while a run has the file.
func (w *Workbench) CleanUp(ctx context.Context, dryRun bool) (cleaning Cleaning, err error) {
	survey := func(l *ledger) (reach, error) {
		reached, err := l.reach(ctx)
		unwanted, kept := l.tx.Unwanted(reached.has)
		cleaning = Cleaning{Dropped: board.Positions(len(unwanted)), Kept: kept, Before: enginepool.Bytes(l.tx.Bytes())}
		cleaning.After = cleaning.Before
		return reached, err
	}
	if dryRun {
		err = w.read(ctx, func(l *ledger) error {
			_, err := survey(l)
			return err
		})
		return cleaning, err
	}
	err = w.exclusively(ctx, Watcher{}, func(context.Context, *reporter) error {
		// One transaction, so that nothing can come to rest on a win between marking and sweeping.
		err := w.write(ctx, func(l *ledger) error {
			reached, err := survey(l)
			if err == nil && cleaning.Dropped > 0 {
				l.tx.Sweep(reached.has)
			}
			return err
		})
		if err != nil {
			return err
		}
		if err := w.store.Compact(ctx); err != nil {
			return err
		}
		return w.store.View(context.WithoutCancel(ctx), func(tx *db.Tx) error {
			cleaning.After = enginepool.Bytes(tx.Bytes())
			return nil
		})
	})
	return cleaning, err
}

// A reach is the positions that solutions and decisions lead to.
type reach map[board.Key]bool

func (r reach) has(key board.Key) bool {
	_, has := r[key]
	return has
}

// reach follows every stored win, of any trust and for any clock, from the starting points down.
func (l *ledger) reach(ctx context.Context) (reach, error) {
	const batch = 1 << 12
	reached := reach{}
	for pending := markRead(reached, l.startingPoints()); len(pending) > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rest := max(0, len(pending)-batch)
		var below []board.Key
		l.tx.WinsAt(pending[rest:], func(key board.Key, ws []db.Win) {
			for _, win := range ws {
				below = append(below, defencesTo(key.Position(), win.Move)...)
			}
		})
		pending = append(pending[:rest], markRead(reached, below)...)
	}
	return reached, nil
}

// startingPoints are the positions that must stay although no stored win may lead to them.
func (l *ledger) startingPoints() (keys []board.Key) {
	for _, solution := range l.tx.Solutions() {
		root := solution.Root.End()
		keys = append(keys, around(root, solution.Winner)...)
		l.tx.EachPin(solution.ID, func(key board.Key, move board.Move) {
			keys = append(append(keys, key), defencesTo(key.Position(), move)...)
		})
		if _, proven := l.winAt(&root, solution.Winner, db.Proven); !proven {
			// Any move of an unfinished solution may yet be the one that wins.
			for _, key := range l.tx.WorkedOn(solution.ID) {
				keys = append(keys, l.aroundOpen(key.Position(), solution.Winner)...)
			}
			keys = append(keys, l.aroundOpen(root, solution.Winner)...)
		}
	}
	for _, decision := range l.tx.Decisions() {
		if decision.Undone || decision.Action == Undo {
			continue
		}
		keys = append(keys, around(decision.Line.End(), decision.Winner)...)
		keys = append(keys, l.belowMove(decision.Line.End(), decision.Move)...)
	}
	for _, request := range l.tx.Requests() {
		keys = append(keys, l.aroundOpen(request.Line.End(), request.Winner)...)
	}
	return keys
}

// around is a position and, if the defender is to move, those after each defence: only the winner's have wins.
func around(position board.Position, winner board.Color) []board.Key {
	if position.Turn() == winner {
		return []board.Key{position.Key()}
	}
	return append(keysOf(successors(&position)), position.Key())
}

// aroundOpen is around, with the defences to every move where the winner has no proof yet.
func (l *ledger) aroundOpen(position board.Position, winner board.Color) []board.Key {
	keys := around(position, winner)
	if _, proven := l.winAt(&position, winner, db.Proven); !proven && position.Turn() == winner {
		for _, move := range position.Moves() {
			keys = append(keys, defencesTo(position, move)...)
		}
	}
	return keys
}

// belowMove is the defences to a move, with all that the open work below them has reached.
func (l *ledger) belowMove(position board.Position, move board.Move) (keys []board.Key) {
	seen, winner := map[board.Key]bool{}, position.Turn()
	for pending := markRead(seen, defencesTo(position, move)); len(pending) > 0; pending = pending[1:] {
		keys = append(keys, pending[0])
		work, _ := l.tx.Work(pending[0], winner)
		pending = append(pending, markRead(seen, defencesTo(pending[0].Position(), work.Move))...)
	}
	return keys
}

// defencesTo lists the positions after a move and each answer to it. NoMove has none.
func defencesTo(position board.Position, move board.Move) []board.Key {
	if move == board.NoMove {
		return nil
	}
	position.Play(move)
	return keysOf(successors(&position))
}
