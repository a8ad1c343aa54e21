package search

import (
	"cmp"
	"math"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// A goal is a root of the search. All ask whether there is a win, some within a length.
type goal struct {
	kind     goalKind
	line     board.Line
	winner   board.Color
	within   board.Plies
	solution record.Solution
	steering review.Steering
	// leaps says that a lowering goal gives the moves of long wins no lead: see leap.go.
	leaps bool
	// hasOverrides says that the solution may play other wins than the shortest.
	hasOverrides bool
	// override is the decision that the goal tries, and request the request that it answers.
	override record.Decision
	request  record.Request

	// status is what the last descent found.
	status status
	// Goals share the threads so that each has spent in proportion to its weight.
	spent  proof.Nodes
	weight float64
	// effort is that of the root, in all runs.
	effort proof.Nodes
}

// A goalKind is lower for what comes first among goals that have had equal shares.
type goalKind uint8

const (
	answering goalKind = iota
	overriding
	solving
	// lowering looks for a shorter win, and raising shows that there is none within a length.
	lowering
	raising
)

func (g *goal) isBounded() bool { return g.kind >= lowering }

func (g *goal) mends() bool { return g.kind == lowering && !g.leaps }

func (g *goal) searchesRoot() bool { return g.kind == answering && g.request.Step <= job.DeepestStep }

// turn rises when the goal has had twice as much. Until then it keeps the threads, and the prover's table stays warm.
func (g *goal) turn() int { return math.Ilogb(1 + float64(g.spent)/g.weight) }

// goals are all that a run works on.
type goals struct {
	// requests come in the order of the queue, and overrides the newest first.
	requests, overrides []*goal
	// target is nil for a run that only answers requests.
	target *goal
	// shortenings are those of the target, or of its closed parts.
	shortenings []*shortening
	rebuilds    rebuilds
	// answered holds the requests that have ended, since the store hears of that a moment later.
	answered map[record.RequestID]bool
}

// renew reads the requests and decisions again. A goal that stays keeps what it has spent.
func (all *goals) renew(l *facts.Ledger) {
	old := map[record.DecisionID]*goal{}
	for _, g := range all.overrides {
		old[g.override.ID] = g
	}
	requests := all.requests
	all.requests, all.overrides = nil, nil
	for _, request := range l.Tx.Requests().All() {
		g := &goal{kind: answering, line: request.Line, winner: request.Winner, request: request, weight: 1}
		if i := slices.IndexFunc(requests, func(o *goal) bool { return o.request.ID == request.ID }); i >= 0 {
			g = requests[i]
		}
		g.solution, _ = solution.WithID(l, request.Solution)
		g.steering = review.SteeringOf(l.Tx.Decisions().Steering(request.Winner, g.solution.ID))
		if !all.answered[request.ID] {
			all.requests = append(all.requests, g)
		}
	}
	target := all.target
	if target == nil {
		return
	}
	decisions := l.Tx.Decisions().Steering(target.winner, target.solution.ID)
	target.steering, target.status = review.SteeringOf(decisions), open
	target.hasOverrides = len(l.Tx.Decisions().Overrides(target.winner, target.solution.ID)) > 0
	all.rebuilds.steerLike(target)
	for _, override := range review.OverridesBelow(target.line, target.solution, decisions) {
		g := cmp.Or(old[override.ID], &goal{kind: overriding, line: override.Line, winner: target.winner, solution: target.solution, override: override, weight: 1})
		if g.steering = target.steering; g.status == skipped {
			g.status = open
		}
		all.overrides = append(all.overrides, g)
	}
}

// byUrgency lists the goals that may have work.
func (all *goals) byUrgency() []*goal {
	urgent := slices.DeleteFunc(slices.Clone(all.overrides), func(g *goal) bool { return !g.status.isOpen() })
	if all.target != nil && len(all.rebuilds.pending) == 0 && !all.rebuilds.alone {
		urgent = append(urgent, all.target)
	}
	for _, s := range all.shortenings {
		urgent = append(urgent, s.goals()...)
	}
	slices.SortStableFunc(urgent, func(a, b *goal) int { return cmp.Compare(a.turn(), b.turn()) })
	for _, b := range all.rebuilds.pending {
		urgent = append(urgent, b.goal())
	}
	return slices.Concat(all.requests, urgent)
}

func (all *goals) haveWork() bool {
	return slices.ContainsFunc(all.byUrgency(), func(g *goal) bool { return g.status.isOpen() })
}

func (all *goals) has(g *goal) bool {
	return g.kind >= solving || slices.Contains(all.requests, g) || slices.Contains(all.overrides, g)
}
