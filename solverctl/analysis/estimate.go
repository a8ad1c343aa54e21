package analysis

import (
	"math"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
)

// An Estimate is the prover's opinion of an open position. It proves nothing. The zero value is no opinion.
type Estimate struct {
	// work is what seems left to prove each side's win: zero before it has been tried, or hopeless.
	work [2]proof.Nodes
}

// Estimates are those of the positions after some moves.
type Estimates map[board.Move]Estimate

// hopeless is the work left for a side whose search has run out of moves.
const hopeless = proof.Nodes(math.MaxUint64)

const (
	// clearLean is the lean from which a side is the favourite: the other's win looks 16 times the work.
	clearLean = 4
	// Beyond farWork the prover sees too little of either proof, so each doubling needs one more of lean.
	farWork = 1 << 33
	// overestimate is about how many times too high the prover's figures were, on random openings that it then proved.
	overestimate = 1 << 10
)

// Expected is the search that a figure of the prover's stands for if all goes well. A hard proof takes far more.
func Expected(figure proof.Nodes) proof.Nodes { return max(figure/overestimate, min(figure, 1)) }

// Known reports whether both sides have been tried.
func (e Estimate) Known() bool { return e.work[board.White] > 0 && e.work[board.Black] > 0 }

// Drawish reports whether both sides' searches have run out of moves.
func (e Estimate) Drawish() bool { return e.work == [2]proof.Nodes{hopeless, hopeless} }

// Work is the rough search left to prove a side's win. It is zero if that has not been tried, or seems not to exist.
func (e Estimate) Work(side board.Color) proof.Nodes {
	if e.work[side] == hopeless {
		return 0
	}
	return Expected(e.work[side])
}

// Favourite is the side whose win looks the easier to prove.
func (e Estimate) Favourite() (side board.Color, clearly bool) {
	if e.lean(board.White) < 0 {
		side = board.Black
	}
	return side, e.lean(side) >= clearLean+max(0, math.Log2(float64(e.work[side])/farWork))
}

// lean is in doublings of work, and above zero in the side's favour.
func (e Estimate) lean(side board.Color) float64 {
	if !e.Known() {
		return 0
	}
	return math.Log2(float64(e.work[side.Other()]) / float64(e.work[side]))
}

// workLeft is by the winner's most promising move, or by all defences together.
func workLeft(question enginepool.Question, answer enginepool.Answer) proof.Nodes {
	if answer.Verdict == enginepool.NoWin {
		return hopeless
	}
	least, sum := hopeless-1, proof.Nodes(0)
	for _, candidate := range answer.Candidates {
		if candidate.Verdict == enginepool.Open || candidate.Verdict == enginepool.Won {
			least, sum = min(least, candidate.Proof), sum+candidate.Proof
		}
	}
	if question.Position.Turn() == question.Winner {
		return max(1, least)
	}
	return max(1, sum)
}
