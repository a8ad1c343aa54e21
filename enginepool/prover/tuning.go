package prover

import (
	"lastpiece/board"
	"lastpiece/board/proof"
)

// The constants of the search. They were tuned by node counts, on generated positions and those that training held out.
const (
	// A move is searched until it looks this many times dearer than its best rival. Switching sooner keeps the search
	// closer to best-first, and costs more returns to the same position.
	attackSlack  effort = 1.17
	defenceSlack effort = 2.3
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

	// nearRoot is the last ply at which no position is fresh, and the proven facts are asked even about a small one.
	nearRoot = 4

	// refreshWork is the work from which a resumed position's moves are looked up again, for what transpositions did.
	refreshWork = 200

	// mendEffort is the first estimate of a move whose known win is too long.
	mendEffort effort = 4
	// Polishing may take polishShare of the first proof's nodes, and polishTryShare for one try. It first aims polishStep
	// of the length lower.
	polishShare, polishTryShare = 0.5, 0.12
	polishStep                  = 0.15
	// Most wins need usualSpare plies beyond what losing the pieces takes. A try gets polishPlyShare for each ply over that.
	usualSpare     board.Plies = 8
	polishPlyShare             = 1.0 / 300
)

// The weights of outlooks, in bits. A position adds so much for each bit of its number of moves and of its first proof number,
// and a move that is won adds so much, and so much for each bit of its work.
const (
	attackBase, attackChoice, attackCost    outlook = -1.7, 0.95, 0.25
	defenceBase, defenceChoice, defenceCost outlook = 5.7, 0.45, 0.5
	attackWon, attackWonWork, defenceWon    outlook = 6, 0.8, 4
	// searchedAnew is what a position adds to a bounded search when it was searched before, with nearly as many plies left.
	// That marks an ending in which the pieces shuffle: it looks cheap, yet must be searched again for each length.
	// Polishing does without, since it can afford only to mend the endings that it has.
	searchedAnew outlook = -8
	// nearLengths is the most that those plies may differ. Further off, the earlier search had another aim, and the mark
	// would fall on the very moves that it liked best.
	nearLengths board.Plies = 16

	// attackOutlook and defenceOutlook turn a move's lead over its rivals into a penalty.
	attackOutlook, defenceOutlook outlook = 0.57, 2.7
	// priorFading is the share of the net's penalty that searching takes off a move of the winner, and attackCommitment
	// what each doubling of its work does.
	priorFading, attackCommitment outlook = 0.37, 0.02
	// outlookWork is the nodes at which an outlook counts half. Below leastOutlookWork a position does not look at them.
	outlookWork      effort      = 500
	leastOutlookWork proof.Nodes = 48
)
