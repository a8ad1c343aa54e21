package solverctl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lastpiece/board"
	"lastpiece/db"
)

// SolutionNamed gives the solution of a name, or ErrNoSolution.
func (w *Workbench) SolutionNamed(ctx context.Context, name string) (solution Solution, err error) {
	err = w.read(ctx, func(l *ledger) error {
		solution, err = named(l.tx.Solutions(), strings.TrimSpace(name))
		return err
	})
	return solution, err
}

func named(solutions []Solution, name string) (Solution, error) {
	i := slices.IndexFunc(solutions, func(s Solution) bool { return s.Name == name })
	if i < 0 {
		return Solution{}, fmt.Errorf("%w: %q", ErrNoSolution, name)
	}
	return solutions[i], nil
}

// DefaultWinner is the side that a question about the end of a line means when it names none. That is the side to move,
// unless the position lies in a solution for the other side and the side to move has no solution, win or decision there.
func (w *Workbench) DefaultWinner(ctx context.Context, line board.Line) (winner board.Color, err error) {
	position := line.End()
	mover := position.Turn()
	winner = mover
	err = w.read(ctx, func(l *ledger) error {
		if theirs, err := l.solutionOf(Target{Line: line, Winner: mover.Other()}); err != nil || theirs.ID == 0 {
			return err
		}
		if own, err := l.solutionOf(Target{Line: line, Winner: mover}); err != nil || own.ID != 0 {
			return err
		}
		if _, won := l.winAt(&position, mover, db.Assumed); !won && len(l.tx.DecisionsAt(position.Key(), mover, 0)) == 0 {
			winner = mover.Other()
		}
		return nil
	})
	return winner, err
}

// solutionOf finds the solution that a target names, or else the one that its position lies in.
// It gives the zero Solution if there is none.
func (l *ledger) solutionOf(target Target) (Solution, error) {
	solutions, variant := l.tx.Solutions(), target.Line.Start.Variant()
	fits := func(s Solution) bool { return s.Winner == target.Winner && s.Root.Start.Variant() == variant }
	if name := strings.TrimSpace(target.Solution); name != "" {
		s, err := named(solutions, name)
		if err != nil {
			return Solution{}, err
		}
		if !fits(s) {
			return Solution{}, fmt.Errorf("the solution %q is a win for %s in %s, not for %s in %s",
				name, s.Winner.Title(), s.Root.Start.Variant(), target.Winner.Title(), variant)
		}
		return s, nil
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
	if position := target.Line.End(); position.Turn() != target.Winner {
		return l.solutionAbove(l.parentsOf(&position), byRoot), nil
	}
	return l.solutionAbove([]board.Key{end}, byRoot), nil
}

// parentsOf lists the positions from which a stored move of the winner leads to one with the defender to move.
func (l *ledger) parentsOf(position *board.Position) (parents []board.Key) {
	for _, edge := range l.tx.EdgesTo(keysOf(successors(position))...) {
		parent := edge.Parent.Position()
		if next := parent.After(edge.Move); next.Key() == position.Key() && !slices.Contains(parents, edge.Parent) {
			parents = append(parents, edge.Parent)
		}
	}
	return parents
}

// solutionAbove climbs the edges from some positions to the nearest root. It gives up after a few thousand positions.
func (l *ledger) solutionAbove(keys []board.Key, byRoot map[board.Key]Solution) Solution {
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
	for level := keys; len(level) > 0 && len(visited) < mostVisited; {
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
