package solverctl

import (
	"cmp"

	"lastpiece/db"
	"lastpiece/enginepool"
)

// DefaultPatience is the effort without progress after which a position goes to review: about a minute of one core.
const DefaultPatience enginepool.Nodes = 1 << 26

// A pace holds the loop's budgets, all in nodes, so that a run does the same on a slow machine as on a fast one.
type pace struct {
	// firstSlice is a position's first search. Later ones double, up to slice a thread: short enough that threads are
	// soon shared out afresh, and long enough that the bookkeeping between them does not count.
	firstSlice, slice db.Nodes
	// glance is a search that only asks whether a search from above has finished the position.
	glance db.Nodes
	// gate is each of the short searches that try to refute an engine's mate before it is claimed.
	gate db.Nodes
	// split is what the prover may spend on a position before the loop chooses a move and opens its defences.
	split db.Nodes
	// request is the effort of a request's first step.
	request  db.Nodes
	patience db.Nodes
	// part is how many positions of a proof are checked and stored at once. Each takes about a kilobyte meanwhile.
	part int
}

func paceFor(wanted enginepool.Nodes) pace {
	patience := db.Nodes(max(cmp.Or(wanted, DefaultPatience), 1<<10))
	return pace{
		glance: max(patience>>14, leastSearch), gate: patience >> 10, firstSlice: patience >> 10, slice: patience >> 7,
		split: patience >> 3, request: patience >> 5, patience: patience, part: int(min(max(patience>>11, 16), 1<<16)),
	}
}

// The share of a split position's effort that stays with the position itself, where the prover weighs all its moves.
const (
	// The prover changes its mind far more nimbly than the loop can. While the move is its own, the defences get little:
	// splitting then serves to save finished proofs, and to show a person where the work is.
	proverLeads = 7.0 / 8
	engineLeads = 1.0 / 2
	// At the upper level, and above a person's decision or a guide's move, the work must be done below.
	loopLeads = 1.0 / 8
)

// deepestStep is the last step of a request that searches the position itself.
const deepestStep = 3

// leastSearch is about what the prover spends before it first looks at its budget.
const leastSearch = 256

// allowance is the effort without progress that a position gets after so many doublings.
func (p pace) allowance(doublings int) db.Nodes { return p.patience << min(doublings, 24) }

// requestBudget is four times as much at each step, up to the first that searches the lines below.
func (p pace) requestBudget(step int) db.Nodes {
	return p.request << (2 * (min(step, deepestStep+1) - 1))
}
