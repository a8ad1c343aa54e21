package solution

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
)

func named(solutions []record.Solution, name string) (record.Solution, error) {
	i := slices.IndexFunc(solutions, func(s record.Solution) bool { return s.Name == name })
	if i < 0 {
		return record.Solution{}, fmt.Errorf("%w: %q", ErrNotFound, name)
	}
	return solutions[i], nil
}

// Of finds the solution that a target names, or else the one that its position lies in.
// It gives the zero Solution if there is none.
func Of(l *facts.Ledger, target Target) (record.Solution, error) {
	solutions, variant := l.Tx.Solutions().All(), target.Line.Start.Variant()
	fits := func(s record.Solution) bool { return s.Winner == target.Winner && s.Root.Start.Variant() == variant }
	if name := strings.TrimSpace(target.Solution); name != "" {
		s, err := named(solutions, name)
		if err != nil {
			return record.Solution{}, err
		}
		if !fits(s) {
			return record.Solution{}, fmt.Errorf("the solution %q is a win for %s in %s, not for %s in %s",
				name, s.Winner.Title(), s.Root.Start.Variant(), target.Winner.Title(), variant)
		}
		return s, nil
	}

	// A solution made small in positions lies beside another, and is meant only by its name.
	isSmall := func(s record.Solution) bool { return s.Objective == record.ForPositions }
	if slices.ContainsFunc(solutions, func(s record.Solution) bool { return fits(s) && !isSmall(s) }) {
		solutions = slices.DeleteFunc(solutions, isSmall)
	}
	// Of several solutions with one root, the oldest is meant.
	byRoot := map[board.Key]record.Solution{}
	for _, solution := range slices.Backward(solutions) {
		if root := solution.Root.End(); fits(solution) {
			byRoot[root.Key()] = solution
		}
	}
	if len(byRoot) == 0 {
		return record.Solution{}, nil
	}
	keys := board.KeysOf(board.PositionsOn(target.Line))
	for _, key := range slices.Backward(keys) {
		if solution, ok := byRoot[key]; ok {
			return solution, nil
		}
	}
	end := keys[len(keys)-1]
	if work, ok := l.Tx.Search().Work(end, target.Winner); ok {
		if solution, ok := WithID(l, work.Solution); ok {
			return solution, nil
		}
	}
	if position := target.Line.End(); position.Turn() != target.Winner {
		return solutionAbove(l, parentsOf(l, &position), byRoot), nil
	}
	return solutionAbove(l, []board.Key{end}, byRoot), nil
}

// parentsOf lists the positions from which a stored move of the winner leads to one with the defender to move.
func parentsOf(l *facts.Ledger, position *board.Position) (parents []board.Key) {
	for _, edge := range l.Tx.Facts().EdgesTo(board.KeysOf(board.Successors(position))...) {
		parent := edge.Parent.Position()
		if next := parent.After(edge.Move); next.Key() == position.Key() && !slices.Contains(parents, edge.Parent) {
			parents = append(parents, edge.Parent)
		}
	}
	return parents
}

// solutionAbove climbs the edges from some positions to the nearest root. It gives up after a few thousand positions.
func solutionAbove(l *facts.Ledger, keys []board.Key, byRoot map[board.Key]record.Solution) record.Solution {
	const mostVisited = 2000
	// Edges join the winner's positions, so a root with the defender to move is known by its defences.
	for root, solution := range byRoot {
		if position := root.Position(); position.Turn() != solution.Winner {
			for _, defended := range board.KeysOf(board.Successors(&position)) {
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
		for _, edge := range l.Tx.Facts().EdgesTo(level...) {
			parents = append(parents, edge.Parent)
		}
		level = facts.MarkRead(visited, parents)
	}
	return record.Solution{}
}

// OfOrNew is Of for work that needs one: it starts a solution if the target lies in none, or names a new one.
func OfOrNew(l *facts.Ledger, target Target) (record.Solution, error) {
	solution, err := Of(l, target)
	if solution.ID == 0 && (err == nil || errors.Is(err, ErrNotFound)) {
		return Add(l, target)
	}
	return solution, err
}

// ByRoot gives for each root the solution that is meant when none is named, as Of does.
func ByRoot(l *facts.Ledger) map[WorkKey]record.Solution {
	byRoot := map[WorkKey]record.Solution{}
	for _, solution := range l.Tx.Solutions().All() {
		root := solution.Root.End()
		key := WorkKey{root.Key(), solution.Winner}
		if older, found := byRoot[key]; !found || older.Objective == record.ForPositions && solution.Objective != record.ForPositions {
			byRoot[key] = solution
		}
	}
	return byRoot
}

type WorkKey struct {
	Position board.Key
	Winner   board.Color
}

// ErrNotFound is returned for the name of a solution that the file does not hold.
var ErrNotFound = errors.New("no such solution")
