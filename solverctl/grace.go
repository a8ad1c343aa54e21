package solverctl

import "lastpiece/db"

// graceStep is the effort that each open position below an imported move gets before the search may leave that move.
// So the position nearest a flaw is searched first, and the repair goes back one move at a time.
const graceStep = db.Nodes(DefaultPatience >> 5)

// inGrace reports whether the node's move is still to be kept without a look at the others.
func (n *node) inGrace() bool {
	if !n.expanded || n.searchesItself() {
		return false
	}
	for _, option := range n.work.Options {
		if option.Move == n.move {
			return option.InGrace()
		}
	}
	return false
}
