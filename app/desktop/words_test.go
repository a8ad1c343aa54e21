package desktop

import (
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

func TestAResultIsNeverWordedAsMoreThanItIs(t *testing.T) {
	for want, result := range map[string]solverctl.Result{
		"White wins in ≤ #15 · proven":                       {State: solverctl.Proven, Plies: 30, AtLeast: 2},
		"White wins in ≤ #15 · proven · between #12 and #15": {State: solverctl.Proven, Plies: 30, AtLeast: 24},
		"White wins in #15 · best possible":                  {State: solverctl.Proven, Plies: 30, AtLeast: 30},
		"White wins in ≤ #15 · claimed":                      {State: solverctl.Claimed, Plies: 30, AtLeast: 30},
		"White wins in #40? · provisional":                   {AssumedPlies: 80},
		"White to win · open · no win before #6":             {AtLeast: 12},
		"White has no forced win · refuted":                  {State: solverctl.Refuted, AssumedPlies: 80, AtLeast: 12},
		"White has won · proven":                             {State: solverctl.Proven},
	} {
		if got := joined(verdictText(result, board.White, fromHere), stateCell(result).Text, boundsText(result, fromHere)); got != want {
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
		if got := endingText(after); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestANoticeHoldsNoScriptAndNoMarkup(t *testing.T) {
	if got, want := inert("“e3” „$(x) <b>: #17"), `"e3" "＄(x) ‹b>: #17`; got != want {
		t.Errorf("%s, not %s", got, want)
	}
}
