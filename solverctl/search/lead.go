package search

import (
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
)

// A lead is a move of the winner that gets the work for another reason than its estimates.
type lead struct {
	move board.Move
	kind leadKind
	// tooLong says that the move is that of a proven win, which the goal wants shorter.
	tooLong  bool
	byPerson bool
	// claim is an engine's mate by the move that the run has yet to test.
	claim proof.Win
}

type leadKind uint8

const (
	// binding has no rivals until it fails: a person's move, an imported one within its grace, or the only one.
	binding leadKind = iota + 1
	// longWin is the move of a win that is too long.
	longWin
	guided
	// claimed is an engine's move, where an engine may end lines or has done better than the guide.
	claimed
)

// GraceStep is the effort that each open position below an imported move gets before the search may leave that move.
// So the position nearest a flaw is searched first, and the repair goes back one move at a time.
const GraceStep = job.DefaultPatience >> 5

const (
	// nearRoot is the number of the winner's choices whose rivals get one part in rivalShare of the work on a shorter win,
	// whatever they cost, once that work could have paid for the long win. Otherwise that would hide a dearer short one for good.
	nearRoot, rivalShare = 3, 4
	// claimedShare leaves the prover one part in so many beside an engine's move.
	claimedShare = 8
	// stalledShare leaves the rivals of the last guided move one part in so many, where the guide is stuck.
	stalledShare = 4
)

func (d *descent) leadAt(s *step) lead {
	if s.goal.kind == raising || s.whole || s.searchesItself() {
		return lead{}
	}
	d.askGuide(s)
	if shortest, won := d.WinAt(&s.position, s.goal.winner, proof.Proven); won && s.goal.kind == lowering {
		if s.guideIsShortEnough() && s.canTry(s.Guidance.Move) && s.Stalled < d.Budgets.Split && !s.goal.hasOverrides {
			return lead{move: s.Guidance.Move, kind: guided}
		}
		return d.longWinAt(s, shortest)
	}
	for _, move := range slices.Backward(s.steer().Moves) {
		if s.canTry(move) {
			return lead{move: move, kind: binding, byPerson: true}
		}
	}
	if claim, found := d.claimAt(s); found {
		l := lead{move: claim.Move, kind: claimed}
		if facts.IsUnprovenLeaf(claim) && !s.claimTested {
			l.claim = claim
		}
		return l
	}
	if moves := s.position.Moves(); len(moves) == 1 && s.stated == 0 && s.canTry(moves[0]) && (s.Split || s.Guidance.Move != board.NoMove && s.above != nil && s.doubts == 0) {
		return lead{move: moves[0], kind: binding}
	}
	for _, option := range s.Options {
		if option.InGrace() && s.canTry(option.Move) {
			return lead{move: option.Move, kind: binding}
		}
	}
	if move := s.Guidance.Move; s.Guidance.Favours(move) && s.canTry(move) && d.guides != nil {
		return lead{move: move, kind: guided}
	}
	// At the upper level the engine ends lines sooner than the prover can.
	if i := slices.IndexFunc(s.Options, func(o db.Option) bool { return o.Advised && s.canTry(o.Move) }); i >= 0 && (d.Level == Upper && s.Split || s.Guidance.Overruled) {
		return lead{move: s.Options[i].Move, kind: claimed}
	}
	return lead{}
}

// guideIsShortEnough reports whether the guide states a length that a bounded goal admits.
func (s *step) guideIsShortEnough() bool { return s.stated > 0 && s.stated <= s.within() }

func (d *descent) longWinAt(s *step, shortest proof.Win) lead {
	l := lead{kind: longWin, tooLong: true}
	l.move, _ = d.playedWin(s, shortest)
	d.known.Learn(s.position.Key(), shortest)
	// Where only an override below makes a line too long, the prover would find the win that it replaces.
	overridden := l.move != shortest.Move || shortest.Plies <= s.within() ||
		s.goal.hasOverrides && d.Tx.Decisions().Overrides(s.goal.winner, s.goal.solution.ID)[s.position.Key()] == l.move
	switch {
	case s.goal.leaps && !overridden:
		return lead{}
	case overridden || !s.hasChoice():
		l.kind = binding
	}
	return l
}

func (d *descent) claimAt(s *step) (proof.Win, bool) {
	if s.goal.isBounded() || !d.HasUnproven() {
		return proof.Win{}, false
	}
	claim, found := d.WinsOf(s.position.Key()).Best(proof.Claimed, s.position.Clock())
	return claim, found && claim.Trust == proof.Claimed && s.canTry(claim.Move)
}

// leadInForce is the lead's move while that has not failed, or else NoMove.
func (s *step) leadInForce() board.Move {
	if s.canTry(s.lead.move) {
		return s.lead.move
	}
	return board.NoMove
}

// areRivalsDue reports whether the other moves have had less than their share beside the lead.
func (d *descent) areRivalsDue(s *step) bool {
	rivals := s.rivalEffort()
	switch s.lead.kind {
	case longWin:
		// A position gets short enough by another move, or when all the long defences to its own do. Ties go deeper.
		return s.choices < nearRoot && s.Effort >= max(d.Budgets.Split, s.guidedCost) && rivalShare*rivals < s.Effort || s.ownPrice() < d.priceBelow(s)
	case guided:
		// Nothing while the guide makes progress. After that the moves nearest to where it is stuck get the most.
		return stalledShare*rivals < s.Stalled
	case claimed:
		return claimedShare*rivals < s.Effort
	}
	return false
}

// priceBelow is that of making all the long defences to the move of a long win short enough.
func (d *descent) priceBelow(s *step) proof.Nodes {
	next := s.then(s.lead.move)
	if d.judge(next) != open {
		return 0
	}
	next.node = d.tree.find(d.Tx, next)
	d.openDefences(next)
	return next.defenceRating().Estimate
}

// askGuide notes the guide's move, in place of an earlier run's.
func (d *descent) askGuide(s *step) {
	if s.guideAsked || s.goal.kind == answering || s.goal.kind == overriding && s.goal.override.Solution != d.Solution.ID {
		return
	}
	s.guideAsked = true
	move := board.NoMove
	if d.guides != nil {
		line := s.line()
		move, s.stated = d.guides.Move(line), d.guides.Length(line).Plies
		s.guidedCost = d.guidedCostOf(line, s.goal.winner)
		if move == board.NoMove && s.above == nil && !s.goal.isBounded() {
			d.report.Log(job.Warning, line, "the guide has no move here")
		}
	}
	if move != s.Guidance.Move {
		s.Guidance, s.Advanced = db.Guidance{Move: move}, s.Effort
		d.tree.touch(s.node)
	}
	if move != board.NoMove {
		s.Option(move)
	}
}
