package solverctl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lastpiece/board"
	"lastpiece/db"
)

// ErrBadName is returned for a solution's name that is empty, too long, not one line of text, or taken.
var ErrBadName = errors.New("cannot use the name")

const maxNameLength = 200

// A Summary is a solution with where it stands.
type Summary struct {
	Solution
	Result Result
	// Closed of Replies defences are closed: those at the root, or after the winner's move there.
	Closed, Replies int
}

// Solutions lists the file's solutions, the oldest first.
func (w *Workbench) Solutions(ctx context.Context) (summaries []Summary, err error) {
	err = w.read(ctx, func(l *ledger) error {
		for _, solution := range l.tx.Solutions() {
			s, position := l.scopeIn(solution, solution.Winner), solution.Root.End()
			summary := Summary{Solution: solution, Result: s.result(&position)}
			if summary.Result.Move != board.NoMove {
				position.Play(summary.Result.Move)
			}
			if position.Turn() != solution.Winner {
				summary.Closed, summary.Replies = s.countClosed(&position)
			}
			summaries = append(summaries, summary)
		}
		return nil
	})
	return summaries, err
}

// CreateSolution starts a solution at the target, named target.Solution or else after its moves.
func (w *Workbench) CreateSolution(ctx context.Context, target Target) (solution Solution, err error) {
	err = w.write(ctx, func(l *ledger) error {
		solution, err = l.addSolution(target)
		return err
	})
	return solution, err
}

func (l *ledger) addSolution(target Target) (Solution, error) {
	name := strings.TrimSpace(target.Solution)
	if name == "" {
		name = l.freeName(defaultName(target))
	}
	if err := l.checkName(name, 0); err != nil {
		return Solution{}, err
	}
	return l.tx.AddSolution(Solution{Name: name, Root: target.Line, Winner: target.Winner, Objective: db.ForLength}), nil
}

func defaultName(target Target) string {
	end := target.Line.End()
	name := target.Line.String()
	if target.Line.Start != board.Start(end.Variant()) || len(name) > maxNameLength/2 {
		name = end.EPD()
	} else if name == "" {
		name = "Start position"
	}
	if end.Variant() != board.Antichess {
		name = end.Variant().Title() + " " + name
	}
	if end.Turn() != target.Winner {
		name += " for " + target.Winner.Title()
	}
	return name
}

func (l *ledger) freeName(wanted string) string {
	solutions, name := l.tx.Solutions(), wanted
	for number := 2; slices.ContainsFunc(solutions, func(s Solution) bool { return s.Name == name }); number++ {
		name = fmt.Sprintf("%s (%d)", wanted, number)
	}
	return name
}

func (l *ledger) checkName(name string, owner SolutionID) error {
	switch {
	case name == "":
		return fmt.Errorf("%w: it is empty", ErrBadName)
	case utf8.RuneCountInString(name) > maxNameLength:
		return fmt.Errorf("%w: it is longer than %d characters", ErrBadName, maxNameLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("%w %q: it must be one line of text", ErrBadName, name)
	case slices.ContainsFunc(l.tx.Solutions(), func(s Solution) bool { return s.Name == name && s.ID != owner }):
		return fmt.Errorf("%w %q: another solution has it", ErrBadName, name)
	}
	return nil
}

// RenameSolution gives a solution a new name and tags.
func (w *Workbench) RenameSolution(ctx context.Context, id SolutionID, name string, tags []string) error {
	return w.write(ctx, func(l *ledger) error {
		solution, found := l.solutionWithID(id)
		if !found {
			return ErrNoSolution
		}
		solution.Name, solution.Tags = strings.TrimSpace(name), tags
		if err := l.checkName(solution.Name, id); err != nil {
			return err
		}
		l.tx.UpdateSolution(solution)
		return nil
	})
}

// DeleteSolution hides a solution. Its facts and decisions stay.
func (w *Workbench) DeleteSolution(ctx context.Context, id SolutionID) error {
	return w.write(ctx, func(l *ledger) error {
		if !l.tx.DeleteSolution(id) {
			return ErrNoSolution
		}
		return nil
	})
}

// RestoreSolution undoes DeleteSolution. If the name has been taken since, it gets a number.
func (w *Workbench) RestoreSolution(ctx context.Context, id SolutionID) error {
	return w.write(ctx, func(l *ledger) error {
		solution, found := l.tx.DeletedSolution(id)
		if !found {
			return ErrNoSolution
		}
		solution.Name = l.freeName(solution.Name)
		l.tx.UpdateSolution(solution)
		return nil
	})
}

func (l *ledger) solutionWithID(id SolutionID) (Solution, bool) {
	for _, solution := range l.tx.Solutions() {
		if solution.ID == id {
			return solution, true
		}
	}
	return Solution{}, false
}
