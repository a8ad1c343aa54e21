package job

import (
	"cmp"

	"lastpiece/board/proof"
)

// DefaultPatience is the effort without progress after which a position goes to review: about a minute of one core.
const DefaultPatience proof.Nodes = 1 << 26

// Budgets are the search's, all in nodes, so that a run does the same on a slow machine as on a fast one.
type Budgets struct {
	// FirstSlice is a position's first search. Later ones double, up to Slice a thread: short enough that threads are
	// soon shared out afresh, and long enough that the bookkeeping between them does not count.
	FirstSlice, Slice proof.Nodes
	// Least is the first search for a shorter win: most are found at once, and the bookkeeping around it must not count.
	Least proof.Nodes
	// Gate is each of the short searches that try to refute an engine's mate before it is claimed. Zero makes none.
	Gate proof.Nodes
	// Split is what the prover may spend on a position before the search above it takes over its moves.
	Split proof.Nodes
	// request is the effort of a request's first step.
	request  proof.Nodes
	Patience proof.Nodes
	// Part is how many positions of a proof are checked and stored at once. Each takes about a kilobyte meanwhile.
	Part int
}

// BudgetsFor makes each budget a fraction of the patience. Zero is DefaultPatience.
func BudgetsFor(wanted proof.Nodes) Budgets {
	patience := max(cmp.Or(wanted, DefaultPatience), 1<<10)
	return Budgets{
		Least: max(patience>>13, leastSearch), Gate: patience >> 10, FirstSlice: patience >> 10, Slice: patience >> 7,
		Split: patience >> 3, request: patience >> 5, Patience: patience, Part: int(min(max(patience>>11, 16), 1<<16)),
	}
}

// DeepestStep is the last step of a request that searches the position itself.
const DeepestStep = 3

// leastSearch is about what the prover spends before it first looks at its budget.
const leastSearch = 256

// Allowance is the effort without progress that a position gets after so many doublings.
func (p Budgets) Allowance(doublings int) proof.Nodes { return p.Patience << min(doublings, 24) }

// RequestBudget is four times as much at each step, up to the first that searches the lines below.
func (p Budgets) RequestBudget(step int) proof.Nodes {
	return p.request << (2 * (min(step, DeepestStep+1) - 1))
}
