package solverctl

import (
	"slices"

	"lastpiece/board"
	"lastpiece/db"
)

// A goal is a root of the work: the run's target, an override to try, or a request.
type goal struct {
	root     *node
	winner   board.Color
	solution Solution
	steering steering
	// override is the decision that the goal tries, and request the request that it answers. Both are zero for the target.
	override Decision
	request  Request
	spent    db.Nodes
	// steeredLeaves counts the positions to search that the survey has so far found after a person's move.
	steeredLeaves int
	// reached holds the node by which the survey first came to each position.
	reached map[clockedKey]*node
}

// A clockedKey is a position with its clock. No line can come to one twice.
type clockedKey struct {
	position board.Key
	clock    board.Plies
}

func (g *goal) isRequest() bool { return g.request.ID != 0 }

// steering is what the decisions in force ask of each position.
type steering map[board.Key]steer

type steer struct {
	// moves are those that a person has approved or overridden, the latest last.
	moves   []board.Move
	skipped bool
	// moreTime counts how often a person has asked for it.
	moreTime int
}

// doublings is how often a person's word has doubled the position's allowance.
func (s steer) doublings() int { return len(s.moves) + 2*s.moreTime }

func steeringOf(decisions []Decision) steering {
	all := steering{}
	for _, decision := range decisions {
		position := decision.Line.End()
		s := all[position.Key()]
		switch decision.Action {
		case Approve, Override:
			s.moves = append(s.moves, decision.Move)
		case MoreTime:
			s.moreTime++
		}
		all[position.Key()] = s
		for key := range assumptionsOf(decision) {
			s := all[key]
			s.skipped = true
			all[key] = s
		}
	}
	return all
}

// renewGoals reads the requests and decisions again. A goal that stays keeps its tree.
func (r *run) renewGoals(l *ledger) {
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
			r.interrupt(func(s *search) bool { return !s.isLent() })
		}
		r.goals = append(r.goals, g)
	}
	for _, request := range l.tx.Requests() {
		solution, _ := l.solutionWithID(request.Solution)
		wanted := goal{winner: request.Winner, solution: solution, request: request}
		add(wanted, request.Line)
		r.goals[len(r.goals)-1].steering = steeringOf(l.tx.Steering(request.Winner, solution.ID))
	}
	if r.target != nil {
		first, decisions := len(r.goals), l.tx.Steering(r.target.Winner, r.solution.ID)
		r.untried = nil
		for i, override := range overridesBelow(r.target.Line, r.solution, decisions) {
			// The newest start at once, since a person may be waiting for them.
			if i < overridesAtOnce || slices.ContainsFunc(old, func(o *goal) bool { return o.override.ID == override.ID }) {
				add(goal{winner: r.target.Winner, solution: r.solution, override: override}, override.Line)
			} else {
				r.untried = append(r.untried, override)
			}
		}
		add(goal{winner: r.target.Winner, solution: r.solution}, r.target.Line)
		steering := steeringOf(decisions)
		for _, g := range r.goals[first:] {
			g.steering = steering
		}
	}
	for _, withdrawn := range old {
		r.abandon(l.tx, withdrawn.root)
	}
}

// Each turn surveys every goal, so of thousands of overrides only a few are in the tree: so many that are being worked
// on, and at most mostOverrides with those that wait for review.
const overridesAtOnce, mostOverrides = 8, 128

// admitOverrides replaces the overrides that have ended by untried ones.
func (r *run) admitOverrides(l *ledger) {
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
	s := l.scopeIn(r.solution, target.winner)
	for looked := 0; looked < mostLookedAt && len(r.untried) > 0 && room > 0 && len(r.goals) < mostOverrides; looked++ {
		g := &goal{winner: target.winner, solution: r.solution, steering: target.steering, override: r.untried[0]}
		r.untried = r.untried[1:]
		if !s.isSettled(new(g.override.Line.Then(g.override.Move).End())) {
			g.root = newNode(g, nil, g.override.Line)
			r.goals, room = slices.Insert(r.goals, len(r.goals)-1, g), room-1
		}
	}
}
