package solverctl

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lastpiece/board"
)

// A home is a root of the file, and the solution that it lies in or starts.
type home struct {
	target Target
	// theirs is the solution in another database, if the home is one.
	theirs *Solution

	// These are set by settleHomes.
	solution Solution
	started  bool
}

func (im *importer) home(target Target) *home {
	im.homes = append(im.homes, &home{target: target})
	return im.homes[len(im.homes)-1]
}

// solutionID is zero for no home, which for a decision means every solution.
func (h *home) solutionID() SolutionID {
	if h == nil {
		return 0
	}
	return h.solution.ID
}

// settleHomes finds our solution for each root. Those of another database are first all looked for among ours as they
// were, so that its own solutions stay apart.
func (im *importer) settleHomes(ctx context.Context) error {
	var failure error
	err := im.read(ctx, func(l *ledger) error {
		ours, taken := l.tx.Solutions(), map[SolutionID]bool{}
		// A name is the surest sign, so those that match by it choose first.
		for _, byName := range []bool{true, false} {
			for _, h := range im.homes {
				if h.theirs != nil && h.solution.ID == 0 {
					h.solution = counterpart(ours, *h.theirs, byName, taken)
				}
			}
		}
		for _, h := range im.homes {
			if h.theirs != nil && h.solution.ID == 0 && h.theirs.Objective == ForLength {
				if around, _ := l.solutionOf(h.target); around.Objective == ForLength {
					h.solution = around
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	err = inTurns(ctx, im, im.homes, func(l *ledger, h *home) { failure = cmp.Or(failure, l.settle(h)) })
	return cmp.Or(err, failure)
}

func (l *ledger) settle(h *home) (err error) {
	if h.theirs == nil {
		if h.solution, err = l.solutionOf(h.target); err != nil {
			return err
		}
	}
	if h.solution.ID == 0 {
		h.started = true
		h.solution, err = l.startSolutionFor(h)
	}
	h.target.Solution = h.solution.Name
	return err
}

// counterpart finds our solution with the root, winner and objective of another file's, or gives the zero Solution.
func counterpart(solutions []Solution, theirs Solution, byName bool, taken map[SolutionID]bool) Solution {
	root := theirs.Root.End()
	for _, ours := range solutions {
		end := ours.Root.End()
		fits := end.Key() == root.Key() && end.Clock() == root.Clock() && ours.Winner == theirs.Winner && ours.Objective == theirs.Objective
		if fits && !taken[ours.ID] && (!byName || ours.Name == theirs.Name || strings.HasPrefix(ours.Name, theirs.Name+" (")) {
			taken[ours.ID] = true
			return ours
		}
	}
	return Solution{}
}

func (l *ledger) startSolutionFor(h *home) (Solution, error) {
	if h.theirs == nil {
		return l.addSolution(h.target)
	}
	solution := *h.theirs
	if solution.Name = l.freeName(solution.Name); l.checkName(solution.Name, 0) != nil {
		solution.Name = l.freeName(defaultName(h.target))
	}
	return l.tx.AddSolution(solution), nil
}

// standing is a position's result in a solution, with the exact length unless that takes a long walk.
func (l *ledger) standing(solution Solution, position board.Position) Result {
	s := l.scopeIn(solution, solution.Winner)
	result := s.result(&position)
	// A solution that does not replay must not keep out the file that may mend it.
	_, _ = s.sharpen(l.ctx, &position, &result, quickCount)
	return result
}

func (im *importer) noteStandings(l *ledger) error {
	im.before = map[SolutionID]Result{}
	for _, solution := range l.tx.Solutions() {
		im.before[solution.ID] = l.standing(solution, solution.Root.End())
	}
	return nil
}

// reportSolutions lists those that the file speaks of, and then the others that have changed.
func (im *importer) reportSolutions(l *ledger) error {
	listed := map[SolutionID]bool{}
	report := func(solution Solution) ImportedSolution {
		before, existed := im.before[solution.ID]
		listed[solution.ID] = true
		return ImportedSolution{Target: TargetOf(solution), Started: !existed, Before: before, After: l.standing(solution, solution.Root.End())}
	}
	for _, h := range im.homes {
		if listed[h.solution.ID] {
			continue
		}
		entry := report(h.solution)
		if end := h.target.Line.End(); end.Key() != new(h.solution.Root.End()).Key() {
			entry.Part = &ImportedPart{h.target.Line, l.standing(h.solution, end)}
		}
		im.summary.Solutions = append(im.summary.Solutions, entry)
	}
	for _, solution := range l.tx.Solutions() {
		if _, existed := im.before[solution.ID]; listed[solution.ID] || !existed {
			continue
		}
		if entry := report(solution); entry.stands(entry.Before) != entry.stands(entry.After) {
			im.summary.Solutions = append(im.summary.Solutions, entry)
		}
	}
	return nil
}

// solutionsByRoot gives for each root the solution that is meant when none is named, as solutionOf does.
func (l *ledger) solutionsByRoot() map[workKey]Solution {
	byRoot := map[workKey]Solution{}
	for _, solution := range l.tx.Solutions() {
		root := solution.Root.End()
		key := workKey{root.Key(), solution.Winner}
		if older, found := byRoot[key]; !found || older.Objective == ForPositions && solution.Objective != ForPositions {
			byRoot[key] = solution
		}
	}
	return byRoot
}

// isPlayable reports whether a line can be stored: one that goes on after a draw could not be read back.
func isPlayable(line board.Line) bool {
	return len(line.Moves) <= board.MaxLinePlies &&
		!slices.ContainsFunc(positionsOn(line)[:len(line.Moves)], func(p board.Position) bool { return p.Outcome() != board.Ongoing })
}
