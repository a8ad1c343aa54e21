package desktop

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
)

// startE3 starts the solution of 1.e3 for White, and proves one reply.
func (u *user) startE3() {
	u.pasteText("1. e3")
	u.Nav.SwitchWinner()
	u.Solutions.Create(u.Nav.Cursor.Target(), false)
	u.until("the solution is there", u.hasSolution)
	u.move("d5")
	u.press(fyne.KeyF6)
	u.untilNotice("White wins by move")
	u.until("the run has ended", func() bool { return !u.Runs.Busy() })
}

func TestTheRepliesShowWholeWithTheirChangeAndTarget(t *testing.T) {
	folder := t.TempDir()
	u := launch(t, folder)
	u.startE3()
	u.press(fyne.KeyT)
	u.untilSheetHas(u.replies.Sheet, " won")
	if rows := u.replies.Sheet.Rows(); len(rows) != 20 || u.replies.Sheet.Size().Height < u.replies.Sheet.HeightOf(20) || !rows[19].Selected || u.study.Visible() {
		t.Errorf("the table is %v high, and has\n%s", u.replies.Sheet.Size().Height, sheetText(u.replies.Sheet))
	}
	test.Tap(u.replies.Target)
	u.fill("#90")
	u.confirm("Set")
	u.untilSheetHas(u.replies.Sheet, "won #90")

	u = u.restart()
	u.press(fyne.KeyT)
	u.untilSheetHas(u.replies.Sheet, "won #90")
	if cells := u.replies.Sheet.Rows()[19].Cells; cells[len(cells)-1].Mark != style.Proven {
		t.Error("the target does not show as beaten")
	}
	path := filepath.Join(folder, "e3.csv")
	u.show.SaveReplies()
	u.fill(strings.TrimSuffix(path, ".csv"))
	u.confirm("Save")
	u.untilNotice("Saved")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(records) != 21 {
		t.Fatalf("%d records, %v", len(records), err)
	}
	if last := records[20]; last[0] != "1.e3 d5" || last[1] != "proven" || last[2] == "" || last[5] == "" || last[7] == "" || last[8] != "90" {
		t.Errorf("the proven reply's record is %q", last)
	}
}

func TestAnUnfinishedSolutionOffersItsProvenReplies(t *testing.T) {
	u := launch(t, t.TempDir())
	u.startE3()
	u.press(fyne.KeyHome)
	u.settle()
	if u.toolbar.Shorten.Disabled() || u.toolbar.Export.Disabled() {
		t.Error("a button is grey")
	}
	test.Tap(u.toolbar.Verify)
	u.untilDialogSays("1 of 20 replies are verified")
	u.press(fyne.KeyEscape)
	test.Tap(u.toolbar.Export)
	u.untilDialogSays("Still open, and left out")
	u.press(fyne.KeyEscape, fyne.KeyP)
	u.untilDialogSays("Choose a reply")
	inDialog[*sheet.Sheet](u)[0].OnTap(0)
	u.untilYourMove(2)
}

func TestAnImportIsShownFirstAndItsDecisionsAreUndoneAtOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "study.pgn")
	if err := os.WriteFile(path, []byte("[ChapterName \"b6\"]\n[Orientation \"white\"]\n\n1. e3 b6 2. a4 {Opens the file} *"), 0o600); err != nil {
		t.Fatal(err)
	}
	u := launch(t, t.TempDir())
	u.drop(path)
	u.untilDialogSays("Nothing has changed yet")
	if text := sheetText(inDialog[*sheet.Sheet](u)[0]); !strings.Contains(text, "override a4 after 1.e3 b6") {
		t.Errorf("the preview lists\n%s", text)
	}
	u.press(fyne.KeyEscape)
	if decisions, err := u.File.Session.Bench.Review.Decisions(t.Context()); err != nil || len(decisions) > 0 {
		t.Fatalf("the preview left %v, %v", decisions, err)
	}

	u.drop(path)
	u.acceptImport()
	u.until("the decisions are there", func() bool { return len(u.Decisions.All) == 3 && u.InDialog() })
	u.confirm("Undo its decisions")
	u.untilNotice("Undone: 3 decisions of study.pgn")
	u.until("they show as undone", func() bool { return u.Decisions.All[0].Undone && u.Decisions.All[2].Undone })
}

func (u *user) acceptImport() {
	u.t.Helper()
	u.untilDialogSays("Nothing has changed yet")
	u.confirm("Import")
}
