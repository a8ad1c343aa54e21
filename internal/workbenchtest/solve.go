package workbenchtest

import (
	"testing"

	"lastpiece/board"
	"lastpiece/solverctl/solution"
)

// Unsolvable is far beyond what a test can prove, though two of its defences lose at once.
func Unsolvable(t testing.TB) solution.Target {
	target := Opening(t, "e3")
	target.Winner = board.White
	return target
}

// KingToMove is a rook's win against each of a king's eight moves. The loop splits it whatever the prover's strength.
func KingToMove(t testing.TB) solution.Target {
	target := Ending(t, "8/8/8/8/3r4/8/1K6/8 w - - 1 2")
	target.Winner = board.Black
	return target
}

func AtClock(target solution.Target, clock board.Plies) solution.Target {
	end := target.Line.End()
	return solution.Target{Line: board.Line{Start: end.WithClock(clock)}, Winner: target.Winner}
}
