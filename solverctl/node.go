package solverctl

import (
	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
)

// A node is a position in the tree of open work. The winner is to move, except perhaps at a goal's root.
// The tree holds nothing that cannot be built again from the store.
type node struct {
	goal     *goal
	parent   *node
	line     board.Line
	position board.Position
	// work is nil until the node has been found open.
	work   *work
	status status

	// twin is the node that does the work, if another line reached the same position and clock first.
	twin *node
	// whole marks a root that is left to the prover, because none of its moves led anywhere when split.
	whole bool

	// Once expanded, defences are those after move that are not closed yet. At the defender's turn move is NoMove.
	expanded bool
	move     board.Move
	defences []*node
	// chosenByPerson says that move was approved or overridden; reconsider, that there is news to choose again by.
	chosenByPerson, reconsider bool
	// steeredBelow says that a person has chosen a move or skipped a branch further down.
	steeredBelow bool
	// setAside holds the moves that lead nowhere on this line, though they are not refuted.
	setAside map[board.Move]bool

	// share is the part of the goal's open work that waits on the node.
	share float64
	// inherited guesses how much of the searches from above went into the node, and glanced is that guess as of the
	// node's last search.
	inherited, glanced db.Nodes
	// parked says that it has eaten its allowance, and waits for a person or for all else to be done.
	parked bool
	// waiting says that a person's move is not opened yet, for want of room.
	waiting bool
	// needsProof says that the claims below it add up to a length that is disproved.
	needsProof bool
	// claim is an engine's mate that the run has yet to test.
	claim       db.Win
	claimTested bool
	// deadEnds counts the searches that ran out of lines without a verdict.
	deadEnds int
	// consultation is the last question put to the engine, and candidates the prover's last word on the moves.
	consultation consultation
	candidates   []enginepool.Candidate
	// followsGuide says that the guide may have more to give here. hardestFirst are its defences to its move.
	followsGuide bool
	hardestFirst []board.Move
	// doubts are grounds for review that the next survey enters.
	doubts []doubt
}

// A status is what the last survey made of a node.
type status uint8

const (
	statusOpen status = iota
	statusClosed
	statusRefuted
	// statusSkipped is a node with nothing left below it but branches that a person has skipped.
	statusSkipped
	// statusHopeless is a node where the search has run out of lines, which is no refutation.
	statusHopeless
	// statusAbandoned is a node that is no longer in the tree.
	statusAbandoned
)

type doubt struct {
	reason Reason
	text   string
}

func newNode(g *goal, parent *node, line board.Line) *node {
	return &node{goal: g, parent: parent, line: line, position: line.End(), share: 1}
}

func (n *node) winnerToMove() bool { return n.position.Turn() == n.goal.winner }

func (n *node) hasChoice() bool { return n.winnerToMove() && n.position.CountMoves() > 1 }

func (n *node) steer() steer { return n.goal.steering[n.position.Key()] }

// triesOverride reports whether the node's one task is to settle a person's move, whatever else wins there.
func (n *node) triesOverride() bool { return n.parent == nil && n.goal.override.ID != "" }

// defended is the line to the defender's turn: after move, or the node's own if move is NoMove.
func (n *node) defended(move board.Move) board.Line {
	if move == board.NoMove {
		return n.line
	}
	return n.line.Then(move)
}

// repeats reports whether the node's position has already occurred above it.
func (n *node) repeats() bool {
	key := n.position.Key()
	for above := n.parent; above != nil; above = above.parent {
		if above.position.Key() == key {
			return true
		}
	}
	return false
}

// charge books effort on the node and on every node and move above it.
func (n *node) charge(effort db.Nodes) {
	n.goal.spent += effort
	for ; n != nil; n = n.parent {
		n.work.Effort += effort
		n.work.changed = true
		if above := n.parent; above != nil && above.winnerToMove() {
			above.work.option(n.line.Moves[len(above.line.Moves)]).Effort += effort
		}
	}
}

// walk calls visit for the node and every node below it.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, defence := range n.defences {
		defence.walk(visit)
	}
}
