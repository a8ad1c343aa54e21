package search

import (
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// A goal is a root of the work: the run's target, an override to try, or a request.
type goal struct {
	root     *node
	winner   board.Color
	solution record.Solution
	steering review.Steering
	// override is the decision that the goal tries, and request the request that it answers. Both are zero for the target.
	override record.Decision
	request  record.Request
	spent    proof.Nodes
	// steeredLeaves counts the positions to search that the survey has so far found after a person's move.
	steeredLeaves int
	// reached holds the node by which the survey first came to each position.
	reached map[ClockedKey]*node
}

// A ClockedKey is a position with its clock. No line can come to one twice.
type ClockedKey struct {
	Position board.Key
	Clock    board.Plies
}

func (g *goal) isRequest() bool { return g.request.ID != 0 }

// renewGoals reads the requests and decisions again. A goal that stays keeps its tree.
func (r *surveyor) renewGoals(l *facts.Ledger) {
	old := r.goals
	r.goals = nil
	add := func(wanted goal, line board.Line) {
		g := &wanted
		if i := slices.IndexFunc(old, func(o *goal) bool { return o.request.ID == g.request.ID && o.override.ID == g.override.ID }); i >= 0 {
			g = old[i]
			old = slices.Delete(old, i, i+1)
		} else {
			g.root = newNode(g, nil, line)
			// A person is waiting for it, so the threads are shared out afresh.
			r.interrupt(func(s *search) bool { return !s.isRemote() })
		}
		r.goals = append(r.goals, g)
	}
	for _, request := range l.Tx.Requests().All() {
		solution, _ := solution.WithID(l, request.Solution)
		wanted := goal{winner: request.Winner, solution: solution, request: request}
		add(wanted, request.Line)
		r.goals[len(r.goals)-1].steering = review.SteeringOf(l.Tx.Decisions().Steering(request.Winner, solution.ID))
	}
	if r.Target != nil {
		first, decisions := len(r.goals), l.Tx.Decisions().Steering(r.Target.Winner, r.Solution.ID)
		r.untried = nil
		for i, override := range review.OverridesBelow(r.Target.Line, r.Solution, decisions) {
			// The newest start at once, since a person may be waiting for them.
			if i < overridesAtOnce || slices.ContainsFunc(old, func(o *goal) bool { return o.override.ID == override.ID }) {
				add(goal{winner: r.Target.Winner, solution: r.Solution, override: override}, override.Line)
			} else {
				r.untried = append(r.untried, override)
			}
		}
		add(goal{winner: r.Target.Winner, solution: r.Solution}, r.Target.Line)
		steering := review.SteeringOf(decisions)
		for _, g := range r.goals[first:] {
			g.steering = steering
		}
	}
	for _, withdrawn := range old {
		r.abandon(l.Tx, withdrawn.root)
	}
}

// Each turn surveys every goal, so of thousands of overrides only a few are in the tree: so many that are being worked
// on, and at most mostOverrides with those that wait for review.
const overridesAtOnce, mostOverrides = 8, 128

// admitOverrides replaces the overrides that have ended by untried ones.
func (r *surveyor) admitOverrides(l *facts.Ledger) {
	if len(r.untried) == 0 {
		return
	}
	r.goals = slices.DeleteFunc(r.goals, func(g *goal) bool { return g.root.triesOverride() && g.root.status != statusOpen })
	target, room := r.goals[len(r.goals)-1], overridesAtOnce
	for _, g := range r.goals {
		if g.root.triesOverride() && !g.root.parked {
			room--
		}
	}
	// Those that are settled take no room, and so many of them no more than a moment.
	const mostLookedAt = 1000
	s := solution.ScopeIn(l, r.Solution, target.winner)
	for looked := 0; looked < mostLookedAt && len(r.untried) > 0 && room > 0 && len(r.goals) < mostOverrides; looked++ {
		g := &goal{winner: target.winner, solution: r.Solution, steering: target.steering, override: r.untried[0]}
		r.untried = r.untried[1:]
		if !review.IsSettled(s, new(g.override.Line.Then(g.override.Move).End())) {
			g.root = newNode(g, nil, g.override.Line)
			r.goals, room = slices.Insert(r.goals, len(r.goals)-1, g), room-1
		}
	}
}
