package workbenchtest

import (
	"testing"

	"lastpiece/board"
	"lastpiece/solverctl/solution"
)

// TwoWays is won at once by Ra2, and more slowly by other moves.
const TwoWays = "8/8/8/8/8/1p6/8/R7 w - - 0 1"

// SlowerWin finds a winning move that takes longer than the shortest.
func SlowerWin(t *testing.T, target solution.Target) board.Move {
	position, truth := target.Line.End(), Oracle{}
	shortest, _ := truth.ShortestWin(position, target.Winner, ModelHorizon)
	for _, move := range position.Moves() {
		if plies, won := truth.ShortestWin(position.After(move), target.Winner, ModelHorizon); won && plies >= shortest {
			return move
		}
	}
	t.Fatal("every win is equally short")
	return board.NoMove
}
