package search

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/solution"
)

// A shortening sets the three aims of one proven position: a win that is a little shorter, one that is much shorter, and a higher bound.
type shortening struct {
	target                     solution.Target
	lowering, leaping, raising *goal
	// guidedCost is about what the position's proof has taken, or zero if no guide tells.
	guidedCost proof.Nodes
	// standing is the position's result as of the last look, when the goals had spent seen.
	standing solution.Result
	seen     proof.Nodes
	// enough is a length that will do, and budget the most that lowering may spend. Zero is none.
	enough board.Plies
	budget proof.Nodes

	// stride is how many plies are to be saved at once. It was set when lowering had spent strideFrom, and holds for allowance.
	stride                board.Plies
	strideFrom, allowance proof.Nodes
	// counted is what had been spent when the size was last counted.
	counted proof.Nodes
}

func (r *run) newShortening(line board.Line, enough board.Plies) *shortening {
	of := r.goals.target
	s := &shortening{target: solution.Target{Line: line, Winner: of.winner, Solution: of.solution.Name}, enough: enough, guidedCost: r.guidedCostOf(line, of.winner)}
	s.lowering = &goal{kind: lowering, line: line, winner: of.winner, solution: of.solution, weight: 1}
	s.leaping = &goal{kind: lowering, leaps: true, line: line, winner: of.winner, solution: of.solution, weight: 1}
	s.raising = &goal{kind: raising, line: line, winner: of.winner, solution: of.solution, weight: 1}
	return s
}

// guidedCostOf is about what the proof of a line's end takes with a guide, or zero if none tells.
func (r *run) guidedCostOf(line board.Line, winner board.Color) proof.Nodes {
	if r.guides == nil {
		return 0
	}
	lines := r.guides.Lines(line)
	if end := line.End(); end.Turn() != winner {
		// A guide counts its lines only where the winner is to move.
		for _, defence := range end.Moves() {
			lines += r.guides.Lines(line.Then(defence))
		}
	}
	return r.Budgets.FirstSlice * proof.Nodes(lines)
}

func (s *shortening) spent() proof.Nodes { return s.lowering.spent + s.leaping.spent + s.raising.spent }

// hasNews reports work since the last look, or an aim that calls for the next.
func (s *shortening) hasNews() bool {
	return s.stride == 0 || s.seen != s.spent() || !s.lowering.status.isOpen() || s.leaping.status == closed || !s.raising.status.isOpen()
}

// goals are those of the three that have work.
func (s *shortening) goals() (goals []*goal) {
	if s.standing.Plies <= s.enough || s.standing.BestPossible() || s.budget > 0 && s.lowering.spent >= s.budget {
		return nil
	}
	if s.lowering.status.isOpen() {
		goals = append(goals, s.lowering)
	}
	if s.isLeapDue() {
		goals = append(goals, s.leaping)
	}
	if s.raising.status.isOpen() && s.budget == 0 {
		goals = append(goals, s.raising)
	}
	return goals
}

// look reads where the position stands, and aims anew.
func (s *shortening) look(l *facts.Ledger, of *goal, budgets job.Budgets, weight float64) (last solution.Result) {
	root, scope := s.target.Line.End(), solution.ScopeIn(l, of.solution, of.winner)
	now := scope.Result(&root)
	_, now.Plies = scope.StoredWins()(&root)
	if l.Tx.Err() != nil {
		// A read that has failed or been stopped finds no win, which would pass for a very short one.
		return s.standing
	}
	last, s.standing, s.seen = s.standing, now, s.spent()
	s.adapt(last, budgets.Least)

	// The fewer the pieces, and the nearer the bound is to the length, the likelier it is that raising it ends the work.
	steps := max(1, min((s.standing.Plies-s.standing.AtLeast).Moves(), 1+root.Occupied().Count()/9))
	s.raising.weight = weight / float64(steps*steps)
	for _, g := range []*goal{s.lowering, s.leaping} {
		g.weight, g.steering, g.hasOverrides = weight, of.steering, of.hasOverrides
	}
	s.lowering.aim(s.standing.Plies - s.stride)
	s.aimLeap(&root, budgets.Patience)
	s.raising.aim(s.standing.AtLeast)
	return last
}

func (g *goal) aim(within board.Plies) {
	if within != g.within {
		g.within, g.status = within, open
	}
}

// adapt doubles the stride after a success that cost no more than the last, and halves it when twice that cost has
// brought none. A first proof is often three times too long, and a move at a time would store a solution for each.
func (s *shortening) adapt(last solution.Result, least proof.Nodes) {
	spent := s.lowering.spent - s.strideFrom
	switch {
	case s.stride == 0:
		s.stride, s.allowance = max(2, s.standing.Plies/16), 8*least
	case last.Plies > s.lowering.within && s.standing.Plies <= s.lowering.within:
		if spent <= s.allowance/2 {
			s.stride *= 2
		}
		s.strideFrom, s.allowance = s.lowering.spent, max(2*spent, 8*least)
	case spent > s.allowance || s.lowering.status.isFailure():
		if s.stride > 2 {
			s.stride, s.strideFrom = s.stride/2, s.lowering.spent
		}
	}
	s.stride = max(2, min(s.stride, (s.standing.Plies-s.standing.AtLeast)/2)&^1)
}

// polishShare is the part of a first proof's effort that goes into making it shorter: its longest lines are few, and
// cheap to shorten.
const polishShare = 0.15

// lookAtLengths starts the shortenings that the plan calls for, and aims those that have news.
func (r *run) lookAtLengths(l *facts.Ledger, all bool) {
	target := r.goals.target
	switch {
	case target == nil || len(r.goals.rebuilds.pending) > 0:
		return
	case target.status != closed && r.Lengths == ShortenParts && all:
		r.addParts(l)
	case target.status != closed || r.Lengths == ShortenParts || len(r.goals.shortenings) > 0:
	case r.Lengths == Shorten:
		r.goals.shortenings = []*shortening{r.newShortening(target.line, r.Enough)}
	case r.Level == Full && target.solution.Objective == record.ForLength && target.spent > 0 && polishShare*float64(target.effort) > float64(r.Budgets.Least):
		r.goals.shortenings = []*shortening{r.newShortening(target.line, 0)}
		r.goals.shortenings[0].budget = proof.Nodes(polishShare * float64(target.effort))
	}
	if r.Lengths == ShortenParts && !target.status.isOpen() && target.status != skipped {
		r.goals.shortenings = nil
	}
	weights := weightsOf(r.goals.shortenings)
	for i, s := range r.goals.shortenings {
		if all || s.hasNews() {
			r.noteLength(s, s.look(l, target, r.Budgets, weights[i]))
		}
	}
}

// weightsOf shares out about the weight of one goal. Only the longest parts decide the headline, so they get most of it.
func weightsOf(parts []*shortening) []float64 {
	var longest board.Plies
	var ties float64
	for _, s := range parts {
		switch {
		case len(s.goals()) == 0:
		case s.standing.Plies > longest:
			longest, ties = s.standing.Plies, 1
		case s.standing.Plies == longest:
			ties++
		}
	}
	weights := make([]float64, len(parts))
	for i, s := range parts {
		if weights[i] = 1 / max(ties, 1); s.standing.Plies < longest {
			weights[i] = 1 / float64(4*len(parts))
		}
	}
	return weights
}

// addParts starts on the replies that are proven while others are open.
func (r *run) addParts(l *facts.Ledger) {
	target := r.goals.target
	parts := openwork.PartsOf(solution.ScopeIn(l, target.solution, target.winner), target.line)
	if !parts.Certain {
		return
	}
	for _, reply := range parts.Closed {
		line := parts.Fork.Then(reply)
		end := line.End()
		if end.Outcome() == board.Ongoing && !slices.ContainsFunc(r.goals.shortenings, func(s *shortening) bool { return s.target.Line.End() == end }) {
			r.goals.shortenings = append(r.goals.shortenings, r.newShortening(line, r.enoughAt(line)))
		}
	}
}

// noteLength reports and records a change of the length or the bound.
func (r *run) noteLength(s *shortening, last solution.Result) {
	now, line := s.standing, s.target.Line
	if now.Plies == last.Plies && now.AtLeast == last.AtLeast || last.Plies == 0 {
		return
	}
	if now.Plies < last.Plies {
		r.report.Log(job.Detail, line, "shortened to %d plies", now.Plies)
	} else if now.AtLeast > last.AtLeast {
		r.report.Log(job.Detail, line, "no win takes fewer than %d plies", now.AtLeast)
	}
	id := r.Solution.ID
	if r.Lengths == Shorten && line.End() == r.Solution.Root.End() {
		r.writer.add(func(l *facts.Ledger) { solution.AddMilestone(l.Tx, id, now) })
	}
	if now.Plies < last.Plies || now.BestPossible() {
		r.writer.add(func(l *facts.Ledger) { releaseResisting(l.Tx, id, line.End()) })
	}
}

// countTask counts the size of a solution that has changed, when that costs little beside the search since the last count.
func (r *run) countTask() *task {
	const nodesPerCounted = 500
	if r.Lengths != Shorten || len(r.goals.shortenings) == 0 {
		return nil
	}
	s := r.goals.shortenings[0]
	affordable := board.Positions(s.spent()-s.counted) / nodesPerCounted
	if s.standing.PositionsExact || affordable <= max(s.standing.Positions, 1000) || len(s.goals()) == 0 {
		return nil
	}
	s.counted = s.spent()
	return &task{at: &step{node: new(node), goal: s.lowering, position: s.target.Line.End()}, activity: counting, target: s.target, countUpTo: 2 * affordable}
}

func (t *task) count(ctx context.Context) error {
	_, measured, err := t.Solutions.StatusUpTo(ctx, t.target, t.countUpTo)
	if err == nil {
		err = t.Solutions.Keep(ctx, measured)
	}
	return deadline.UnlessCutShort(ctx, err)
}
