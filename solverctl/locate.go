package solverctl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lastpiece/board"
)

// solutionOf finds the solution that a target names, or else the one that its position lies in.
// It gives the zero Solution if there is none.
func (l *ledger) solutionOf(target Target) (Solution, error) {
	solutions, variant := l.tx.Solutions(), target.Line.Start.Variant()
	fits := func(s Solution) bool { return s.Winner == target.Winner && s.Root.Start.Variant() == variant }
	if name := strings.TrimSpace(target.Solution); name != "" {
		i := slices.IndexFunc(solutions, func(s Solution) bool { return s.Name == name })
		if i < 0 {
			return Solution{}, fmt.Errorf("%w: %q", ErrNoSolution, name)
		}
		if s := solutions[i]; !fits(s) {
			return Solution{}, fmt.Errorf("the solution %q is a win for %s in %s, not for %s in %s",
				name, s.Winner.Title(), s.Root.Start.Variant(), target.Winner.Title(), variant)
		}
		return solutions[i], nil
	}

	// A solution made small in positions lies beside another, and is meant only by its name.
	isSmall := func(s Solution) bool { return s.Objective == ForPositions }
	if slices.ContainsFunc(solutions, func(s Solution) bool { return fits(s) && !isSmall(s) }) {
		solutions = slices.DeleteFunc(solutions, isSmall)
	}
	// Of several solutions with one root, the oldest is meant.
	byRoot := map[board.Key]Solution{}
	for _, solution := range slices.Backward(solutions) {
		if root := solution.Root.End(); fits(solution) {
			byRoot[root.Key()] = solution
		}
	}
	if len(byRoot) == 0 {
		return Solution{}, nil
	}
	keys := keysOf(positionsOn(target.Line))
	for _, key := range slices.Backward(keys) {
		if solution, ok := byRoot[key]; ok {
			return solution, nil
		}
	}
	end := keys[len(keys)-1]
	if work, ok := l.tx.Work(end, target.Winner); ok {
		if solution, ok := l.solutionWithID(work.Solution); ok {
			return solution, nil
		}
	}
	return l.solutionAbove(end, byRoot), nil
}

// solutionAbove climbs the edges from a position to the nearest root. It gives up after a few thousand positions.
func (l *ledger) solutionAbove(key board.Key, byRoot map[board.Key]Solution) Solution {
	const mostVisited = 2000
	// Edges join the winner's positions, so a root with the defender to move is known by its defences.
	for root, solution := range byRoot {
		if position := root.Position(); position.Turn() != solution.Winner {
			for _, defended := range keysOf(successors(&position)) {
				if _, isRoot := byRoot[defended]; !isRoot {
					byRoot[defended] = solution
				}
			}
		}
	}
	visited := map[board.Key]bool{}
	for level := []board.Key{key}; len(level) > 0 && len(visited) < mostVisited; {
		var parents []board.Key
		for _, key := range level {
			if solution, ok := byRoot[key]; ok {
				return solution
			}
		}
		for _, edge := range l.tx.EdgesTo(level...) {
			parents = append(parents, edge.Parent)
		}
		level = markRead(visited, parents)
	}
	return Solution{}
}

// solutionFor is solutionOf for work that needs a home: it starts a solution if the target lies in none, or names a new one.
func (l *ledger) solutionFor(target Target) (Solution, error) {
	solution, err := l.solutionOf(target)
	if solution.ID == 0 && (err == nil || errors.Is(err, ErrNoSolution)) {
		return l.addSolution(target)
	}
	return solution, err
}

// adopt gives the target the name of its solution, which it starts if need be.
func (w *Workbench) adopt(ctx context.Context, target *Target) (solution Solution, err error) {
	err = w.write(ctx, func(l *ledger) error {
		solution, err = l.solutionFor(*target)
		return err
	})
	target.Solution = solution.Name
	return solution, err
}
