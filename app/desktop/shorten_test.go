package desktop

import (
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestSolvingFlowsIntoShorteningUnlessTurnedOff(t *testing.T) {
	for _, flows := range []bool{true, false} {
		u := launch(t, t.TempDir(), func(s *settings) { s.ShortenAfter = flows })
		u.pasteText("1. d4")
		u.press(fyne.KeyF5)
		u.untilNotice("1.d4: Black wins in")
		if got := u.runs.isDoing(shortening, "1.d4"); got != flows {
			t.Errorf("with the setting at %t, the status is %q", flows, u.status.run)
		}
	}
}

func TestShorteningShowsItsBoundsAndGivesWay(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	test.Tap(u.toolbar.shorten)
	u.until("the headline has bounds", func() bool {
		headline := u.toolbar.headline.String()
		return strings.Contains(headline, "between #") || strings.Contains(headline, "best possible")
	})

	u.tabs.content.Select(u.tabs.length.tab)
	u.untilSheetHas(u.tabs.length.sheet, "#")
	u.tabs.length.sheet.OnTap(0)
	if end := u.cursor.line.End(); outcomeText(end.Outcome()) != "Black has won" || u.cursor.ply == len(u.cursor.line.Moves) {
		t.Errorf("the longest line is %s, with the board at ply %d", u.cursor.line, u.cursor.ply)
	}

	u.pasteText("1. e3 d5")
	u.press(fyne.KeyF5)
	u.untilNotice("1.e3 d5: White wins in")
	if !u.runs.isDoing(shortening, "1.e4") {
		t.Errorf("after giving way, the status is %q", u.status.run)
	}
	test.Tap(u.toolbar.stop)
	u.untilNotice("1.e4: ")
}

func TestFewestPositionsMakesASecondSolution(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	u.showShrink()
	u.fill("3")
	u.confirm("Start")
	u.untilDialogSays("Give a move number from")
	u.fill("#30")
	u.confirm("Start")
	u.until("there are two solutions", func() bool { return len(u.solutions.all) == 2 })
	if second := u.solutions.all[1]; second.MaxPlies != 59 {
		t.Errorf("%q may take %d plies, want the 59 that end with Black's 30th move", second.Name, second.MaxPlies)
	}
}

func TestCleaningUpAsksFirst(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	u.deleteSolution()
	u.untilNotice("Deleted")
	u.cleanUp()
	u.untilDialogSays("cannot be undone")
	u.confirm("Drop them")
	u.untilNotice("Dropped")
	u.until("1.e4 is open again", func() bool { return u.verdict.result.String() == "Black to win open" })
}

func TestTablesBuildPauseAndGiveEachMoveItsDepth(t *testing.T) {
	folder := t.TempDir()
	u := launchWith(t, Options{defaultDatabase: filepath.Join(folder, "solutions.db"), Tablebase: filepath.Join(folder, "tables")},
		func(s *settings) { s.Welcomed = true })
	u.pasteText("8/8/8/8/8/1k6/8/7R w")
	u.untilSheetHas(u.moves.sheet, "wins, DTW")
	u.until("the status bar shows the building", u.tables.content.Visible)
	test.Tap(u.tables.pause)
	u.until("the building has paused", func() bool { return u.tables.cancel == nil })
	done := u.tables.progress.Done
	test.Tap(u.tables.pause)
	u.until("the building has gone on", func() bool { return u.tables.progress.Done > done })
}
