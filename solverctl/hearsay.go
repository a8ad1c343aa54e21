package solverctl

import (
	"slices"

	"lastpiece/board"
	"lastpiece/db"
)

// addHearsay stores a claim or an assumption, unless the facts already confirm or disprove it.
func (l *ledger) addHearsay(key board.Key, win db.Win, source string) {
	if l.addWin(key, win); slices.Contains(l.winsOf(key), win) {
		l.tx.PutSource(key, win.Trust, source)
		l.leastTrust = db.Assumed
	}
}

// forgetSources removes the source of hearsay that a position had and no longer has.
func (l *ledger) forgetSources(key board.Key, old wins) {
	for _, was := range old {
		stays := func(w db.Win) bool { return isHearsay(w) && w.Trust == was.Trust }
		if isHearsay(was) && !slices.ContainsFunc(l.wins[key], stays) {
			l.tx.DeleteSource(key, was.Trust)
		}
	}
}

// withdraw drops unproven wins of a position, and reopens or corrects everything above them.
//
// It first takes away all that may rest on them, and then builds up again what still holds. Correcting in place would
// let two positions that reach each other keep each other's claim alive.
func (l *ledger) withdraw(key board.Key, wrong func(db.Win) bool) {
	drop := func(key board.Key, wrong func(db.Win) bool) bool {
		stored := l.winsOf(key)
		kept := stored.without(func(w db.Win) bool { return w.Trust != db.Proven && wrong(w) })
		l.setWins(key, kept)
		return len(kept) < len(stored)
	}
	if !drop(key, wrong) {
		return
	}
	l.tx.PutEdges(l.newEdges)
	var touched []db.Edge
	for weakened := []board.Key{key}; len(weakened) > 0; {
		edges := l.tx.EdgesTo(weakened...)
		touched, weakened = append(touched, edges...), nil
		for _, edge := range edges {
			if drop(edge.Parent, func(w db.Win) bool { return w.Move == edge.Move && !isHearsay(w) }) {
				weakened = append(weakened, edge.Parent)
			}
		}
	}
	l.revalueParents(touched)
	l.backUp()
}

// isDisproved reports whether the bounds rule a win out at the highest clock that it claims.
func (l *ledger) isDisproved(key board.Key, win db.Win) bool {
	fresh := key.Position()
	position := fresh.WithClock(board.ClockLimit - win.Quiet)
	if win.Move == board.NoMove {
		return win.Plies < l.boundAt(&fresh, fresh.Turn())
	}
	next := position.After(win.Move)
	return win.Plies < l.boundAt(&position, position.Turn()) || win.Plies <= l.boundAt(&next, position.Turn())
}

// withdrawDisproved drops the unproven wins of a position that the bounds rule out.
func (l *ledger) withdrawDisproved(key board.Key) {
	if l.hasHearsay() {
		l.withdraw(key, func(w db.Win) bool { return l.isDisproved(key, w) })
	}
}

// sourceOf says on whose word the longest unproven line below a position ends, or is empty.
func (s *scope) sourceOf(position board.Position, state State) string {
	trust := db.Assumed
	if state == Claimed {
		trust = db.Claimed
	}
	// The clock runs along the line, so it ends.
	for {
		win, found := s.unprovenWin(&position, trust, 0)
		switch {
		case !found:
			return ""
		case isHearsay(win):
			return s.tx.Source(position.Key(), win.Trust)
		case position.Turn() == s.winner:
			position.Play(win.Move)
			continue
		}
		var longest board.Plies
		for _, defended := range successors(&position) {
			if below, unproven := s.unprovenWin(&defended, trust, 0); unproven && below.Plies > longest {
				position, longest = defended, below.Plies
			}
		}
	}
}
