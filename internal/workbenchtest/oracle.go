package workbenchtest

import (
	"math/rand/v2"

	"lastpiece/board"
	"lastpiece/board/reference"
	"lastpiece/solverctl/solution"
)

// An Oracle is a plain exhaustive search on the reference generator.
type Oracle map[oracleQuestion]bool

type oracleQuestion struct {
	position      reference.Key
	winner        board.Color
	clock, within board.Plies
}

// ShortestWin is the length of the shortest win, if there is one within the horizon.
func (o Oracle) ShortestWin(position board.Position, winner board.Color, horizon board.Plies) (board.Plies, bool) {
	for within := range horizon + 1 {
		if o.Wins(reference.From(&position), winner, within) {
			return within, true
		}
	}
	return 0, false
}

func (o Oracle) Wins(position reference.Position, winner board.Color, within board.Plies) bool {
	question := oracleQuestion{position: *position.Key(), winner: winner, within: within}
	if position.Clock()+within >= board.ClockLimit {
		question.clock = position.Clock()
	}
	if won, ok := o[question]; ok {
		return won
	}
	moves, outcome := position.Expand(nil)
	if outcome != board.Ongoing || within == 0 {
		return outcome == board.WinFor(winner)
	}
	attacks := position.Turn() == winner
	won := !attacks
	for _, move := range moves {
		next := position
		next.Play(move)
		if o.Wins(next, winner, within-1) == attacks {
			won = attacks
			break
		}
	}
	o[question] = won
	return won
}

// RandomEnding is an antichess position with that many pieces, in which the game goes on.
func RandomEnding(random *rand.Rand, pieces int, roles []board.Role) board.Position {
	for {
		placements := make([]board.Placement, pieces)
		// The squares leave out the back ranks, where no pawn may stand.
		for i, square := range random.Perm(48)[:pieces] {
			piece := board.Piece{Role: roles[random.IntN(len(roles))], Color: board.Color(i % 2)}
			placements[i] = board.Placement{Piece: piece, Square: board.Square(8 + square)}
		}
		if position := board.Arrange(board.Antichess, board.Color(random.IntN(2)), placements); position.Outcome() == board.Ongoing {
			return position
		}
	}
}

func ReferenceOf(target solution.Target) reference.Position {
	end := target.Line.End()
	return reference.From(&end)
}
