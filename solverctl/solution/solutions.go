package solution

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
)

// A Service reads and keeps the solutions of one database.
type Service struct{ Facts *facts.Store }

// ErrBadName is returned for a solution's name that is empty, too long, not one line of text, or taken.
var ErrBadName = errors.New("cannot use the name")

const MaxNameLength = 200

// A Summary is a solution with where it stands.
type Summary struct {
	record.Solution
	Result Result
	// Closed of Replies defences are closed: those at the root, or after the winner's move there.
	Closed, Replies int
}

// List lists the file's solutions, the oldest first.
func (w *Service) List(ctx context.Context) (summaries []Summary, err error) {
	err = w.Facts.Read(ctx, func(l *facts.Ledger) error {
		for _, solution := range l.Tx.Solutions().All() {
			s, position := ScopeIn(l, solution, solution.Winner), solution.Root.End()
			summary := Summary{Solution: solution, Result: s.Result(&position)}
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

// Create starts a solution at the target, named target.Solution or else after its moves.
func (w *Service) Create(ctx context.Context, target Target) (solution record.Solution, err error) {
	err = w.Facts.Write(ctx, func(l *facts.Ledger) error {
		solution, err = Add(l, target)
		return err
	})
	return solution, err
}

func Add(l *facts.Ledger, target Target) (record.Solution, error) {
	name := strings.TrimSpace(target.Solution)
	if name == "" {
		name = FreeName(l, DefaultName(target))
	}
	if err := CheckName(l, name, 0); err != nil {
		return record.Solution{}, err
	}
	return l.Tx.Solutions().AddSolution(record.Solution{Name: name, Root: target.Line, Winner: target.Winner, Objective: record.ForLength}), nil
}

func DefaultName(target Target) string {
	end := target.Line.End()
	name := target.Line.String()
	if target.Line.Start != board.Start(end.Variant()) || len(name) > MaxNameLength/2 {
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

func FreeName(l *facts.Ledger, wanted string) string {
	solutions, name := l.Tx.Solutions().All(), wanted
	for number := 2; slices.ContainsFunc(solutions, func(s record.Solution) bool { return s.Name == name }); number++ {
		name = fmt.Sprintf("%s (%d)", wanted, number)
	}
	return name
}

func CheckName(l *facts.Ledger, name string, owner record.SolutionID) error {
	switch {
	case name == "":
		return fmt.Errorf("%w: it is empty", ErrBadName)
	case utf8.RuneCountInString(name) > MaxNameLength:
		return fmt.Errorf("%w: it is longer than %d characters", ErrBadName, MaxNameLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("%w %q: it must be one line of text", ErrBadName, name)
	case slices.ContainsFunc(l.Tx.Solutions().All(), func(s record.Solution) bool { return s.Name == name && s.ID != owner }):
		return fmt.Errorf("%w %q: another solution has it", ErrBadName, name)
	}
	return nil
}

// Rename gives a solution a new name and tags.
func (w *Service) Rename(ctx context.Context, id record.SolutionID, name string, tags []string) error {
	return w.Facts.Write(ctx, func(l *facts.Ledger) error {
		solution, found := WithID(l, id)
		if !found {
			return ErrNotFound
		}
		solution.Name, solution.Tags = strings.TrimSpace(name), tags
		if err := CheckName(l, solution.Name, id); err != nil {
			return err
		}
		l.Tx.Solutions().UpdateSolution(solution)
		return nil
	})
}

// Delete hides a solution. Its facts and decisions stay.
func (w *Service) Delete(ctx context.Context, id record.SolutionID) error {
	return w.Facts.Write(ctx, func(l *facts.Ledger) error {
		if !l.Tx.Solutions().DeleteSolution(id) {
			return ErrNotFound
		}
		return nil
	})
}

// Restore undoes Delete. If the name has been taken since, it gets a number.
func (w *Service) Restore(ctx context.Context, id record.SolutionID) error {
	return w.Facts.Write(ctx, func(l *facts.Ledger) error {
		solution, found := l.Tx.Solutions().DeletedSolution(id)
		if !found {
			return ErrNotFound
		}
		solution.Name = FreeName(l, solution.Name)
		l.Tx.Solutions().UpdateSolution(solution)
		return nil
	})
}

func WithID(l *facts.Ledger, id record.SolutionID) (record.Solution, bool) {
	for _, solution := range l.Tx.Solutions().All() {
		if solution.ID == id {
			return solution, true
		}
	}
	return record.Solution{}, false
}

// Adopt gives the target the name of its solution, which it starts if need be.
func (w *Service) Adopt(ctx context.Context, target *Target) (solution record.Solution, err error) {
	err = w.Facts.Write(ctx, func(l *facts.Ledger) error {
		solution, err = OfOrNew(l, *target)
		return err
	})
	target.Solution = solution.Name
	return solution, err
}

// SolutionNamed gives the solution of a name, or ErrNotFound.
func (w *Service) SolutionNamed(ctx context.Context, name string) (solution record.Solution, err error) {
	err = w.Facts.Read(ctx, func(l *facts.Ledger) error {
		solution, err = named(l.Tx.Solutions().All(), strings.TrimSpace(name))
		return err
	})
	return solution, err
}

// DefaultWinner is the side that a question about the end of a line means when it names none. That is the side to move,
// unless the position lies in a solution for the other side and the side to move has no solution, win or decision there.
func (w *Service) DefaultWinner(ctx context.Context, line board.Line) (winner board.Color, err error) {
	position := line.End()
	mover := position.Turn()
	winner = mover
	err = w.Facts.Read(ctx, func(l *facts.Ledger) error {
		if theirs, err := Of(l, Target{Line: line, Winner: mover.Other()}); err != nil || theirs.ID == 0 {
			return err
		}
		if own, err := Of(l, Target{Line: line, Winner: mover}); err != nil || own.ID != 0 {
			return err
		}
		if _, won := l.WinAt(&position, mover, proof.Assumed); !won && len(l.Tx.Decisions().DecisionsAt(position.Key(), mover, 0)) == 0 {
			winner = mover.Other()
		}
		return nil
	})
	return winner, err
}
