package solverctl

import (
	"fmt"

	"lastpiece/board"
	"lastpiece/db"
)

// A scope is the facts as one solution sees them: for its winner, and with its pins.
type scope struct {
	*ledger
	winner board.Color
	// solution is the zero Solution for a position that lies in none.
	solution  Solution
	overrides map[board.Key]board.Move
	hasPins   bool
}

func (l *ledger) scopeIn(solution Solution, winner board.Color) *scope {
	key := studyScope{solution.ID, winner}
	if l.overridesIn[key] == nil {
		l.overridesIn[key] = l.tx.Overrides(winner, solution.ID)
	}
	return &scope{l, winner, solution, l.overridesIn[key], l.tx.HasPins(solution.ID)}
}

func (l *ledger) scopeOf(target Target) (*scope, error) {
	solution, err := l.solutionOf(target)
	return l.scopeIn(solution, target.Winner), err
}

// pinAt is the move that the solution wants in a position, proven or not. A person's comes before one made for size.
func (s *scope) pinAt(key board.Key) board.Move {
	if move, ok := s.overrides[key]; ok || !s.hasPins {
		return move
	}
	return s.tx.Pin(s.solution.ID, key)
}

// pinnedWin is the win by the position's pin, if that is proven at the position's clock. It needs no row of its own:
// the positions below it have theirs.
func (s *scope) pinnedWin(position *board.Position) (db.Win, bool) {
	move := s.pinAt(position.Key())
	if move == board.NoMove || position.Outcome() != board.Ongoing || !position.IsLegal(move) {
		return db.Win{}, false
	}
	return s.minimaxGate(position, move, db.Proven)
}

// provenWin is the win that the solution plays in a position: its pin if that is proven, or else the shortest.
func (s *scope) provenWin(position *board.Position) (db.Win, bool) {
	shortest, won := s.winAt(position, s.winner, db.Proven)
	if pinned, ok := s.pinnedWin(position); ok && (!won || pinned.Move != shortest.Move) {
		return pinned, true
	}
	if shortest.Gate == db.TablebaseGate {
		if moves := s.endgames.WinningMoves(position); len(moves) > 0 {
			shortest.Move = moves[0]
		}
	}
	return shortest, won
}

// stamp changes whenever the solution below a proven position may have.
func (s *scope) stamp() string {
	facts := db.Revised
	if s.hasPins || len(s.overrides) > 0 {
		// A new fact can prove a pin.
		facts = db.Extended
	}
	return fmt.Sprint(facts, " ", s.tx.Count(facts), s.tx.Count(db.Pinned), s.tableStamp)
}
