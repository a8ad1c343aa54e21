package search

import (
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// A descent goes from a goal's root down to the task that most cheaply advances it, in one snapshot of the facts.
// It looks only at the positions on its way and their moves, so it costs the depth of the tree and not its size.
type descent struct {
	*run
	*facts.Ledger
	// remote says that the task is for a worker.
	remote bool
	// idleEngines counts the idle workers with an engine for each variant.
	idleEngines map[board.Variant]int
	// widely admits a task that is not the best, for a thread that would idle.
	widely bool
	// played gives the lengths of each solution that has overrides.
	played map[*goal]solution.PlayedWin
}

// mostDeadEnds is one search that may drop lines, and an exhaustive one.
const mostDeadEnds = 2

// from gives the goal's next task, or nil and the reason why there is none.
func (d *descent) from(g *goal) (*task, status) {
	root := &step{goal: g, position: g.line.End(), trust: d.Level.trust(), share: 1, least: d.Budgets.Least}
	if g.kind == overriding {
		return d.enter(root)
	}
	return d.visit(root)
}

func (d *descent) visit(s *step) (*task, status) {
	if found := d.judge(s); found != open {
		d.leave(s, found)
		return nil, found
	}
	return d.enter(s)
}

// enter is visit for a position that is known to be open.
func (d *descent) enter(s *step) (t *task, found status) {
	s.node = d.tree.find(d.Tx, s)
	switch {
	case s.settling || d.Tx.Err() != nil:
		return nil, busy
	case s.deadEnds >= mostDeadEnds || s.goal.kind == lowering && s.reported.deadEnds >= mostDeadEnds, len(s.goal.line.Moves)+int(s.depth) >= board.MaxLinePlies:
		found = hopeless
	case s.winnerToMove():
		t, found = d.attack(s)
	default:
		t, found = d.defend(s)
	}
	if found == refuted && !s.triesOverride() {
		position, winner := s.position, s.goal.winner
		raise := func(l *facts.Ledger) { l.RaiseBound(&position, winner) }
		if s.above == nil && s.goal.isBounded() {
			// The next aim follows from this bound.
			d.writer.settle(s.node, raise)
		} else {
			d.writer.add(raise)
		}
	}
	if !found.isOpen() {
		d.leave(s, found)
	}
	return t, found
}

// judge is the status that the facts and decisions give a position, without a look at the tree below it.
func (d *descent) judge(s *step) status {
	position, winner := &s.position, s.goal.winner
	win, won := d.WinAt(position, winner, proof.Proven)
	if s.goal.isBounded() {
		if won && win.Gate != proof.TerminalGate {
			_, win.Plies = d.playedWin(s, win)
		}
		switch {
		case won && win.Plies <= s.within():
			return closed
		case d.BoundAt(position, winner) > s.within():
			return refuted
		case s.goal.kind == lowering && s.repeats():
			// With fewer plies left the position would be a new node, and be searched again each time round.
			return hopeless
		}
		return open
	}
	if won {
		return closed
	}
	bound := d.BoundAt(position, winner)
	if s.trust < proof.Proven {
		if claim, claimed := d.WinAt(position, winner, s.trust); claimed && claim.Plies >= bound {
			return closed
		}
	}
	switch {
	case bound == db.Never:
		return refuted
	case s.steer().Skipped:
		return skipped
	case s.repeats():
		return hopeless
	}
	return open
}

// playedWin is the move and length of a position's shortest win, unless the goal's solution plays another.
func (d *descent) playedWin(s *step, shortest proof.Win) (board.Move, board.Plies) {
	g := s.goal
	if g.kind != lowering || !g.hasOverrides {
		return shortest.Move, shortest.Plies
	}
	if d.played[g] == nil {
		d.played[g] = solution.ScopeIn(d.Ledger, g.solution, g.winner).StoredWins()
	}
	return d.played[g](&s.position)
}

// prove gives the prover's task on a position, unless it is under way.
func (d *descent) prove(s *step, moves []board.Move) (*task, status) {
	if d.isRunning(s.node, Proving) || d.remote && s.reported.isResting() {
		return nil, busy
	}
	return &task{at: s, activity: Proving, moves: moves}, open
}

// leave tidies up after a position that needs no more work.
func (d *descent) leave(s *step, found status) {
	if s.above == nil && found == s.goal.status {
		return
	}
	key := s.nodeKey()
	n := d.tree.nodes[key]
	d.interrupt(func(t *task) bool { return t.passes(n, s.goal) })
	if s.goal.isBounded() || n == nil && s.above != nil && s.above.Option(s.move).Effort == 0 {
		return
	}
	d.announce(s, n, found)
	_, proven := d.WinAt(&s.position, key.winner, proof.Proven)
	if proven && n != nil {
		d.blame(n, s.line())
	}
	if proven || found == refuted && !s.triesOverride() && s.position.Clock() == 0 {
		d.writer.add(d.tree.forget(d.Tx, key, func(position board.Key, move board.Move) bool {
			return slices.Contains(s.goal.steering[position].Moves, move) && !s.triesOverride()
		}))
	} else if s.goal.kind != answering {
		d.writer.add(func(l *facts.Ledger) { l.Tx.Reviews().ReleaseReview(key.position, key.winner) })
	}
}

// announce logs the end of a goal, or of a position that took more than a moment.
func (d *descent) announce(s *step, n *node, found status) {
	if n == nil || n.Effort == 0 && !s.triesOverride() || s.above != nil && (n.Effort < d.Budgets.Slice || !s.winnerToMove()) {
		return
	}
	line, scope := s.line(), solution.ScopeIn(d.Ledger, s.goal.solution, s.goal.winner)
	switch result := scope.Result(&s.position); {
	case found == hopeless:
		d.report.Log(job.Warning, line, "the search has run out of lines to try")
	case found == skipped:
	case s.triesOverride():
		g := s.goal
		d.writer.add(func(l *facts.Ledger) {
			d.report.Log(job.Detail, line, "the override %s", review.OutcomeOf(solution.ScopeIn(l, g.solution, g.winner), g.override))
		})
	case found == refuted:
		d.report.Log(job.Detail, line, "refuted")
	case result.State.Closed():
		d.report.Log(job.Detail, line, "%s, %s", result.State, result.Headline(s.position))
	}
}
