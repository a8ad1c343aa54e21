package solverctl

import (
	"math"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
)

const (
	// A rival must look this many times cheaper before the move in hand gives way, so that the loop does not dither.
	loyalty = 2
	// The engine's move is kept until the prover finds it this many times dearer than its own favourite.
	engineCredit = 8
	// An imported study may choose thousands of moves. Once so many open positions hang on them, the rest wait.
	mostSteeredLeaves = 256
)

// keepOrChoose leaves the node expanded by the right move, if it is to be split at all. If not, it gives its status.
func (r *run) keepOrChoose(l *ledger, n *node) (_ status, split bool) {
	wished := r.personsMove(l, n)
	n.waiting = wished != board.NoMove && n.parent != nil && !n.expanded && n.work.Effort == 0 && n.goal.steeredLeaves >= mostSteeredLeaves
	if n.waiting {
		return statusOpen, false
	}
	if n.whole && (wished == board.NoMove || n.triesOverride()) || wished == board.NoMove && !n.work.Split {
		n.chosenByPerson = false
		if n.expanded {
			r.collapse(l.tx, n)
			n.work.Move, n.work.changed = board.NoMove, true
		}
		return statusOpen, false
	}
	move := wished
	if n.winnerToMove() && wished == board.NoMove {
		if move = n.move; !n.expanded || n.reconsider || n.chosenByPerson {
			move = r.bestMove(l, n)
		}
		if move == board.NoMove && l.raiseBound(&n.position, n.goal.winner) == db.Never {
			return statusRefuted, false
		} else if move == board.NoMove {
			return r.outOfMoves(l.tx, n), false
		}
	}
	n.chosenByPerson, n.reconsider = wished != board.NoMove, false
	if !n.expanded || move != n.move {
		r.announceChoice(n, move)
		r.interrupt(func(s *search) bool { return s.node == n && n.chosenByPerson })
		r.expand(l, n, move)
	}
	return statusOpen, true
}

// outOfMoves is the status of a node whose every move has been set aside. That may be the fault of the moves above it.
// A root has none above it, so the prover gets it whole, and a win there is never lost to the loop's own choices.
func (r *run) outOfMoves(tx *db.Tx, n *node) status {
	if n.parent != nil {
		return statusHopeless
	}
	r.collapse(tx, n)
	n.whole, n.chosenByPerson = true, false
	return statusOpen
}

// personsMove is the latest move that a person wants in the position and that has not failed, or NoMove.
func (r *run) personsMove(l *ledger, n *node) board.Move {
	if n.triesOverride() {
		return n.goal.override.Move
	}
	for _, move := range slices.Backward(n.steer().moves) {
		if n.canTry(l, move) {
			return move
		}
	}
	return board.NoMove
}

func (n *node) canTry(l *ledger, move board.Move) bool {
	if n.setAside[move] || !n.position.IsLegal(move) {
		return false
	}
	next := n.position.After(move)
	return l.boundAt(&next, n.goal.winner) != db.Never
}

// bestMove is the move that looks cheapest to prove, or NoMove if none is left.
func (r *run) bestMove(l *ledger, n *node) board.Move {
	keys := keysOf(successors(&n.position))
	l.fetch(keys)
	l.fetchBounds(keys)
	best, lowest := board.NoMove, math.Inf(1)
	for _, move := range n.position.Moves() {
		if !n.canTry(l, move) {
			n.putAside(move)
		} else if cost := n.work.cost(move); cost < lowest {
			best, lowest = move, cost
		}
	}
	return best
}

// unrated is the estimate of a move that the prover has said nothing of, or has run out of lines for.
const unrated = 1 << 60

func (w *work) cost(move board.Move) float64 {
	option := w.option(move)
	if option.InGrace() {
		return 0
	}
	cost := float64(option.Estimate)
	if option.Estimate == 0 {
		cost = float64(unrated)
	}
	if w.Guidance.Favours(move) {
		cost /= guideCredit
	} else if option.Advised {
		cost /= engineCredit
	}
	if move == w.Move {
		cost /= loyalty
	}
	return cost
}

// rate takes in the prover's estimates of the winner's moves.
func (n *node) rate(candidates []enginepool.Candidate) {
	n.candidates, n.reconsider = candidates, true
	for _, candidate := range candidates {
		option := n.work.option(candidate.Move)
		switch candidate.Verdict {
		case enginepool.Open, enginepool.Won:
			option.Estimate = db.Nodes(max(candidate.Proof, 1))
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

// giveUpMove backs out of the move in hand.
func (r *run) giveUpMove(tx *db.Tx, n *node) {
	n.putAside(n.move)
	r.collapse(tx, n)
}

func (r *run) announceChoice(n *node, move board.Move) {
	switch {
	case !n.hasChoice():
	case n.chosenByPerson:
		r.report.log(Detail, n.line, "trying %s, as decided", n.position.NumberedSAN(move))
	case n.expanded:
		r.report.log(Detail, n.line, "%s gives way to %s", n.position.NumberedSAN(n.move), n.position.NumberedSAN(move))
	case move != n.work.Move:
		r.report.log(Detail, n.line, "trying %s", n.position.NumberedSAN(move))
	}
}
