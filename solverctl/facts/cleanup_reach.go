package facts

import (
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/internal/spill"
)

// A reach is the positions that solutions and decisions lead to.
type reach struct {
	rows *db.FactReader
	// marks has a bit for each position with wins, of which there are so many facts. withWins counts those that are set.
	marks           []uint64
	facts, withWins board.Positions
	// open are the others, apart from the finished games and table wins in which proofs end.
	open *spill.Map[board.Key, struct{}]
	// moves are the stack of wins to follow. Depth first, a transposition mostly finds its position still in memory.
	moves []reachedMove
}

type reachedMove struct {
	from   board.Key
	move   board.Move
	proven bool
}

// newReach follows every stored win, of any trust and for any clock, from the starting points down.
func newReach(l *Ledger, space *spill.Space, progress Progress) (*reach, error) {
	l.Tx.Passing = progress.enter("reading")
	stored := l.Tx.Facts().CopyFacts(space)
	stored.KeepRecent()
	r := &reach{
		facts: stored.Positions, rows: stored.Reader(), marks: make([]uint64, stored.Positions/64+1),
		open: spill.NewMap[board.Key, struct{}](space),
	}
	const reportInterval = 1 << 12
	reached := progress.enter("following the solutions")
	r.add(l.startingPoints(), true)
	for i := 0; len(r.moves) > 0; i++ {
		next := r.moves[len(r.moves)-1]
		r.moves = r.moves[:len(r.moves)-1]
		r.add(proof.ChildKeys(next.from.Position(), next.move), !next.proven)
		if i%reportInterval == 0 && (r.rows.Err() != nil || l.Tx.Err() != nil) {
			break
		} else if i%reportInterval == 0 {
			reached(r.withWins)
		}
	}
	return r, l.Tx.StopFor(r.rows)
}

func (r *reach) isMarked(place spill.Place) bool { return r.marks[place/64]>>(place%64)&1 != 0 }

func (r *reach) add(keys []board.Key, mayBeOpen bool) {
	for _, key := range keys {
		switch place, wins := r.rows.Find(key); {
		case len(wins) == 0 && mayBeOpen && !r.isOpen(key):
			r.open.Add(&key, struct{}{})
		case len(wins) > 0 && !r.isMarked(place):
			r.marks[place/64] |= 1 << (place % 64)
			r.withWins++
			for _, win := range wins {
				// Half of all wins have only finished games below them.
				if proven := win.Trust == proof.Proven; !proven || win.Plies > 2 {
					r.moves = append(r.moves, reachedMove{key, win.Move, proven})
				}
			}
		}
	}
}

func (r *reach) has(key board.Key) bool {
	if place, wins := r.rows.Find(key); len(wins) > 0 {
		return r.isMarked(place)
	}
	return r.isOpen(key)
}

func (r *reach) isOpen(key board.Key) bool {
	_, _, found := r.open.Find(&key)
	return found
}
