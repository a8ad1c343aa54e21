package display

import (
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl/solution"
)

func positionOf(t *testing.T, fen string) board.Position {
	t.Helper()
	position, err := board.ParseFEN(board.Antichess, fen)
	if err != nil {
		t.Fatal(err)
	}
	return position
}

func TestAResultIsNeverWordedAsMoreThanItIs(t *testing.T) {
	position := positionOf(t, "8/8/8/8/8/1p6/8/R7 w - - 0 11")
	for want, result := range map[string]solution.Result{
		"White wins by move 25 · proven":                         {State: solution.Proven, Plies: 30, AtLeast: 2},
		"White wins by move 25 · proven · no win before move 22": {State: solution.Proven, Plies: 30, AtLeast: 24},
		"White wins by move 25 · best possible":                  {State: solution.Proven, Plies: 30, AtLeast: 30},
		"White wins by move 25 · claimed":                        {State: solution.Claimed, Plies: 30, AtLeast: 30},
		"White wins by move 50? · provisional":                   {AssumedPlies: 80},
		"White to win · open · no win before move 16":            {AtLeast: 12},
		"White has no forced win · refuted":                      {State: solution.Refuted, AssumedPlies: 80, AtLeast: 12},
		"White has won · proven":                                 {State: solution.Proven},
	} {
		if got := Joined(Verdict(position, result, board.White), State(result), Bounds(position, result)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWorkIsATime(t *testing.T) {
	for nodes, want := range map[proof.Nodes]string{0: "", 172: "< 1 s", 45e6: "45 s", 18e7: "3 min", 36e9: "10 h", 400_800e6: "5 days", 1 << 60: "years"} {
		if got := Work(nodes); got != want {
			t.Errorf("%d nodes are %q, want %q", nodes, got, want)
		}
	}
}

func TestASolutionIsNotNamedByItsFEN(t *testing.T) {
	for fen, want := range map[string]string{
		"8/8/8/8/8/1p6/8/R7 b":                                "Ra1 v b3 for White",
		"rn3b1Q/p1p1p1p1/8/8/8/4P3/PP3P1P/RNB1K1Nb b - - 0 9": "11 v 8 pieces, move 9 for White",
	} {
		root := board.Line{Start: positionOf(t, fen)}
		if got := Name(solution.DefaultName(solution.Target{Line: root}), root); got != want || Name("Mine", root) != "Mine" {
			t.Errorf("%s is named %q, want %q", fen, got, want)
		}
	}
}
