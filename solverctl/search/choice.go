package search

import (
	"math"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
)

const (
	// A rival must look this many times cheaper before the move in hand gives way, so that the loop does not dither.
	switchFactor = 2
	// The engine's move is kept until the prover finds it this many times dearer than its own favourite.
	engineCredit = 8
	// An imported study may choose thousands of moves. Once so many open positions hang on them, the rest wait.
	mostSteeredLeaves = 256
)

// keepOrChoose leaves the node expanded by the right move, if it is to be split at all. If not, it gives its status.
func (r *surveyor) keepOrChoose(l *facts.Ledger, n *node) (_ status, split bool) {
	decided := r.personsMove(l, n)
	n.waiting = decided != board.NoMove && n.parent != nil && !n.expanded && n.work.Effort == 0 && n.goal.steeredLeaves >= mostSteeredLeaves
	if n.waiting {
		return statusOpen, false
	}
	if n.whole && (decided == board.NoMove || n.triesOverride()) || decided == board.NoMove && !n.work.Split {
		n.chosenByPerson = false
		if n.expanded {
			r.collapse(l.Tx, n)
			n.work.Move, n.work.changed = board.NoMove, true
		}
		return statusOpen, false
	}
	move := decided
	if n.winnerToMove() && decided == board.NoMove {
		move = n.move
		if !n.expanded || n.reconsider || n.chosenByPerson {
			move = r.bestMove(l, n)
		}
		if move == board.NoMove && l.RaiseBound(&n.position, n.goal.winner) == db.Never {
			return statusRefuted, false
		} else if move == board.NoMove {
			return r.outOfMoves(l.Tx, n), false
		}
	}
	n.chosenByPerson, n.reconsider = decided != board.NoMove, false
	if !n.expanded || move != n.move {
		r.announceChoice(n, move)
		r.interrupt(func(s *search) bool { return s.node == n && n.chosenByPerson })
		r.expand(l, n, move)
	}
	return statusOpen, true
}

// outOfMoves is the status of a node whose every move has been set aside. That may be the fault of the moves above it.
// A root has none above it, so the prover gets it whole, and a win there is never lost to the loop's own choices.
func (r *surveyor) outOfMoves(tx *db.Tx, n *node) status {
	if n.parent != nil {
		return statusHopeless
	}
	r.collapse(tx, n)
	n.whole, n.chosenByPerson = true, false
	return statusOpen
}

// personsMove is the latest move that a person wants in the position and that has not failed, or NoMove.
func (r *surveyor) personsMove(l *facts.Ledger, n *node) board.Move {
	if n.triesOverride() {
		return n.goal.override.Move
	}
	for _, move := range slices.Backward(n.steer().Moves) {
		if n.canTry(l, move) {
			return move
		}
	}
	return board.NoMove
}

// bestMove is the move that looks cheapest to prove, or NoMove if none is left.
func (r *surveyor) bestMove(l *facts.Ledger, n *node) board.Move {
	keys := board.KeysOf(board.Successors(&n.position))
	l.Fetch(keys)
	l.FetchBounds(keys)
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

func (w *Work) cost(move board.Move) float64 {
	option := w.Option(move)
	if option.InGrace() {
		return 0
	}
	cost := float64(option.Estimate)
	if option.Estimate == 0 {
		cost = float64(review.Unrated)
	}
	if w.Guidance.Favours(move) {
		cost /= guideCredit
	} else if option.Advised {
		cost /= engineCredit
	}
	if move == w.Move {
		cost /= switchFactor
	}
	return cost
}

// giveUpMove backs out of the move in hand.
func (r *surveyor) giveUpMove(tx *db.Tx, n *node) {
	n.putAside(n.move)
	r.collapse(tx, n)
}

func (r *surveyor) announceChoice(n *node, move board.Move) {
	switch {
	case !n.hasChoice():
	case n.chosenByPerson:
		r.report.Log(job.Detail, n.line, "trying %s, as decided", n.position.NumberedSAN(move))
	case n.expanded:
		r.report.Log(job.Detail, n.line, "%s gives way to %s", n.position.NumberedSAN(n.move), n.position.NumberedSAN(move))
	case move != n.work.Move:
		r.report.Log(job.Detail, n.line, "trying %s", n.position.NumberedSAN(move))
	}
}
