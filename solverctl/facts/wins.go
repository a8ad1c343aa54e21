package facts

import (
	"cmp"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// Wins are those of one position, the shortest first. Each is better than every other in some way.
// The methods never change a list, so lists can be shared.
type Wins []proof.Win

// Best is the shortest win that is safe at the clock and has at least the given trust.
func (ws Wins) Best(trust proof.Trust, clock board.Plies) (proof.Win, bool) {
	for _, w := range ws {
		if w.Trust >= trust && w.SafeAt(clock) {
			return w, true
		}
	}
	return proof.Win{}, false
}

// with adds a win unless one makes it needless, and drops those that it makes needless.
// The moves and lengths that remain do not depend on the order in which wins are added.
func (ws Wins) with(added proof.Win) Wins {
	if slices.ContainsFunc(ws, func(w proof.Win) bool { return supersedes(w, added) }) {
		return ws
	}
	kept := append(ws.without(func(w proof.Win) bool { return supersedes(added, w) }), added)
	slices.SortFunc(kept, CompareWins)
	return kept
}

func (ws Wins) without(drop func(proof.Win) bool) Wins {
	return slices.DeleteFunc(slices.Clone(ws), drop)
}

func (ws Wins) proven() Wins {
	return ws.without(func(w proof.Win) bool { return w.Trust != proof.Proven })
}

// edited is the list with edit applied to each proven win of one move.
func (ws Wins) edited(move board.Move, edit func(*proof.Win)) Wins {
	ws = slices.Clone(ws)
	for i := range ws {
		if ws[i].Move == move && ws[i].Trust == proof.Proven {
			edit(&ws[i])
		}
	}
	return ws
}

// CompareWins is the order of a position's wins.
func CompareWins(a, b proof.Win) int {
	return cmp.Or(cmp.Compare(a.Plies, b.Plies), cmp.Compare(b.Trust, a.Trust), cmp.Compare(a.DTZ, b.DTZ), cmp.Compare(a.Move, b.Move))
}

func supersedes(a, b proof.Win) bool {
	switch {
	case a.Plies > b.Plies || a.Trust < b.Trust:
		return false
	case a.Trust == proof.Proven && b.Trust != proof.Proven:
		return true
	case IsUnprovenLeaf(b):
		// What is not proven may be withdrawn, and someone's word could not then be worked out again.
		return a == b
	}
	return a.DTZ <= b.DTZ && CompareWins(a, b) <= 0
}

// IsUnprovenLeaf reports whether a win is itself someone's word, and not worked out from the positions below it.
func IsUnprovenLeaf(w proof.Win) bool { return w.Trust != proof.Proven && w.Gate != proof.MinimaxGate }

// PlaysShortest reports whether the position's clock is known to let every position below a win play its shortest one.
func PlaysShortest(position *board.Position, w proof.Win) bool {
	return position.Clock()+w.ShortestDTZ <= board.ClockLimit
}

// OnePlyEarlier is a win as seen one move earlier, given the clock that the move led to.
func OnePlyEarlier(w proof.Win, clock board.Plies) proof.Win {
	w.Plies++
	if clock == 0 {
		w.DTZ = 0
		if w.ShortestDTZ < proof.UnsafeDTZ {
			w.ShortestDTZ = 0
		}
	}
	w.DTZ++
	w.ShortestDTZ = min(w.ShortestDTZ+1, proof.UnsafeDTZ)
	return w
}

// Worst is a win that covers two defences: as long as the longer, and as trusted as the weaker.
func Worst(a, b proof.Win) proof.Win {
	return proof.Win{
		Plies: max(a.Plies, b.Plies), DTZ: max(a.DTZ, b.DTZ), ShortestDTZ: max(a.ShortestDTZ, b.ShortestDTZ),
		Trust: min(a.Trust, b.Trust), Gate: proof.MinimaxGate, Basis: a.Basis | b.Basis,
	}
}
