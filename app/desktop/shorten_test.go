package desktop

import (
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"lastpiece/app/desktop/dialog"
	"lastpiece/app/desktop/model"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/internal/workbenchtest"
)

func TestSolvingFlowsIntoShorteningUnlessTurnedOff(t *testing.T) {
	for _, flows := range []bool{true, false} {
		u := launch(t, t.TempDir(), func(s *model.Settings) { s.ShortenAfter = flows })
		u.pasteText("1. d4")
		u.press(fyne.KeyF5)
		u.untilNotice("1.d4: Black wins by move")
		if got := u.Runs.IsDoing(model.Shortening, "1.d4"); got != flows {
			t.Errorf("with the setting at %t, the status is %q", flows, u.status.Run)
		}
	}
}

func TestShorteningShowsItsBoundsAndGivesWay(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	test.Tap(u.toolbar.Shorten)
	u.until("the headline has bounds", func() bool {
		headline := u.toolbar.Headline.String()
		return strings.Contains(headline, "no win before move") || strings.Contains(headline, "best possible")
	})

	u.tabs.Content.Select(u.length.Item)
	u.untilSheetHas(u.length.Sheet, "#")
	u.length.Sheet.OnTap(0)
	if end := u.Nav.Cursor.Line.End(); display.Outcome(end.Outcome()) != "Black has won" || u.Nav.Cursor.Ply == len(u.Nav.Cursor.Line.Moves) {
		t.Errorf("the longest line is %s, with the board at ply %d", u.Nav.Cursor.Line, u.Nav.Cursor.Ply)
	}

	u.pasteText("1. e3 d5")
	u.press(fyne.KeyF5)
	u.untilNotice("1.e3 d5: White wins by move")
	if !u.Runs.IsDoing(model.Shortening, "1.e4") {
		t.Errorf("after giving way, the status is %q", u.status.Run)
	}
	test.Tap(u.toolbar.Stop)
	u.untilNotice("1.e4: ")
}

func TestFewestPositionsMakesASecondSolution(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	u.show.Shrink()
	u.fill("3")
	u.confirm("Start")
	u.untilDialogSays("Give a move number from")
	u.fill("#30")
	u.confirm("Start")
	u.until("there are two solutions", func() bool { return len(u.Solutions.All) == 2 })
	if second := u.Solutions.All[1]; second.MaxPlies != 59 {
		t.Errorf("%q may take %d plies, want the 59 that end with Black's 30th move", second.Name, second.MaxPlies)
	}
}

func TestCleaningUpAsksFirst(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	u.Solutions.DeleteChosen()
	u.untilNotice("Deleted")
	dialog.CleanUp(u.dialogs, u.Tasks, u.Runs)
	u.untilDialogSays("cannot be undone")
	u.confirm("Drop them")
	u.untilNotice("Dropped")
	u.until("1.e4 is open again", func() bool { return u.verdict.Result.String() == "Who wins is not proven open" })
}

func TestCleaningUpShrinksAFileThatWasLeftSwept(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e3 g6")
	workbenchtest.Must(t, u.File.Session.Bench.Facts.DB.Update(t.Context(), func(tx *db.Tx) error {
		tx.Sweep(func(board.Key) bool { return false })
		return nil
	}))
	dialog.CleanUp(u.dialogs, u.Tasks, u.Runs)
	u.untilDialogSays("of the file are empty")
	u.confirm("Shrink it")
	u.untilNotice("The file went from")
	dialog.CleanUp(u.dialogs, u.Tasks, u.Runs)
	u.untilNotice("nothing to clean up")
}

func TestTablesBuildPauseAndGiveEachMoveItsDepth(t *testing.T) {
	folder := t.TempDir()
	u := launchWith(t, model.Options{DefaultDatabase: filepath.Join(folder, "solutions.db"), Tablebase: filepath.Join(folder, "tables")},
		func(s *model.Settings) { s.Welcomed = true })
	u.pasteText("8/8/8/8/8/1k6/8/7R w")
	u.untilSheetHas(u.moves.Sheet, "White wins #")
	u.untilSheetHas(u.moves.Sheet, "by the tables")
	u.until("the status bar shows the building", u.status.Tables.Content.Visible)
	test.Tap(u.status.Tables.Button)
	u.until("the building has paused", func() bool { return u.Builder.Cancel == nil })
	done := u.Builder.Progress.Done
	test.Tap(u.status.Tables.Button)
	u.until("the building has gone on", func() bool { return u.Builder.Progress.Done > done })
}
