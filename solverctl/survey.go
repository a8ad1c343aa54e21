package solverctl

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
)

// survey brings the tree in line with the facts and the decisions, and saves the work, all in one transaction.
func (r *run) survey(ctx context.Context) error {
	return r.write(lasting(ctx), func(l *ledger) error {
		now := readCounters(l.tx)
		if now.steered != r.seen.steered {
			r.renewGoals(l)
		}
		r.seen = now
		r.admitOverrides(l)
		keys := r.positions()
		l.fetch(keys)
		l.fetchBounds(keys)

		for _, g := range r.goals {
			r.visitGoal(l, g)
		}
		r.finishRequests(l.tx)
		r.updateReviews(l.tx)
		r.saveWork(l.tx)
		r.saveReplyTimes(l.tx)
		if r.target != nil {
			position := r.target.Line.End()
			r.result = l.scopeIn(r.solution, r.target.Winner).result(&position)
		}
		return nil
	})
}

// visitGoal goes round again if a node has left its work to a twin that was then abandoned.
func (r *run) visitGoal(l *ledger, g *goal) {
	for orphans := true; orphans; {
		g.reached, g.steeredLeaves, orphans = map[clockedKey]*node{}, 0, false
		r.visit(l, g.root, r.level.trust())
		g.root.walk(func(n *node) { orphans = orphans || n.twin != nil && n.twin.status == statusAbandoned })
	}
}

// visit finds a node's status, and that of all below it. trust is the least that closes it.
func (r *run) visit(l *ledger, n *node, trust db.Trust) {
	was, key := n.status, clockedKey{n.position.Key(), n.position.Clock()}
	if n.status, n.twin = r.judge(l, n, trust), nil; n.status == statusOpen {
		r.enter(l, n)
		if first := n.goal.reached[key]; first != nil && first.status != statusAbandoned && first.status != statusClosed {
			r.collapse(l.tx, n)
			n.status, n.twin = first.status, first
		} else {
			n.goal.reached[key] = n
			n.status = r.descend(l, n, trust)
			if n.status == statusOpen && !n.expanded && !n.waiting && n.parent != nil && n.parent.chosenByPerson {
				n.goal.steeredLeaves++
			}
		}
	}
	if n.status != statusOpen && n.status != was {
		r.leave(l, n)
	}
}

// judge is the status that the facts and decisions give a node without a look at the tree below it.
func (r *run) judge(l *ledger, n *node, trust db.Trust) status {
	position, winner := &n.position, n.goal.winner
	if n.winnerToMove() {
		l.withdrawDisproved(position.Key())
	}
	if n.triesOverride() {
		after := position.After(n.goal.override.Move)
		position = &after
	}
	win, won := l.winAt(position, winner, db.Proven)
	if !won && trust < db.Proven {
		win, won = l.winAt(position, winner, trust)
	}
	bound := l.boundAt(position, winner)
	switch {
	case won && (win.Trust == db.Proven || win.Plies >= bound):
		return statusClosed
	case bound == db.Never:
		return statusRefuted
	case n.steer().skipped:
		return statusSkipped
	case n.deadEnds > 1 || n.repeats():
		return statusHopeless
	}
	return statusOpen
}

// enter readies an open node for work. A claim that it has shows the way.
func (r *run) enter(l *ledger, n *node) {
	if n.work == nil {
		n.work = r.workOn(l.tx, n)
		r.askGuide(n)
	}
	n.claim = db.Win{}
	// Every defence must be met, so splitting at the defender's turn commits to nothing.
	n.work.Split = n.work.Split || !n.winnerToMove()
	if !n.winnerToMove() || !l.hasHearsay() || n.claimTested {
		return
	}
	claim, claimed := l.winsOf(n.position.Key()).best(db.Claimed, n.position.Clock())
	if !claimed || claim.Trust != db.Claimed {
		return
	}
	n.work.option(claim.Move).Advised = true
	if isHearsay(claim) {
		n.claim = claim
	} else {
		n.work.Split, n.claimTested = true, true
	}
}

// descend works out an open node's status from its defences, and backs out of moves that fail.
func (r *run) descend(l *ledger, n *node, trust db.Trust) status {
	for l.tx.Err() == nil {
		if status, split := r.keepOrChoose(l, n); !split {
			return status
		}
		if n.needsProof {
			trust = db.Proven
		}
		switch r.visitDefences(l, n, trust) {
		case statusOpen:
			return statusOpen
		case statusSkipped:
			return statusSkipped
		case statusRefuted:
			defended := n.defended(n.move).End()
			if l.raiseBound(&defended, n.goal.winner); n.move == board.NoMove || n.triesOverride() {
				return statusRefuted
			}
			r.report.log(Detail, n.line, "%s is refuted", n.position.NumberedSAN(n.move))
			r.giveUpMove(l.tx, n)
		case statusHopeless:
			if n.move == board.NoMove || n.triesOverride() {
				return r.outOfMoves(l.tx, n)
			}
			n.doubts = append(n.doubts, doubt{db.DrawTrap, n.position.NumberedSAN(n.move) + " lets the defender repeat or draw"})
			r.giveUpMove(l.tx, n)
		case statusClosed:
			if n.move != board.NoMove {
				l.revalue(&n.position, n.move)
			}
			if status := r.judge(l, n, trust); status != statusOpen {
				return status
			}
			if trust == db.Proven {
				return statusHopeless
			}
			n.needsProof = true
			r.collapse(l.tx, n)
		}
	}
	return statusOpen
}

// visitDefences gives the status of the node's move: that of its worst defence.
func (r *run) visitDefences(l *ledger, n *node, trust db.Trust) status {
	for _, defence := range n.defences {
		r.visit(l, defence, trust)
		if defence.status == statusClosed && defence.work != nil {
			r.advance(l.tx, n)
		}
	}
	n.defences = slices.DeleteFunc(n.defences, func(d *node) bool { return d.status == statusClosed })
	n.steeredBelow = slices.ContainsFunc(n.defences, func(d *node) bool {
		return d.steeredBelow && d.expanded || d.chosenByPerson || d.status == statusSkipped
	})
	for _, worst := range []status{statusRefuted, statusHopeless, statusOpen, statusSkipped} {
		if slices.ContainsFunc(n.defences, func(d *node) bool { return d.status == worst }) {
			return worst
		}
	}
	return statusClosed
}

// expand opens every defence to a move. The edges let a defence that closes anywhere, in any run, close the node.
func (r *run) expand(l *ledger, n *node, move board.Move) {
	r.collapse(l.tx, n)
	n.expanded, n.move = true, move
	n.work.Move, n.work.changed = move, true
	line := n.defended(move)
	defended := line.End()
	if defended.Outcome() != board.Ongoing {
		// The move ends the game, and visit judges that like any other position.
		n.defences = []*node{newNode(n.goal, n, line)}
		return
	}
	for _, defence := range defended.Moves() {
		n.defences = append(n.defences, newNode(n.goal, n, line.Then(defence)))
	}
	l.fetchBounds(keysOf(successors(&defended)))
	if move != board.NoMove {
		l.link(&n.position, move)
	}
}

// collapse takes the node's defences out of the tree. What was found below them stays in the store.
func (r *run) collapse(tx *db.Tx, n *node) {
	for _, defence := range n.defences {
		r.abandon(tx, defence)
	}
	n.expanded, n.move, n.defences = false, board.NoMove, nil
}

func (r *run) abandon(tx *db.Tx, top *node) {
	top.walk(func(n *node) {
		n.status = statusAbandoned
		r.release(tx, n)
	})
}

// release stops the searches of a node, and takes it out of the review queue.
func (r *run) release(tx *db.Tx, n *node) {
	r.interrupt(func(s *search) bool { return s.node == n })
	if n.work != nil && n.twin == nil && !n.goal.isRequest() {
		tx.ReleaseReview(n.position.Key(), n.goal.winner)
	}
}

// leave tidies up after a node that needs no more work.
func (r *run) leave(l *ledger, n *node) {
	if n.work == nil {
		return
	}
	r.announce(l, n)
	r.collapse(l.tx, n)
	r.release(l.tx, n)
	if _, proven := l.winAt(&n.position, n.goal.winner, db.Proven); proven || n.status == statusRefuted && !n.triesOverride() {
		n.work.changed = false
		delete(r.work, workKey{n.position.Key(), n.goal.winner})
		l.tx.DeleteWork(n.position.Key(), n.goal.winner)
	}
}

// announce logs the end of a goal, or of a node that took more than a moment.
func (r *run) announce(l *ledger, n *node) {
	line := n.line
	if n.triesOverride() && (n.status == statusClosed || n.status == statusRefuted) {
		r.report.log(Detail, line, "the override %s", l.scopeIn(n.goal.solution, n.goal.winner).outcomeOf(n.goal.override))
		return
	} else if n.triesOverride() {
		line = line.Then(n.goal.override.Move)
	}
	if n.parent != nil && n.work.Effort < r.pace.slice {
		return
	}
	position := line.End()
	switch result := l.scopeIn(n.goal.solution, n.goal.winner).result(&position); {
	case n.status == statusHopeless:
		r.report.log(Warning, line, "the search has run out of lines to try")
	case result.State.Closed():
		r.report.log(Detail, line, "%s, %s", result.State, result.Headline(position))
	case result.State == Refuted:
		r.report.log(Detail, line, "refuted")
	}
}

// positions lists those of the whole tree.
func (r *run) positions() (keys []board.Key) {
	for _, g := range r.goals {
		g.root.walk(func(n *node) { keys = append(keys, n.position.Key()) })
	}
	return keys
}
