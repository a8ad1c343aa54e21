package desktop

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"lastpiece/app/desktop/model"
	"lastpiece/board"
)

func TestAMoveOnTheBoardIsTriedBesideThePresentOne(t *testing.T) {
	u := launch(t, t.TempDir())
	u.pasteText("8/8/8/8/1p6/8/8/R7 w")
	u.Solutions.Create(u.Nav.Cursor.Target(), false)
	u.until("the solution is there", u.hasSolution)
	for _, step := range [][2]string{{"Rh1", "1. Rh1 wins by #"}, {"Ra3", "1. Ra3 is shorter, and is played: #1, where 1. Rh1"}, {"Rg1", "the solution plays 1. Ra3, #1"}} {
		u.press(fyne.KeyHome)
		u.settle()
		u.move(step[0])
		u.until("the move can be tried", u.verdict.Try.Visible)
		test.Tap(u.verdict.Try)
		if status := u.status.Run.String(); !strings.HasPrefix(status, "Trying 1."+step[0]) || !strings.Contains(status, "0 s of 1 min") {
			t.Errorf("the status is %q", status)
		}
		u.untilNotice(step[1])
	}
	u.press(fyne.KeyT)
	u.until("the plot ends at the shorter win", func() bool {
		history := u.Replies.History
		return len(history) > 0 && history[len(history)-1].Plies == 2
	})
}

func TestABetterMoveIsLookedForOnTheBoardAheadOfOtherWork(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e3 g6")
	// Rivals get their turn after a share of the patience.
	u.Prefs.Settings.Patience = 1 << 15
	u.pasteText("1. e3 b6")
	u.press(fyne.KeyF5)
	u.until("the solve runs", func() bool { return u.Runs.Current != nil })
	if !strings.Contains(u.status.Run.String(), "no time limit") {
		t.Errorf("the status is %q", u.status.Run)
	}

	u.Nav.Choose(u.Solutions.All[0].Solution)
	u.press(fyne.Key4, fyne.KeyRight, fyne.KeyRight)
	u.settle()
	here := u.Nav.Cursor.Played()
	test.Tap(u.length.Better)
	u.until("the position is shortened", func() bool { return u.Runs.IsDoing(model.Shortening, "1.e3 g6") })
	if !board.SameLine(u.Runs.Current.Target.Line, here) || !u.Runs.IsQueued("1.e3 b6") {
		t.Errorf("the status is %q", u.status.Run)
	}
	u.until("a rival shows", func() bool { return len(u.length.Rivals.Rows()) > 1 })
}
