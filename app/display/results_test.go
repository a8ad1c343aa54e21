package display

import (
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl/solution"
)

func TestAResultIsNeverWordedAsMoreThanItIs(t *testing.T) {
	for want, result := range map[string]solution.Result{
		"White wins in ≤ #15 · proven":                       {State: solution.Proven, Plies: 30, AtLeast: 2},
		"White wins in ≤ #15 · proven · between #12 and #15": {State: solution.Proven, Plies: 30, AtLeast: 24},
		"White wins in #15 · best possible":                  {State: solution.Proven, Plies: 30, AtLeast: 30},
		"White wins in ≤ #15 · claimed":                      {State: solution.Claimed, Plies: 30, AtLeast: 30},
		"White wins in #40? · provisional":                   {AssumedPlies: 80},
		"White to win · open · no win before #6":             {AtLeast: 12},
		"White has no forced win · refuted":                  {State: solution.Refuted, AssumedPlies: 80, AtLeast: 12},
		"White has won · proven":                             {State: solution.Proven},
	} {
		if got := Joined(Verdict(result, board.White, FromHere), State(result), Bounds(result, FromHere)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnEndingIsWordedForTheSideThatMoves(t *testing.T) {
	for want, after := range map[string]enginepool.Ending{
		"wins, DTW 1":        {Result: enginepool.EndingLoss, Plies: 1},
		"loses, DTW 3":       {Result: enginepool.EndingWin, Plies: 4},
		"cursed win, DTW 60": {Result: enginepool.EndingBlessedLoss, Plies: 119},
		"draws":              {Result: enginepool.EndingDraw},
		"":                   {},
	} {
		if got := Ending(after); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
