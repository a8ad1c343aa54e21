package prover

import "lastpiece/board/proof"

// The constants of the search. They were tuned by node counts on generated positions.
const (
	// A move is searched until it looks this many times dearer than its best rival. Switching sooner keeps the search
	// closer to best-first, and costs more returns to the same position.
	attackSlack  effort = 1.15
	defenceSlack effort = 2
	// exhaustiveSlack replaces attackSlack where most likely every move of the winner has to be refuted anyway.
	exhaustiveSlack effort = 2.5
	// attackStep keeps the cheapest moves from taking turns after every node.
	attackStep effort = 0.4

	// sharedNodes is the size from which workers tell each other about a position. Below it that costs more than it saves.
	sharedNodes proof.Nodes = 500
	// Each worker on a move makes it look dearer to the next by this share.
	attackVirtualLoss  effort = 0.08
	defenceVirtualLoss effort = 10
	// attackWorkers is how many workers share the winner's best move before it looks dearer, where a win is expected.
	attackWorkers effort = 3

	// refreshWork is the work from which a resumed position's moves are looked up again, for what transpositions did.
	refreshWork = 200

	// mendEffort is the first estimate of a move whose known win is too long.
	mendEffort effort = 4
	// Polishing may take polishShare of the first proof's nodes, and polishTryShare for one try. It first aims polishStep
	// of the length lower.
	polishShare, polishTryShare = 0.3, 0.04
	polishStep                  = 0.15
)
