package shorten

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// A trimming is a run that works on length. It shares its effort between three lanes.
type trimming struct {
	*run
	tallies map[db.Try]*tally
	// standing is the target's result as last seen.
	standing solution.Result
	// lane is that of the last attempt.
	lane  lane
	spent [laneCount]proof.Nodes

	// stride is how many plies the run tries to save at once. Since it was set, strideSpent has brought no success.
	stride                       board.Plies
	strideSpent, strideAllowance proof.Nodes
	// counted is the run's effort when the size was last counted.
	counted proof.Nodes
}

type lane uint8

const (
	// lowering looks for a shorter win along the longest lines.
	lowering lane = iota
	// raising exhausts the target one length after another, from below.
	raising
	// overriding solves the moves that people have put forward.
	overriding
	laneCount
)

// shortenLines works until the target takes no more than enough plies, or no lane has anything left to try.
func (s *run) shortenLines(ctx context.Context, enough board.Plies) error {
	if err := s.turnTo(ctx, record.ForLength, 0); err != nil {
		return err
	}
	t := &trimming{run: s, tallies: map[db.Try]*tally{}}
	for {
		var next attempt
		var standing solution.Result
		err := t.Solutions.Within(deadline.Lasting(ctx), t.target, func(s *solution.Scope) error {
			p, root := t.newPlanner(s), t.target.Line.End()
			standing = s.Result(&root)
			_, standing.Plies = p.played(&root)
			t.adapt(standing)
			if standing.Plies > enough {
				next, t.lane = t.choose(p, standing)
			}
			return nil
		})
		if err == nil {
			err = t.note(ctx, standing)
		}
		if err != nil || next.tally == nil || ctx.Err() != nil {
			return err
		}
		spent, err := t.try(ctx, next, t.lane)
		if err != nil {
			return err
		}
		t.spent[t.lane] += spent
		if t.lane == lowering {
			t.strideSpent += spent
		}
	}
}

func (t *trimming) total() proof.Nodes {
	return t.spent[lowering] + t.spent[raising] + t.spent[overriding]
}

// least is the budget of a first try: enough that the bookkeeping around it does not count.
func (t *trimming) least() proof.Nodes {
	return max(1, t.budgets.Patience>>13) * proof.Nodes(t.Runners.Options.Threads)
}

func (t *trimming) newPlanner(s *solution.Scope) *planner {
	const mostTallies = 1 << 20
	if len(t.tallies) > mostTallies {
		clear(t.tallies)
	}
	p := &planner{Scope: s, played: s.StoredWins(), tallies: t.tallies, known: t.known, least: t.least(), moreTime: map[board.Key]int{}}
	for _, decision := range s.Tx.Decisions().Steering(s.Winner, s.Solution.ID) {
		if position := decision.Line.End(); decision.Action == record.MoreTime {
			p.moreTime[position.Key()]++
		}
	}
	return p
}

// adapt doubles the stride after a success that cost no more than the last, and halves it when twice that cost has
// brought none. A first proof is often three times too long, and a move at a time would store a solution for each.
func (t *trimming) adapt(standing solution.Result) {
	switch {
	case t.stride == 0:
		t.stride, t.strideAllowance = 2, 8*t.least()
	case standing.Plies < t.standing.Plies && t.standing.Plies-standing.Plies >= t.stride:
		if t.strideSpent <= t.strideAllowance/2 {
			t.stride *= 2
		}
		t.strideSpent, t.strideAllowance = 0, max(2*t.strideSpent, 8*t.least())
	case t.strideSpent > t.strideAllowance && t.stride > 2:
		t.stride, t.strideSpent = t.stride/2, 0
	}
	t.stride = max(2, min(t.stride, (standing.Plies-standing.AtLeast)/2)&^1)
}

// choose picks the next attempt from the lane that has had the least of its share. It has no tally if none is left.
func (t *trimming) choose(p *planner, standing solution.Result) (next attempt, chosen lane) {
	// The fewer the pieces, and the nearer the bound is to the length, the likelier it is that raising it ends the work.
	root := t.target.Line.End()
	steps := proof.Nodes(min((standing.Plies - standing.AtLeast).Moves(), 1+root.Occupied().Count()/9))
	used := [laneCount]proof.Nodes{lowering: t.spent[lowering], raising: t.spent[raising] * steps, overriding: t.spent[overriding]}
	// The prover keeps a position's estimates for one length only, so each change of lane loses some.
	used[t.lane] -= used[t.lane] / 3
	for range laneCount {
		for l := range laneCount {
			if used[l] < used[chosen] {
				chosen = l
			}
		}
		var found bool
		switch {
		case chosen == overriding:
			next, found = p.openOverride(t.target.Line)
		case standing.BestPossible():
		case chosen == lowering:
			next, found = t.lower(p, standing)
		default:
			next = p.attemptAt(t.target.Line, standing.AtLeast, db.ShorterWin)
			// With overrides the solution may be longer than the shortest win, which is then no news.
			shortest, _ := p.WinAt(&next.position, p.Winner, proof.Proven)
			found = !p.isRuledOut(&next) && shortest.Plies > next.Within
		}
		if found {
			if chosen != overriding {
				p.narrow(&next)
			}
			return next, chosen
		}
		used[chosen] = db.Exhausted
	}
	return attempt{}, chosen
}

func (t *trimming) lower(p *planner, standing solution.Result) (attempt, bool) {
	for {
		root := p.attemptAt(t.target.Line, standing.Plies-t.stride, db.ShorterWin)
		if next, price := p.cheapest(root); price < hopeless || t.stride == 2 {
			return next, price < hopeless
		}
		t.stride, t.strideSpent = max(2, t.stride/2&^1), 0
	}
}

// openOverride is an attempt to prove the override that has had the least effort, of those that are still open.
func (p *planner) openOverride(target board.Line) (next attempt, found bool) {
	start, root := target.End(), p.Solution.Root.End()
	for _, decision := range p.Tx.Decisions().Steering(p.Winner, p.Solution.ID) {
		position := decision.Line.End()
		if decision.Action != record.Override || p.Overrides[position.Key()] != decision.Move {
			continue
		}
		if start != root && !passesThrough(decision.Line, start.Key()) {
			continue
		}
		a := p.attemptAt(decision.Line.Then(decision.Move), 0, db.AnyWin)
		if !review.IsSettled(p.Scope, &a.position) && a.tally.failed != db.Exhausted && (!found || a.tally.spent < next.tally.spent) {
			next, found = a, true
		}
	}
	return next, found
}

func passesThrough(line board.Line, key board.Key) bool {
	return slices.Contains(board.KeysOf(board.PositionsOn(line)), key)
}

// note reports and records a change of the length or the bound. The size is counted when that costs little beside
// the search since the last count.
func (t *trimming) note(ctx context.Context, standing solution.Result) error {
	const nodesPerCounted = 500
	last := t.standing
	t.standing = standing
	if standing.Plies == last.Plies && standing.AtLeast == last.AtLeast {
		return nil
	}
	if standing.Plies < last.Plies {
		t.report.Log(job.Detail, t.target.Line, "shortened to %d plies", standing.Plies)
	} else if last.Plies > 0 && standing.AtLeast > last.AtLeast {
		t.report.Log(job.Detail, t.target.Line, "no win takes fewer than %d plies", standing.AtLeast)
	}
	if affordable := board.Positions(t.total()-t.counted) / nodesPerCounted; !standing.PositionsExact && affordable > standing.Positions {
		view, measured, err := t.Solutions.StatusUpTo(ctx, t.target, 2*affordable)
		t.counted = t.total()
		if err == nil {
			standing, err = view.Result, t.Solutions.Keep(ctx, measured)
		}
		if err != nil && ctx.Err() == nil {
			return err
		}
	}
	return t.Facts.DB.Update(deadline.Lasting(ctx), func(tx *db.Tx) error {
		t.mark(tx, standing)
		if standing.Plies < last.Plies || standing.BestPossible() {
			t.releaseReviews(tx)
		}
		return nil
	})
}
