package importer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

// A destination is a root of the file, and the solution that it lies in or starts.
type destination struct {
	target solution.Target
	// theirs is the solution in another database, if the destination is one.
	theirs *record.Solution

	// These are set by findSolutions.
	solution record.Solution
	started  bool
}

func (im *run) addDestination(target solution.Target) *destination {
	im.destinations = append(im.destinations, &destination{target: target})
	return im.destinations[len(im.destinations)-1]
}

// solutionID is zero for no destination, which for a decision means every solution.
func (h *destination) solutionID() record.SolutionID {
	if h == nil {
		return 0
	}
	return h.solution.ID
}

// findSolutions finds our solution for each root. Those of another database are first all looked for among ours as they
// were, so that its own solutions stay apart.
func (im *run) findSolutions(ctx context.Context) error {
	var failure error
	err := im.Facts.Read(ctx, func(l *facts.Ledger) error {
		ours, taken := l.Tx.Solutions().All(), map[record.SolutionID]bool{}
		// A name is the surest sign, so those that match by it choose first.
		for _, byName := range []bool{true, false} {
			for _, h := range im.destinations {
				if h.theirs != nil && h.solution.ID == 0 {
					h.solution = counterpart(ours, *h.theirs, byName, taken)
				}
			}
		}
		for _, h := range im.destinations {
			if h.theirs != nil && h.solution.ID == 0 && h.theirs.Objective == record.ForLength {
				if around, _ := solution.Of(l, h.target); around.Objective == record.ForLength {
					h.solution = around
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	err = inTurns(ctx, im, im.destinations, func(l *facts.Ledger, h *destination) { failure = cmp.Or(failure, findSolution(l, h)) })
	return cmp.Or(err, failure)
}

func findSolution(l *facts.Ledger, h *destination) (err error) {
	if h.theirs == nil {
		if h.solution, err = solution.Of(l, h.target); err != nil {
			return err
		}
	}
	if h.solution.ID == 0 {
		h.started = true
		h.solution, err = startSolutionFor(l, h)
	}
	h.target.Solution = h.solution.Name
	return err
}

// counterpart finds our solution with the root, winner and objective of another file's, or gives the zero Solution.
func counterpart(solutions []record.Solution, theirs record.Solution, byName bool, taken map[record.SolutionID]bool) record.Solution {
	root := theirs.Root.End()
	for _, ours := range solutions {
		end := ours.Root.End()
		fits := end.Key() == root.Key() && end.Clock() == root.Clock() && ours.Winner == theirs.Winner && ours.Objective == theirs.Objective
		if fits && !taken[ours.ID] && (!byName || ours.Name == theirs.Name || strings.HasPrefix(ours.Name, theirs.Name+" (")) {
			taken[ours.ID] = true
			return ours
		}
	}
	return record.Solution{}
}

func startSolutionFor(l *facts.Ledger, h *destination) (record.Solution, error) {
	if h.theirs == nil {
		return solution.Add(l, h.target)
	}
	sol := *h.theirs
	if sol.Name = solution.FreeName(l, sol.Name); solution.CheckName(l, sol.Name, 0) != nil {
		sol.Name = solution.FreeName(l, solution.DefaultName(h.target))
	}
	return l.Tx.Solutions().AddSolution(sol), nil
}

// standing is a position's result in a solution, with the exact length unless that takes a long walk.
func standing(l *facts.Ledger, sol record.Solution, position board.Position) solution.Result {
	s := solution.ScopeIn(l, sol, sol.Winner)
	result := s.Result(&position)
	// A solution that does not replay must not keep out the file that may mend it.
	_, _ = s.Sharpen(l.Ctx, &position, &result, solution.QuickCount)
	return result
}

func (im *run) noteStandings(l *facts.Ledger) error {
	im.before = map[record.SolutionID]solution.Result{}
	for _, solution := range l.Tx.Solutions().All() {
		im.before[solution.ID] = standing(l, solution, solution.Root.End())
	}
	return nil
}

// reportSolutions lists those that the file speaks of, and then the others that have changed.
func (im *run) reportSolutions(l *facts.Ledger) error {
	listed := map[record.SolutionID]bool{}
	report := func(sol record.Solution) ImportedSolution {
		before, existed := im.before[sol.ID]
		listed[sol.ID] = true
		return ImportedSolution{Target: solution.TargetOf(sol), Started: !existed, Before: before, After: standing(l, sol, sol.Root.End())}
	}
	for _, h := range im.destinations {
		if listed[h.solution.ID] {
			continue
		}
		entry := report(h.solution)
		if end := h.target.Line.End(); end.Key() != new(h.solution.Root.End()).Key() {
			entry.Part = &ImportedPart{h.target.Line, standing(l, h.solution, end)}
		}
		im.summary.Solutions = append(im.summary.Solutions, entry)
	}
	for _, solution := range l.Tx.Solutions().All() {
		if _, existed := im.before[solution.ID]; listed[solution.ID] || !existed {
			continue
		}
		if entry := report(solution); entry.stands(entry.Before) != entry.stands(entry.After) {
			im.summary.Solutions = append(im.summary.Solutions, entry)
		}
	}
	return nil
}

// isPlayable reports whether a line can be stored: one that goes on after a draw could not be read back.
func isPlayable(line board.Line) bool {
	return len(line.Moves) <= board.MaxLinePlies &&
		!slices.ContainsFunc(board.PositionsOn(line)[:len(line.Moves)], func(p board.Position) bool { return p.Outcome() != board.Ongoing })
}
