package search

import (
	"cmp"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/tables"
)

// A rebuild is the work on a position whose length a guide states: first any proof, and then one that is no longer.
// The guide's walk keeps to the length where it can, so little is left for the second goal, and a wrong length
// costs only that goal's budget.
type rebuild struct {
	solving, lowering *goal
	stated            guide.Length
	budget            proof.Nodes
}

// rebuilds are those of a run. They come before its target.
type rebuilds struct {
	pending []*rebuild
	// alone says that the run ends with them.
	alone bool
}

// plan finds the first positions with a stated length, down to the defender's first choice, the smallest first.
func (all *rebuilds) plan(r *run, l *facts.Ledger) {
	target := r.goals.target
	if target == nil || r.guides == nil {
		return
	}
	_, proven := l.WinAt(new(target.line.End()), target.winner, proof.Proven)
	variant := target.line.Start.Variant()
	if lacking := slices.DeleteFunc(r.guides.Tables(variant), l.Stock.Usable); len(lacking) > 0 && !proven {
		r.report.Log(job.Warning, target.line, "some of the guide's wins may not be found without more endgame tables: `%s` builds them", tables.Command(variant, lacking...))
	}
	var unguided int
	for _, line := range firstStated(r.guides, target, proven) {
		end, stated := line.End(), r.guides.Length(line)
		if stated.Plies == 0 {
			if _, won := l.WinAt(&end, target.winner, proof.Proven); !won {
				unguided++
			}
			continue
		}
		within := max(stated.Plies, r.enoughAt(line))
		all.pending = append(all.pending, &rebuild{
			solving:  &goal{kind: solving, line: line, winner: target.winner, solution: target.solution, weight: 1},
			lowering: &goal{kind: lowering, line: line, winner: target.winner, solution: target.solution, weight: 1, within: within},
			stated:   stated, budget: r.Budgets.Patience + r.Budgets.FirstSlice*proof.Nodes(stated.Lines),
		})
	}
	slices.SortStableFunc(all.pending, func(a, b *rebuild) int { return cmp.Compare(a.stated.Lines, b.stated.Lines) })
	all.steerLike(target)
	if r.OnlyGuided && len(all.pending) > 0 && unguided > 0 && r.guides.GivenAreExported() {
		all.alone = true
		r.report.Log(job.Warning, target.line, "the replies that have no guide (%d) are left open: a run without --guide goes on with them", unguided)
	}
}

// firstStated follows the guide to a stated length, or else lists the replies at the defender's first choice.
func firstStated(guides *guide.Set, target *goal, proven bool) (lines []board.Line) {
	line := target.line
	for position := line.End(); position.Outcome() == board.Ongoing; position = line.End() {
		moves := position.Moves()
		switch {
		case guides.Length(line).Plies > 0:
			return []board.Line{line}
		case len(moves) > 1 && position.Turn() != target.winner:
			for _, reply := range moves {
				lines = append(lines, line.Then(reply))
			}
			return lines
		case len(moves) > 1:
			// Without a length, nothing says that the guide's move is better than a proof's or a person's.
			moves[0] = guides.Move(line)
			if chosen := target.steering[position.Key()].Moves; proven || moves[0] == board.NoMove || len(chosen) > 0 && chosen[len(chosen)-1] != moves[0] {
				return nil
			}
		}
		line = line.Then(moves[0])
	}
	return nil
}

// steerLike gives them the decisions of the target.
func (all *rebuilds) steerLike(target *goal) {
	for _, b := range all.pending {
		b.solving.steering, b.lowering.steering, b.solving.status = target.steering, target.steering, open
	}
}

// goal is the one of the two that is due.
func (b *rebuild) goal() *goal {
	if b.solving.status.isOpen() {
		return b.solving
	}
	return b.lowering
}

// finish ends those that have nothing left to do.
func (all *rebuilds) finish(r *run) {
	all.pending = slices.DeleteFunc(all.pending, func(b *rebuild) bool {
		lowers := b.solving.status == closed && r.Level == Full
		if b.solving.status.isOpen() || lowers && b.lowering.status.isOpen() && b.lowering.spent < b.budget {
			return false
		}
		if lowers && b.lowering.status != closed {
			r.report.Log(job.Warning, b.lowering.line, "proven, but no win was found within the guide's %d plies", b.stated.Plies)
		}
		if b.solving.status.isFailure() {
			// The guide is wrong about its line, and the search above must choose another or give the verdict.
			all.alone = false
		}
		r.interrupt(func(t *task) bool { return t.at.goal == b.lowering })
		r.again = true
		return true
	})
}
