package solverctl

import (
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
	before   Result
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

func (im *importer) settleHomes(l *ledger) (err error) {
	taken := map[SolutionID]bool{}
	// A name is the surest sign, so those that match by it choose first.
	for _, byName := range []bool{true, false} {
		for _, h := range im.homes {
			if h.theirs != nil && h.solution.ID == 0 {
				h.solution = l.counterpart(*h.theirs, byName, taken)
			}
		}
	}
	for _, h := range im.homes {
		if h.theirs == nil {
			if h.solution, err = l.solutionOf(h.target); err != nil {
				return err
			}
		}
		if h.started = h.solution.ID == 0; h.started {
			if h.solution, err = l.startSolutionFor(h); err != nil {
				return err
			}
		}
		h.target.Solution = h.solution.Name
		h.before = l.standing(h)
	}
	return nil
}

// counterpart finds our solution with the root, winner and objective of another file's, or gives the zero Solution.
func (l *ledger) counterpart(theirs Solution, byName bool, taken map[SolutionID]bool) Solution {
	root := theirs.Root.End()
	for _, ours := range l.tx.Solutions() {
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

func (l *ledger) standing(h *home) Result {
	s, position := l.scopeIn(h.solution, h.target.Winner), h.target.Line.End()
	result := s.result(&position)
	if result.State == Proven {
		if plies, exact := s.exactLength(&position); exact {
			result.setLength(plies)
		}
	}
	return result
}

func (im *importer) reportHomes(l *ledger) error {
	for _, h := range im.homes {
		im.summary.Solutions = append(im.summary.Solutions, ImportedSolution{h.target, h.started, h.before, l.standing(h)})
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
