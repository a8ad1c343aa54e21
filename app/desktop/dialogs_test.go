package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/dialog"
	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/boardview"
	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/internal/fixture"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/solution"
)

func TestNewRenameDeleteAndRestore(t *testing.T) {
	u := launch(t, t.TempDir())
	u.show.NewSolution()
	u.fill("1. Nf3 Ke7")
	u.pick("Atomic")
	u.confirm("Create")
	u.untilDialogSays("Ke7")
	u.fill("1. Nf3 a6")
	u.confirm("Create")
	u.untilSheetHas(u.list.Sheet, "Atomic 1.Nf3 a6 #")

	u.press(fyne.KeyF2)
	u.fill("Trap", " club, , short ")
	u.confirm("Save")
	u.untilSheetHas(u.list.Sheet, "Trap #")
	u.settle()
	if !strings.HasSuffix(u.list.About.String(), "Tags: club, short") {
		t.Errorf("the solution is described as %q", u.list.About.String())
	}

	u.Solutions.DeleteChosen()
	u.untilNotice("Deleted Trap")
	if len(u.list.Sheet.Rows()) != 0 {
		t.Errorf("the list still has %q", sheetText(u.list.Sheet))
	}
	test.Tap(u.status.Action)
	u.untilSheetHas(u.list.Sheet, "Trap #")
	if u.InDialog() {
		t.Errorf("a dialog is left open: %s", u.dialogText())
	}
}

func TestVerifyAndExport(t *testing.T) {
	folder := t.TempDir()
	u := launch(t, folder)
	u.solved("1. e4")
	test.Tap(u.toolbar.Verify)
	u.untilDialogSays("Verified. Black wins by move")
	u.press(fyne.KeyEscape)

	test.Tap(u.toolbar.Export)
	u.untilDialogSays(" of the 64 chapters")
	for _, check := range inDialog[*widget.Check](u) {
		check.SetChecked(true)
	}
	u.untilDialogSays("It takes 1 of the 64 chapters that Lichess allows. Easy ends left out")
	inDialog[*widget.Check](u)[0].SetChecked(false)
	u.confirm("Copy PGN")
	u.untilNotice("Copied the study")
	for game, err := range pgn.Games(strings.NewReader(u.app.Clipboard().Content()), board.Antichess) {
		if err != nil {
			t.Fatal(err)
		}
		if end := game.MainLine().End(); end.Outcome() != board.BlackWins {
			t.Errorf("the study's main line is %s", game.MainLine())
		}
	}

	path := filepath.Join(folder, "e4.txt.gz")
	if err := os.WriteFile(path, []byte("precious"), 0o600); err != nil {
		t.Fatal(err)
	}
	test.Tap(u.toolbar.Export)
	u.pick("Certificate")
	u.fill(`"` + path + `"`)
	u.confirm("Save")
	u.untilDialogSays("exists already")
	u.confirm("Replace")
	u.untilNotice("Saved " + path)
	if verdict, err := solution.VerifyFile(t.Context(), path, spill.Limits{}, nil); err != nil || !verdict.OK {
		t.Errorf("the certificate: %+v, %v", verdict, err)
	}
}

func TestAFileThatIsNotOursChangesNothing(t *testing.T) {
	folder := t.TempDir()
	u := launch(t, folder)
	u.solved(rookEnding)
	letter := filepath.Join(folder, "letter.txt")
	if err := os.WriteFile(letter, []byte("Dear solver"), 0o600); err != nil {
		t.Fatal(err)
	}
	u.File.Open(letter)
	u.untilDialogSays("not a Lastpiece database")
	u.press(fyne.KeyEscape, fyne.KeyRight)
	u.settle()
	if u.Nav.Cursor.Ply != 1 {
		t.Error("the open file no longer answers")
	}

	dialog.NewDatabase(u.dialogs)
	u.fill(filepath.Join(folder, "second.db"))
	u.confirm("Create")
	u.until("the new file is open", func() bool { return len(u.list.Sheet.Rows()) == 0 })
	u.recentFiles()[1].run()
	u.until("the first file is open again", func() bool { return len(u.list.Sheet.Rows()) == 1 })
}

func TestSettingsAreCheckedAndKept(t *testing.T) {
	u := launch(t, t.TempDir())
	dialog.Settings(u.dialogs)
	for complaint, texts := range map[string][]string{
		"Threads":            {"many", "", "", "", ""},
		"Memory":             {"", "12", "", "", ""},
		"Review after":       {"", "", "5", "", ""},
		"no-such-engine":     {"", "", "", "no-such-engine", ""},
		"a name and a value": {"", "", "", "", "Contempt"},
	} {
		u.fill(texts...)
		u.confirm("Save")
		u.untilDialogSays(complaint)
	}
	u.fill("3", "2 GiB", "20M", "None", "Contempt = 0")
	u.pick("Light")
	u.confirm("Save")
	u.until("the file is open again", func() bool { return !u.File.Opening })

	s := u.restart().Prefs.Settings
	if s.Threads != 3 || s.Memory != 2<<30 || s.Patience != 20e6 || s.Engine != model.None || s.EngineOptions["Contempt"] != "0" || s.Theme != model.Light {
		t.Errorf("after a restart the settings are %+v", s)
	}
}

func TestUnreadableSettingsAreReportedAndLeftAlone(t *testing.T) {
	folder, broken := t.TempDir(), "threads = = 3"
	path := filepath.Join(folder, model.SettingsFile)
	if err := os.WriteFile(path, []byte(broken), 0o600); err != nil {
		t.Fatal(err)
	}
	u := launch(t, folder)
	u.untilDialogSays("line 1")
	u.restart()
	if text, err := os.ReadFile(path); err != nil || string(text) != broken {
		t.Errorf("the file now holds %q, %v", text, err)
	}
}

func TestTheEditorSetsAPositionUp(t *testing.T) {
	u := launch(t, t.TempDir())
	u.press(fyne.KeyE)
	u.fill("8/8/8/8/8/1p6/8/P7 w")
	u.untilDialogSays("pawn")
	u.fill("8/8/8/8/8/1p6/8/7R w")
	view := inDialog[*boardview.Board](u)[0]
	from, _ := board.ParseSquare("h1")
	to, _ := board.ParseSquare("a1")
	view.MouseDown(leftButton(view.Centre(from)))
	view.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: view.Centre(to)}})
	view.DragEnd()
	u.confirm("Put it on the board")
	if position := u.Nav.Cursor.Position(); position.FEN() != rookEnding {
		t.Errorf("the board has %s", position.FEN())
	}
}

func TestANewFENDropsTheBoardsMoves(t *testing.T) {
	u := launch(t, t.TempDir())
	u.Nav.SetUp(fixture.Line(t, board.Antichess, "", "1. e4"))
	u.show.NewSolution()
	inDialog[*widgets.Field](u)[1].SetText("8/8/8/8/1p6/8/8/R7 w")
	u.confirm("Create")
	u.untilSheetHas(u.list.Sheet, " #1")
}
