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
	// split is what the prover may spend on a position before the loop chooses a move and opens its defences.
	split db.Nodes
	// request is the effort of a request's first step.
	request  db.Nodes
	patience db.Nodes
}

func paceFor(wanted enginepool.Nodes) pace {
	patience := db.Nodes(max(cmp.Or(wanted, DefaultPatience), 1<<10))
	return pace{firstSlice: patience >> 10, slice: patience >> 7, split: patience >> 3, request: patience >> 5, patience: patience}
}

const (
	// ownShare keeps one part in so many of a split position's effort for the prover to weigh all its moves again.
	ownShare = 8
	// deepestStep is the last step of a request that searches the position itself.
	deepestStep = 3
)

// allowance is the effort without progress that a position gets after so many doublings.
func (p pace) allowance(doublings int) db.Nodes { return p.patience << min(doublings, 24) }

// requestBudget is four times as much at each step, up to the first that searches the lines below.
func (p pace) requestBudget(step int) db.Nodes {
	return p.request << (2 * (min(step, deepestStep+1) - 1))
}
