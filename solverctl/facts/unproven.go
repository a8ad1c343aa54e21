package facts

import (
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
)

// AddUnproven stores a claim or an assumption, unless the facts already confirm or disprove it.
func (l *Ledger) AddUnproven(key board.Key, win proof.Win, source string) {
	l.addWin(key, win)
	if slices.Contains(l.WinsOf(key), win) {
		l.Tx.Facts().PutSource(key, win.Trust, source)
		l.leastTrust = proof.Assumed
	}
}

// forgetSources removes the source of an unproven win that a position had and no longer has.
func (l *Ledger) forgetSources(key board.Key, old Wins) {
	for _, was := range old {
		stays := func(w proof.Win) bool { return IsUnprovenLeaf(w) && w.Trust == was.Trust }
		if IsUnprovenLeaf(was) && !slices.ContainsFunc(l.cache[key], stays) {
			l.Tx.Facts().DeleteSource(key, was.Trust)
		}
	}
}

// Withdraw drops unproven wins of a position, and reopens or corrects everything above them.
//
// It first takes away all that may rest on them, and then builds up again what still holds. Correcting in place would
// let two positions that reach each other keep each other's claim alive.
func (l *Ledger) Withdraw(key board.Key, wrong func(proof.Win) bool) {
	drop := func(key board.Key, wrong func(proof.Win) bool) bool {
		stored := l.WinsOf(key)
		kept := stored.without(func(w proof.Win) bool { return w.Trust != proof.Proven && wrong(w) })
		l.setWins(key, kept)
		return len(kept) < len(stored)
	}
	if !drop(key, wrong) {
		return
	}
	l.Tx.Facts().PutEdges(l.newEdges)
	var touched []db.Edge
	for weakened := []board.Key{key}; len(weakened) > 0; {
		edges := l.Tx.Facts().EdgesTo(weakened...)
		touched, weakened = append(touched, edges...), nil
		for _, edge := range edges {
			if drop(edge.Parent, func(w proof.Win) bool { return w.Move == edge.Move && !IsUnprovenLeaf(w) }) {
				weakened = append(weakened, edge.Parent)
			}
		}
	}
	l.revalueParents(touched)
	l.BackUp()
}

// isDisproved reports whether the bounds rule a win out at the highest clock that it claims.
func (l *Ledger) isDisproved(key board.Key, win proof.Win) bool {
	fresh := key.Position()
	position := fresh.WithClock(board.ClockLimit - win.DTZ)
	if win.Move == board.NoMove {
		return win.Plies < l.BoundAt(&fresh, fresh.Turn())
	}
	next := position.After(win.Move)
	return win.Plies < l.BoundAt(&position, position.Turn()) || win.Plies <= l.BoundAt(&next, position.Turn())
}

// WithdrawDisproved drops the unproven wins of a position that the bounds rule out.
func (l *Ledger) WithdrawDisproved(key board.Key) {
	if l.HasUnproven() {
		l.Withdraw(key, func(w proof.Win) bool { return l.isDisproved(key, w) })
	}
}

// IsSkip reports whether a win is the length that a skip assumes, which alone has no move.
func IsSkip(w proof.Win) bool { return w.Move == board.NoMove }

// Assume takes a length on someone's word, and reports whether that is news. The source kept is that of the shortest.
func (l *Ledger) Assume(position *board.Position, move board.Move, plies board.Plies, source string) bool {
	key, win := position.Key(), proof.Win{Move: move, Plies: plies, DTZ: 1, Trust: proof.Assumed}
	if move != board.NoMove && !position.IsZeroing(move) {
		// The word vouches for no clock, but at the last one the move itself would draw.
		win.DTZ = min(2, plies)
	}
	win.ShortestDTZ = win.DTZ
	stored := l.WinsOf(key)
	switch {
	case slices.ContainsFunc(stored, func(w proof.Win) bool { return IsUnprovenLeaf(w) && w.Move == move && w.Plies == plies }):
		return false
	case slices.ContainsFunc(stored, func(w proof.Win) bool { return IsUnprovenLeaf(w) && w.Trust == proof.Assumed && w.Plies <= plies }):
		l.addWin(key, win)
	default:
		l.AddUnproven(key, win, source)
	}
	return slices.Contains(l.WinsOf(key), win)
}
