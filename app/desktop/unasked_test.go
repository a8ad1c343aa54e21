package desktop

import (
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"lastpiece/app/desktop/model"
	"lastpiece/internal/workbenchtest"
)

func TestPauseAndTheMenuEachEndTheSearchOfAGame(t *testing.T) {
	u := launch(t, t.TempDir(), judging)
	u.pasteText("[White \"Ann\"]\n\n1. e3 b6 *")
	for name, toggle := range map[string]func(){
		"Pause": func() { test.Tap(u.toolbar.Pause) }, "the menu": func() { u.Prefs.Toggle(&u.Prefs.Settings.JudgeMoves) },
	} {
		for _, want := range []bool{false, true} {
			toggle()
			if u.Games.Searching != want || u.Verdicts.Searching != want {
				t.Errorf("after %s, searching is %t for the game and %t for the moves", name, u.Games.Searching, u.Verdicts.Searching)
			}
		}
	}
}

func TestARunDoesNotStartAFinishedSearchAgain(t *testing.T) {
	u := launch(t, t.TempDir(), judging)
	u.pasteText("[FEN \"" + rooks + "\"]\n\n1. Ra8 *")
	u.until("the searches have ended", func() bool { return !u.Games.Searching && !u.Verdicts.Searching })
	u.Runs.Add(model.Goal{Kind: model.Answering, Target: u.Nav.Cursor.Target()})
	if u.Runs.Current == nil || u.Games.Searching || u.Verdicts.Searching {
		t.Errorf("beside %+v, searching is %t for the game and %t for the moves", u.Runs.Current, u.Games.Searching, u.Verdicts.Searching)
	}
}

func TestAMoveOffAProvenSolutionIsTriedUnlessARunIsGoingOn(t *testing.T) {
	u := launch(t, t.TempDir())
	u.pasteText("8/8/8/8/1p6/8/8/R7 w")
	u.Solutions.Create(u.Nav.Cursor.Target(), false)
	u.until("the solution is there", u.hasSolution)
	root := u.Nav.Cursor
	u.Runs.Try(root, workbenchtest.MoveIn(t, root.Target(), "Rh1"))
	u.untilNotice("1. Rh1 wins by #")
	u.until("the move is played", func() bool { return u.Nav.Lookup.View.Plies > 0 && !u.Runs.Busy() })
	u.settle()

	// The window hears nothing in between, so the unasked search for verdicts cannot find the move first.
	u.Prefs.Settings.JudgeMoves = true
	u.move("Ra3")
	if notice := u.status.Notice.String(); !u.Runs.IsTryingLast() || !strings.Contains(notice, "1. Ra3 gets 1 min, and replaces 1. Rh1 only if it is shorter") {
		t.Errorf("the status is %q, and the notice %q", u.status.Run, notice)
	}
	u.untilNotice("1. Ra3 is shorter, and is played")

	u.Prefs.Settings.JudgeMoves = false
	u.solved("1. e3 g6")
	u.Runs.Add(model.Goal{Kind: model.Answering, Target: u.Nav.Cursor.Target()})
	u.Prefs.Settings.JudgeMoves = true
	u.move("a3")
	if u.Runs.Current.Kind != model.Answering || len(u.Runs.Queue) > 0 {
		t.Errorf("the status is %q", u.status.Run)
	}
}

func TestTryingAgainPlaysADrawOut(t *testing.T) {
	options := model.Options{DefaultDatabase: filepath.Join(t.TempDir(), "solutions.db"), Tablebase: workbenchtest.WithTables(t, "KvK").Tablebase}
	u := launchWith(t, options, func(s *model.Settings) { s.Welcomed, s.BuildTables, s.JudgeMoves = true, false, false })
	u.pasteText("[FEN \"8/8/8/8/3k4/8/8/3K4 w - - 0 1\"]\n\n1. Kd2 *")
	u.until("the move is marked", func() bool { return len(u.Games.Review().Blunders) == 1 })
	u.press(fyne.KeyY)
	u.untilYourMove(0)
	u.move("Kc1")
	u.untilFeedback("Kc1 holds the draw")
	u.untilYourMove(2)
}
