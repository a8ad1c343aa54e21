package solverctl

import (
	"cmp"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
)

// wins are those of one position, the shortest first. Each is better than every other in some way.
// The methods never change a list, so lists can be shared.
type wins []db.Win

// best is the shortest win that is safe at the clock and has at least the given trust.
func (ws wins) best(trust db.Trust, clock board.Plies) (db.Win, bool) {
	for _, w := range ws {
		if w.Trust >= trust && w.SafeAt(clock) {
			return w, true
		}
	}
	return db.Win{}, false
}

// with adds a win unless one makes it needless, and drops those that it makes needless.
// The moves and lengths that remain do not depend on the order in which wins are added.
func (ws wins) with(added db.Win) wins {
	if slices.ContainsFunc(ws, func(w db.Win) bool { return supersedes(w, added) }) {
		return ws
	}
	kept := append(ws.without(func(w db.Win) bool { return supersedes(added, w) }), added)
	slices.SortFunc(kept, compareWins)
	return kept
}

func (ws wins) without(drop func(db.Win) bool) wins { return slices.DeleteFunc(slices.Clone(ws), drop) }

func (ws wins) proven() wins { return ws.without(func(w db.Win) bool { return w.Trust != db.Proven }) }

// edited is the list with edit applied to each proven win of one move.
func (ws wins) edited(move board.Move, edit func(*db.Win)) wins {
	ws = slices.Clone(ws)
	for i := range ws {
		if ws[i].Move == move && ws[i].Trust == db.Proven {
			edit(&ws[i])
		}
	}
	return ws
}

func compareWins(a, b db.Win) int {
	return cmp.Or(cmp.Compare(a.Plies, b.Plies), cmp.Compare(b.Trust, a.Trust), cmp.Compare(a.Quiet, b.Quiet), cmp.Compare(a.Move, b.Move))
}

func supersedes(a, b db.Win) bool {
	switch {
	case a.Plies > b.Plies || a.Trust < b.Trust:
		return false
	case a.Trust == db.Proven && b.Trust != db.Proven:
		return true
	case isHearsay(b):
		// What is not proven may be withdrawn, and someone's word could not then be worked out again.
		return a == b
	}
	return a.Quiet <= b.Quiet && compareWins(a, b) <= 0
}

// isHearsay reports whether a win is itself someone's word, and not worked out from the positions below it.
func isHearsay(w db.Win) bool { return w.Trust != db.Proven && w.Gate != db.MinimaxGate }

// before is a win as seen one move earlier, given the clock that the move led to.
func before(w db.Win, clock board.Plies) db.Win {
	w.Plies++
	if clock == 0 {
		w.Quiet = 0
		if w.Haste < db.TooHasty {
			w.Haste = 0
		}
	}
	w.Quiet++
	w.Haste = min(w.Haste+1, db.TooHasty)
	return w
}

// both is a win that covers two defences: as long as the longer, and as trusted as the weaker.
func both(a, b db.Win) db.Win {
	return db.Win{
		Plies: max(a.Plies, b.Plies), Quiet: max(a.Quiet, b.Quiet), Haste: max(a.Haste, b.Haste),
		Trust: min(a.Trust, b.Trust), Gate: db.MinimaxGate, Basis: a.Basis | b.Basis,
	}
}
