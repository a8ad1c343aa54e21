package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// Mending a long win keeps to its upper moves, however poor: its next two plies always look cheaper than a new proof.
// Yet a search within a far lower length costs about what a first proof does, since the limit keeps it out of long endings.
// A leap is such a search. It takes the proven wins that are short enough, and owes the others nothing.

// leapLength is the aim of a leap from a win of so many plies, no lower than is enough, or zero if there is too little to gain.
// It saves a third to a half of the plies beyond those that losing the pieces takes. The aims are few, so that one outlasts
// small gains and restarts.
func leapLength(root *board.Position, winner board.Color, plies, enough board.Plies) board.Plies {
	const keptShare, leastSpare = 0.7, 8
	needed := plies % 2
	if root.Variant() == board.Antichess {
		needed += 2 * board.Plies(root.Side(winner).Count())
	}
	spare := board.Plies(keptShare * float64(plies-needed))
	if spare < leastSpare {
		return 0
	}
	// Two leading bits give 8, 12, 16, 24, 32 and so on.
	dropped := bits.Len(uint(spare)) - 2
	return max(needed+spare>>dropped<<dropped, enough-(enough+plies)%2)
}

// aimLeap gives a leap that is due half of mending's weight, or three quarters while mending has gained nothing for a patience.
func (s *shortening) aimLeap(root *board.Position, patience proof.Nodes) {
	s.leaping.aim(leapLength(root, s.target.Winner, s.standing.Plies, s.enough))
	if !s.isLeapDue() {
		return
	}
	share := 0.5
	if s.lowering.spent-s.strideFrom > patience {
		share = 0.75
	}
	s.lowering.weight, s.leaping.weight = (1-share)*s.lowering.weight, share*s.lowering.weight
}

// isLeapDue says no to polishing, which cannot afford a new proof, and where a guide shows that one is dearer than all mending so far.
func (s *shortening) isLeapDue() bool {
	aim := s.leaping.within
	possible := aim >= max(s.standing.AtLeast, 1) && s.leaping.status.isOpen() && s.lowering.status.isOpen()
	return possible && aim < s.lowering.within && s.budget == 0 && s.lowering.effort >= s.guidedCost
}

// longestFirst puts the defences without a win first, and then the one that holds the length up. Mending has yet to
// be tried on the others, and is the cheaper way while it lasts.
func (d *descent) longestFirst(defences []*step) {
	lengths := make(map[*step]board.Plies, len(defences))
	for _, defence := range defences {
		lengths[defence] = math.MaxInt16
		if win, won := d.WinAt(&defence.position, defence.goal.winner, proof.Proven); won {
			_, lengths[defence] = d.playedWin(defence, win)
		}
	}
	slices.SortStableFunc(defences, func(a, b *step) int { return cmp.Compare(lengths[b], lengths[a]) })
}
