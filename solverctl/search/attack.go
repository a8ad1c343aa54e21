package search

import (
	"cmp"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
)

// attack descends from a position where the winner is to move: by its lead, or by the rivals of that.
func (d *descent) attack(s *step) (*task, status) {
	if s.triesOverride() {
		s.lead = lead{move: s.goal.override.Move, kind: binding, byPerson: true}
		return d.try(s, s.lead.move)
	}
	if d.isRunning(s.node, following) || d.isRunning(s.node, testingClaim) {
		return nil, busy
	}
	s.lead = d.leadAt(s)
	if t := d.sideTask(s); t != nil {
		return t, open
	}
	if !s.canTry(s.lead.move) {
		return d.tryRivals(s)
	}
	rivalsDue := d.areRivalsDue(s)
	if rivalsDue {
		if t, found := d.tryRivals(s); t != nil {
			return t, found
		}
	}
	t, found := d.try(s, s.lead.move)
	switch {
	case found.isFailure():
		return d.attack(s)
	case found == busy && d.widely && !rivalsDue && s.lead.kind == longWin:
		if t, _ = d.tryRivals(s); t != nil {
			return t, open
		}
	}
	return t, found
}

// sideTask is what is due at a position before any search: testing its claim, following the guide, or asking the engine.
func (d *descent) sideTask(s *step) *task {
	switch {
	case s.lead.claim.Plies > 0 && !d.remote:
		return &task{at: s, activity: testingClaim}
	case s.lead.kind == guided && !s.followed && !s.belowWalk && !d.remote && (!s.goal.isBounded() || s.guideIsShortEnough()):
		return &task{at: s, activity: following}
	case d.wantsAdvice(s):
		return &task{at: s, activity: Consulting}
	}
	return nil
}

// tryRivals gives the work to the moves that have no claim to it: to the prover, which weighs them all, or once the
// position is split to the one that looks cheapest.
func (d *descent) tryRivals(s *step) (*task, status) {
	if s.lead.kind == binding && s.lead.tooLong && s.hasChoice() {
		return nil, hopeless
	}
	if s.lead.tooLong && !s.hasChoice() {
		return d.outOfMoves(s)
	}
	if s.whole {
		return d.prove(s, nil)
	}
	if t := d.tryAdvised(s); t != nil {
		return t, open
	}
	if !s.Split || !s.isRated() || s.searchesItself() {
		return d.proveUntried(s)
	}
	moves := slices.DeleteFunc(s.position.Moves(), func(move board.Move) bool { return move == s.lead.move || !s.canTry(move) })
	slices.SortStableFunc(moves, func(a, b board.Move) int { return cmp.Compare(s.rank(a), s.rank(b)) })
	var taken board.Move
	for _, move := range moves {
		// A second thread does better on the best move than on one that is clearly worse.
		const nearlyAsGood = 1.2
		if taken != board.NoMove && !d.widely && s.rank(move) > nearlyAsGood*s.rank(taken) {
			break
		}
		if t, found := d.try(s, move); found == busy {
			taken = cmp.Or(taken, move)
		} else if !found.isFailure() {
			return t, found
		}
	}
	if taken != board.NoMove || s.canTry(s.lead.move) {
		return nil, busy
	}
	return d.outOfMoves(s)
}

// tryAdvised gives a third of the rivals' work to an engine's move, a guide's, an imported one, or one that leads to a decision.
func (d *descent) tryAdvised(s *step) *task {
	towards := s.steer().Towards
	for _, option := range s.Options {
		advised := option.Advised || s.Guidance.Favours(option.Move) || slices.Contains(towards, option.Move)
		if advised && option.Move != s.lead.move && 3*option.Effort < s.rivalEffort() && s.canTry(option.Move) && !s.searchesItself() {
			t, _ := d.try(s, option.Move)
			return t
		}
	}
	return nil
}

// proveUntried leaves out the moves that have failed, and those that stored bounds rule out, which the prover may not know.
func (d *descent) proveUntried(s *step) (*task, status) {
	moves, next := s.position.Moves(), board.Successors(&s.position)
	d.Fetch(board.KeysOf(next))
	d.FetchBounds(board.KeysOf(next))
	var untried []board.Move
	for i, move := range moves {
		if bound := d.BoundAt(&next[i], s.goal.winner); bound == db.Never || s.goal.isBounded() && bound >= s.within() {
			s.fail(move, refuted)
		} else if s.failure(move) == open {
			untried = append(untried, move)
		}
	}
	switch len(untried) {
	case 0:
		return d.outOfMoves(s)
	case len(moves):
		untried = nil
	}
	return d.prove(s, untried)
}

// outOfMoves is the end of a position whose every move has failed. Unless all are refuted, that may be the fault of the moves
// above it. A root has none above it, so the prover gets it whole, and a win there is never lost to the search's own choices.
func (d *descent) outOfMoves(s *step) (*task, status) {
	switch {
	case !slices.ContainsFunc(s.position.Moves(), func(move board.Move) bool { return s.failure(move) != refuted }):
		return nil, refuted
	case s.above == nil && s.goal.kind != lowering:
		s.whole = true
		return d.prove(s, nil)
	}
	return nil, hopeless
}

// try descends by one of the winner's moves.
func (d *descent) try(s *step, move board.Move) (*task, status) {
	t, found := d.visit(s.then(move))
	switch {
	case found == closed:
		return nil, d.settle(s, move)
	case found.isFailure():
		s.fail(move, found)
		d.noteFailure(s, move, found)
	case s.linked != move && s.Option(move).Effort == 0:
		// The edges let a defence that closes anywhere, in any run, close the position.
		s.linked = move
		position := s.position
		d.writer.add(func(l *facts.Ledger) { l.Link(&position, move) })
	}
	if found.isOpen() || found == skipped {
		if s.settled == move {
			s.settled = board.NoMove
		}
		d.take(s, move)
	}
	return t, found
}

// settle puts a move whose defences have all closed to the minimax gate.
func (d *descent) settle(s *step, move board.Move) status {
	position := s.position
	switch {
	case s.settled != move:
		s.settled = move
		d.writer.settle(s.node, func(l *facts.Ledger) {
			l.Revalue(&position, move)
			l.Link(&position, move)
		})
		return busy
	case s.triesOverride():
		return closed
	case s.trust < proof.Proven && !s.needsProof:
		s.needsProof, s.settled = true, board.NoMove
		d.again = true
		return busy
	}
	s.fail(move, hopeless)
	return hopeless
}

func (d *descent) noteFailure(s *step, move board.Move, found status) {
	if s.goal.isBounded() || s.triesOverride() || !s.hasChoice() || s.doubts > 0 {
		return
	}
	if found == refuted {
		d.report.Log(job.Detail, s.line(), "%s is refuted", s.position.NumberedSAN(move))
	} else {
		d.queue(s, doubt{record.DrawTrap, s.position.NumberedSAN(move) + " lets the defender repeat or draw"})
	}
}

// take makes a move the one in hand, unless it is only being sampled beside that one.
func (d *descent) take(s *step, move board.Move) {
	was := s.Move
	if move == was {
		return
	}
	wanted := s.leadInForce()
	if wanted == board.NoMove && (was == board.NoMove || s.canTry(was)) {
		wanted = s.favourite()
	}
	if move != cmp.Or(wanted, move) {
		return
	}
	s.Move = move
	d.tree.touch(s.node)
	// Moves that look alike take turns, so changes are logged ever more rarely.
	if !s.hasChoice() || s.doubts > 0 || s.goal.isBounded() || !s.lead.byPerson && s.Effort < 2*s.announced {
		return
	}
	s.announced = s.Effort
	switch name := s.position.NumberedSAN; {
	case s.lead.byPerson:
		d.report.Log(job.Detail, s.line(), "trying %s, as decided", name(move))
	case was != board.NoMove && s.position.IsLegal(was):
		d.report.Log(job.Detail, s.line(), "%s gives way to %s", name(was), name(move))
	default:
		d.report.Log(job.Detail, s.line(), "trying %s", name(move))
	}
}
