// Package openwork reads a solution that is not finished: which of its replies are closed, how much work seems left, and
// how the rivals of a move stand.
package openwork

import (
	"context"
	"strings"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl/solution"
)

// A Service reads the open work of one database.
type Service struct{ Solutions *solution.Service }

// Parts are the replies of an unfinished solution: the defender's moves at its first choice.
type Parts struct {
	// Fork leads to that choice.
	Fork board.Line
	// Closed are the replies that are proven, and Open the others.
	Closed, Open []board.Move
	// Certain says that the winner's moves on the way are forced or a person's, so the search will not leave them.
	Certain bool
	// beyond says that the fork lies past the position asked about.
	beyond bool
}

// PartsOf follows the moves in hand from the end of a line. It is empty if there is none, or the position is not open.
func PartsOf(s *solution.Scope, line board.Line) Parts {
	parts, position := Parts{Fork: line, Certain: true}, line.End()
	if state := s.Result(&position).State; state == solution.Proven || state == solution.Refuted {
		return Parts{}
	}
	for position.Outcome() == board.Ongoing && (position.Turn() == s.Winner || position.CountMoves() == 1) {
		move := position.Moves()[0]
		if position.CountMoves() > 1 {
			if move = s.Result(&position).Move; move == board.NoMove {
				return Parts{}
			}
			parts.Certain = parts.Certain && move == s.Overrides[position.Key()]
		}
		parts.Fork, parts.beyond = parts.Fork.Then(move), true
		position.Play(move)
	}
	if position.Outcome() != board.Ongoing {
		return Parts{}
	}
	for _, move := range position.Moves() {
		if _, proven := s.WinAt(new(position.After(move)), s.Winner, proof.Proven); proven {
			parts.Closed = append(parts.Closed, move)
		} else {
			parts.Open = append(parts.Open, move)
		}
	}
	if len(parts.Open) == 0 {
		// The search has yet to value the move.
		return Parts{}
	}
	return parts
}

// Parts is PartsOf the target.
func (w *Service) Parts(ctx context.Context, target solution.Target) (parts Parts, err error) {
	err = w.Solutions.Within(ctx, target, func(s *solution.Scope) error {
		parts = PartsOf(s, target.Line)
		return nil
	})
	return parts, err
}

// Targets are those of the closed replies, in the solution of the whole.
func (p Parts) Targets(whole solution.Target) (targets []solution.Target) {
	for _, move := range p.Closed {
		whole.Line = p.Fork.Then(move)
		targets = append(targets, whole)
	}
	return targets
}

// LeftOut is the warning for an output that has only the closed replies.
func (p Parts) LeftOut() string {
	return "The solution is unfinished. Still open, and left out: " + p.OpenText() + "."
}

// OpenText names the open replies, as in "b6, c5", or "b6, c5 after 1.e3" if they answer a later position than the one asked about.
func (p Parts) OpenText() string {
	fork, names := p.Fork.End(), make([]string, len(p.Open))
	for i, move := range p.Open {
		names[i] = fork.SAN(move)
	}
	if p.beyond {
		return strings.Join(names, ", ") + " after " + p.Fork.String()
	}
	return strings.Join(names, ", ")
}
