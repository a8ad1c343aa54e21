package search

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// A surveyor is the half of a run that keeps the tree: its goals, the move in hand at each node, and what is closed.
type surveyor struct {
	*run
	// untried are the overrides for which there is no room among the goals yet, the newest first.
	untried []record.Decision
}

// survey brings the tree in line with the facts and the decisions, and saves the work, all in one transaction.
func (r *surveyor) survey(ctx context.Context) error {
	return r.Facts.Write(deadline.Lasting(ctx), func(l *facts.Ledger) error {
		now := readCounters(l.Tx)
		if now.steered != r.seen.steered {
			r.renewGoals(l)
		}
		r.seen = now
		r.admitOverrides(l)
		keys := r.positions()
		l.Fetch(keys)
		l.FetchBounds(keys)

		for _, g := range r.goals {
			r.visitGoal(l, g)
		}
		r.finishRequests(l.Tx)
		r.updateReviews(l.Tx)
		r.saveWork(l.Tx)
		r.saveReplyTimes(l.Tx)
		if r.Target != nil {
			position := r.Target.Line.End()
			r.result = solution.ScopeIn(l, r.Solution, r.Target.Winner).Result(&position)
		}
		return nil
	})
}

// visitGoal goes round again if a node has left its work to a transposition that was then abandoned.
func (r *surveyor) visitGoal(l *facts.Ledger, g *goal) {
	for orphans := true; orphans; {
		g.reached, g.steeredLeaves, orphans = map[ClockedKey]*node{}, 0, false
		r.visit(l, g.root, r.level.trust())
		g.root.walk(func(n *node) {
			orphans = orphans || n.transposition != nil && n.transposition.status == statusAbandoned
		})
	}
}

// visit finds a node's status, and that of all below it. trust is the least that closes it.
func (r *surveyor) visit(l *facts.Ledger, n *node, trust proof.Trust) {
	was, key := n.status, ClockedKey{n.position.Key(), n.position.Clock()}
	if n.status, n.transposition = r.judge(l, n, trust), nil; n.status == statusOpen {
		r.enter(l, n)
		if first := n.goal.reached[key]; first != nil && first.status != statusAbandoned && first.status != statusClosed {
			r.collapse(l.Tx, n)
			n.status, n.transposition = first.status, first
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
func (r *surveyor) judge(l *facts.Ledger, n *node, trust proof.Trust) status {
	position, winner := &n.position, n.goal.winner
	if n.winnerToMove() {
		l.WithdrawDisproved(position.Key())
	}
	if n.triesOverride() {
		after := position.After(n.goal.override.Move)
		position = &after
	}
	win, won := l.WinAt(position, winner, proof.Proven)
	if !won && trust < proof.Proven {
		win, won = l.WinAt(position, winner, trust)
	}
	bound := l.BoundAt(position, winner)
	switch {
	case won && (win.Trust == proof.Proven || win.Plies >= bound):
		return statusClosed
	case bound == db.Never:
		return statusRefuted
	case n.steer().Skipped:
		return statusSkipped
	case n.deadEnds > 1 || n.repeats():
		return statusHopeless
	}
	return statusOpen
}

// enter readies an open node for work. A claim that it has shows the way.
func (r *surveyor) enter(l *facts.Ledger, n *node) {
	if n.work == nil {
		n.work = r.workOn(l.Tx, n)
		r.askGuide(n)
	}
	n.claim = proof.Win{}
	// Every defence must be met, so splitting at the defender's turn commits to nothing.
	n.work.Split = n.work.Split || !n.winnerToMove()
	if !n.winnerToMove() || !l.HasUnproven() || n.claimTested {
		return
	}
	claim, claimed := l.WinsOf(n.position.Key()).Best(proof.Claimed, n.position.Clock())
	if !claimed || claim.Trust != proof.Claimed {
		return
	}
	n.work.Option(claim.Move).Advised = true
	if facts.IsUnprovenLeaf(claim) {
		n.claim = claim
	} else {
		n.work.Split, n.claimTested = true, true
	}
}

// descend works out an open node's status from its defences, and backs out of moves that fail.
func (r *surveyor) descend(l *facts.Ledger, n *node, trust proof.Trust) status {
	for l.Tx.Err() == nil {
		if status, split := r.keepOrChoose(l, n); !split {
			return status
		}
		if n.needsProof {
			trust = proof.Proven
		}
		switch r.visitDefences(l, n, trust) {
		case statusOpen:
			return statusOpen
		case statusSkipped:
			return statusSkipped
		case statusRefuted:
			defended := n.defended(n.move).End()
			l.RaiseBound(&defended, n.goal.winner)
			if n.move == board.NoMove || n.triesOverride() {
				return statusRefuted
			}
			r.report.Log(job.Detail, n.line, "%s is refuted", n.position.NumberedSAN(n.move))
			r.giveUpMove(l.Tx, n)
		case statusHopeless:
			if n.move == board.NoMove || n.triesOverride() {
				return r.outOfMoves(l.Tx, n)
			}
			n.reviewReasons = append(n.reviewReasons, reviewReason{record.DrawTrap, n.position.NumberedSAN(n.move) + " lets the defender repeat or draw"})
			r.giveUpMove(l.Tx, n)
		case statusClosed:
			if n.move != board.NoMove {
				l.Revalue(&n.position, n.move)
			}
			if status := r.judge(l, n, trust); status != statusOpen {
				return status
			}
			if trust == proof.Proven {
				return statusHopeless
			}
			n.needsProof = true
			r.collapse(l.Tx, n)
		}
	}
	return statusOpen
}

// visitDefences gives the status of the node's move: that of its worst defence.
func (r *surveyor) visitDefences(l *facts.Ledger, n *node, trust proof.Trust) status {
	for _, defence := range n.defences {
		r.visit(l, defence, trust)
		if defence.status == statusClosed && defence.work != nil {
			r.advance(l.Tx, n)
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
func (r *surveyor) expand(l *facts.Ledger, n *node, move board.Move) {
	r.collapse(l.Tx, n)
	n.expanded, n.move = true, move
	n.work.Move, n.work.changed = move, true
	walk := proof.NewWalk(n.line)
	var keys []board.Key
	for child := range walk.Children(&n.position, move) {
		n.defences, keys = append(n.defences, newNode(n.goal, n, walk.Line.Then())), append(keys, child.Key())
	}
	l.FetchBounds(keys)
	if move != board.NoMove && new(n.position.After(move)).Outcome() == board.Ongoing {
		l.Link(&n.position, move)
	}
}

// collapse takes the node's defences out of the tree. What was found below them stays in the store.
func (r *surveyor) collapse(tx *db.Tx, n *node) {
	for _, defence := range n.defences {
		r.abandon(tx, defence)
	}
	n.expanded, n.move, n.defences = false, board.NoMove, nil
}

func (r *surveyor) abandon(tx *db.Tx, top *node) {
	top.walk(func(n *node) {
		n.status = statusAbandoned
		r.release(tx, n)
	})
}

// release stops the searches of a node, and takes it out of the review queue.
func (r *surveyor) release(tx *db.Tx, n *node) {
	r.interrupt(func(s *search) bool { return s.node == n })
	if n.work != nil && n.transposition == nil && !n.goal.isRequest() {
		tx.Reviews().ReleaseReview(n.position.Key(), n.goal.winner)
	}
}

// leave tidies up after a node that needs no more work.
func (r *surveyor) leave(l *facts.Ledger, n *node) {
	if n.work == nil {
		return
	}
	r.announce(l, n)
	r.collapse(l.Tx, n)
	r.release(l.Tx, n)
	if _, proven := l.WinAt(&n.position, n.goal.winner, proof.Proven); proven || n.status == statusRefuted && !n.triesOverride() {
		n.work.changed = false
		delete(r.work, solution.WorkKey{Position: n.position.Key(), Winner: n.goal.winner})
		l.Tx.Search().DeleteWork(n.position.Key(), n.goal.winner)
	}
}

// announce logs the end of a goal, or of a node that took more than a moment.
func (r *surveyor) announce(l *facts.Ledger, n *node) {
	line := n.line
	if n.triesOverride() && (n.status == statusClosed || n.status == statusRefuted) {
		r.report.Log(job.Detail, line, "the override %s", review.OutcomeOf(solution.ScopeIn(l, n.goal.solution, n.goal.winner), n.goal.override))
		return
	} else if n.triesOverride() {
		line = line.Then(n.goal.override.Move)
	}
	if n.parent != nil && n.work.Effort < r.budgets.Slice {
		return
	}
	position := line.End()
	switch result := solution.ScopeIn(l, n.goal.solution, n.goal.winner).Result(&position); {
	case n.status == statusHopeless:
		r.report.Log(job.Warning, line, "the search has run out of lines to try")
	case result.State.Closed():
		r.report.Log(job.Detail, line, "%s, %s", result.State, result.Headline(position))
	case result.State == solution.Refuted:
		r.report.Log(job.Detail, line, "refuted")
	}
}

// positions lists those of the whole tree.
func (r *surveyor) positions() (keys []board.Key) {
	for _, g := range r.goals {
		g.root.walk(func(n *node) { keys = append(keys, n.position.Key()) })
	}
	return keys
}

// askGuide notes the guide's move at a node that has just been found open, in place of an earlier run's.
func (r *surveyor) askGuide(n *node) {
	if n.goal.isRequest() || n.triesOverride() {
		return
	}
	move := board.NoMove
	if r.guide != nil && n.winnerToMove() {
		if move = r.guide.Move(n.line); move == board.NoMove && n.parent == nil {
			r.report.Log(job.Warning, n.line, "the guide has no move here")
		}
	}
	n.followsGuide = move != board.NoMove || r.guide != nil && !n.winnerToMove()
	if move != n.work.Guidance.Move {
		n.work.Guidance, n.work.changed, n.reconsider = db.Guidance{Move: move}, true, true
	}
}
