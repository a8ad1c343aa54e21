// Package solution reads facts as solutions: the move that each plays in a position, and its length, size and lines.
package solution

import (
	"fmt"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
)

// A Scope is the facts as one solution sees them: for its winner, and with its pins.
type Scope struct {
	*facts.Ledger
	Winner board.Color
	// Solution is the zero Solution for a position that lies in none.
	Solution  record.Solution
	Overrides map[board.Key]board.Move
	HasPins   bool
}

// ScopeIn is the facts as a solution sees them. For a position in none, that is the zero Solution.
func ScopeIn(l *facts.Ledger, solution record.Solution, winner board.Color) *Scope {
	return &Scope{l, winner, solution, l.Tx.Decisions().Overrides(winner, solution.ID), l.Tx.Solutions().HasPins(solution.ID)}
}

func ScopeOf(l *facts.Ledger, target Target) (*Scope, error) {
	solution, err := Of(l, target)
	return ScopeIn(l, solution, target.Winner), err
}

// pinAt is the move that the solution wants in a position, proven or not. A person's comes before one made for size.
func (s *Scope) pinAt(key board.Key) board.Move {
	if move, ok := s.Overrides[key]; ok || !s.HasPins {
		return move
	}
	return s.Tx.Solutions().Pin(s.Solution.ID, key)
}

// PinnedWin is the win by the position's pin, if that is proven at the position's clock. It needs no row of its own:
// the positions below it have theirs.
func (s *Scope) PinnedWin(position *board.Position) (proof.Win, bool) {
	move := s.pinAt(position.Key())
	if move == board.NoMove || position.Outcome() != board.Ongoing || !position.IsLegal(move) {
		return proof.Win{}, false
	}
	return s.MinimaxGate(position, move, proof.Proven)
}

// ProvenWin is the win that the solution plays in a position: its pin if that is proven, or else the shortest.
func (s *Scope) ProvenWin(position *board.Position) (proof.Win, bool) {
	shortest, won := s.WinAt(position, s.Winner, proof.Proven)
	if pinned, ok := s.PinnedWin(position); ok && (!won || pinned.Move != shortest.Move) {
		return pinned, true
	}
	if shortest.Gate == proof.TablebaseGate {
		if moves := s.Endgames.WinningMoves(position); len(moves) > 0 {
			shortest.Move = moves[0]
		}
	}
	return shortest, won
}

// stamp changes whenever the solution below a proven position may have.
func (s *Scope) stamp() string {
	facts := db.Revised
	if s.HasPins || len(s.Overrides) > 0 {
		// A new fact can prove a pin.
		facts = db.Extended
	}
	return fmt.Sprint(facts, " ", s.Tx.Count(facts), s.Tx.Count(db.Pinned), s.Stock.Stamp)
}
