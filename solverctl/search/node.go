package search

import (
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
)

// A node is a position in the tree of open work. The winner is to move, except perhaps at a goal's root.
// The tree holds nothing that cannot be built again from the store.
type node struct {
	goal     *goal
	parent   *node
	line     board.Line
	position board.Position
	// work is nil until the node has been found open.
	work   *Work
	status status

	// transposition is the node that does the work, if another line reached the same position and clock first.
	transposition *node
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
	// inherited estimates how much of the searches from above went into the node, and probed is that estimate as of the
	// node's last search.
	inherited, probed proof.Nodes
	// parked says that it has eaten its allowance, and waits for a person or for all else to be done.
	parked bool
	// waiting says that a person's move is not opened yet, for want of room.
	waiting bool
	// needsProof says that the claims below it add up to a length that is disproved.
	needsProof bool
	// claim is an engine's mate that the run has yet to test.
	claim       proof.Win
	claimTested bool
	// deadEnds counts the searches that ran out of lines without a verdict.
	deadEnds int
	// consultation is the last question put to the engine, and candidates the prover's last word on the moves.
	consultation consultation
	candidates   []enginepool.Candidate
	// followsGuide says that the guide may have more to give here. hardestFirst are its defences to its move.
	followsGuide bool
	hardestFirst []board.Move
	// reviewReasons are grounds for review that the next survey enters.
	reviewReasons []reviewReason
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

type reviewReason struct {
	reason record.Reason
	text   string
}

func newNode(g *goal, parent *node, line board.Line) *node {
	return &node{goal: g, parent: parent, line: line, position: line.End(), share: 1}
}

func (n *node) winnerToMove() bool { return n.position.Turn() == n.goal.winner }

func (n *node) hasChoice() bool { return n.winnerToMove() && n.position.CountMoves() > 1 }

func (n *node) steer() review.Steer { return n.goal.steering[n.position.Key()] }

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
func (n *node) charge(effort proof.Nodes) {
	n.goal.spent += effort
	for ; n != nil; n = n.parent {
		n.work.Effort += effort
		n.work.changed = true
		if above := n.parent; above != nil && above.winnerToMove() {
			above.work.Option(n.line.Moves[len(above.line.Moves)]).Effort += effort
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

// GraceStep is the effort that each open position below an imported move gets before the search may leave that move.
// So the position nearest a flaw is searched first, and the repair goes back one move at a time.
const GraceStep = job.DefaultPatience >> 5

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

func (n *node) canTry(l *facts.Ledger, move board.Move) bool {
	if n.setAside[move] || !n.position.IsLegal(move) {
		return false
	}
	next := n.position.After(move)
	return l.BoundAt(&next, n.goal.winner) != db.Never
}

// rate takes in the prover's estimates of the winner's moves.
func (n *node) rate(candidates []enginepool.Candidate) {
	n.candidates, n.reconsider = candidates, true
	for _, candidate := range candidates {
		option := n.work.Option(candidate.Move)
		switch candidate.Verdict {
		case enginepool.Open, enginepool.Won:
			option.Estimate = max(candidate.Proof, 1)
		default:
			option.Estimate = 0
		}
	}
}

func (n *node) putAside(move board.Move) {
	if n.setAside == nil {
		n.setAside = map[board.Move]bool{}
	}
	n.setAside[move] = true
}

func (n *node) mayChoose() bool { return n.hasChoice() && !n.chosenByPerson }

// shareOut divides what waits on a node among its open defences, and half of what has been spent on it: the rest is
// taken to have gone into its other moves.
func (n *node) shareOut() {
	var open []*node
	for _, defence := range n.defences {
		if defence.status == statusOpen {
			open = append(open, defence)
		}
	}
	for _, defence := range open {
		defence.share = n.share / float64(len(open))
		defence.inherited = (n.inherited + n.work.Own) / proof.Nodes(2*len(open))
	}
}
