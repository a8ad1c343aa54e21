package desktop

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"lastpiece/app/desktop/boardview"
	"lastpiece/app/desktop/sheet"
	"lastpiece/app/desktop/style"
	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/solverctl"
)

func TestNewRenameDeleteAndRestore(t *testing.T) {
	u := launch(t, t.TempDir())
	u.showNewSolution()
	u.fill("1. Nf3 Ke7")
	u.pick("Atomic")
	u.confirm("Create")
	u.untilDialogSays("Ke7")
	u.fill("1. Nf3 a6")
	u.confirm("Create")
	u.untilSheetHas(u.solutions.sheet, "Atomic 1.Nf3 a6 #")

	u.press(fyne.KeyF2)
	u.fill("Trap", " club, , short ")
	u.confirm("Save")
	u.untilSheetHas(u.solutions.sheet, "Trap #")
	if u.settle(); !strings.HasSuffix(u.solutions.about.String(), "Tags: club, short") {
		t.Errorf("the solution is described as %q", u.solutions.about.String())
	}

	u.deleteSolution()
	u.untilNotice("Deleted Trap")
	if len(u.solutions.sheet.Rows()) != 0 {
		t.Errorf("the list still has %q", sheetText(u.solutions.sheet))
	}
	test.Tap(u.status.action)
	u.untilSheetHas(u.solutions.sheet, "Trap #")
	if len(u.dismiss) != 0 {
		t.Errorf("a dialog is left open: %s", u.dialogText())
	}
}

func TestVerifyAndExport(t *testing.T) {
	folder := t.TempDir()
	u := launch(t, folder)
	u.solved("1. e4")
	test.Tap(u.toolbar.verify)
	u.untilDialogSays("Verified. Black wins by move")
	u.press(fyne.KeyEscape)

	test.Tap(u.toolbar.export)
	u.untilDialogSays(" of the 64 chapters")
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
	test.Tap(u.toolbar.export)
	u.pick("Certificate")
	u.fill(`"` + path + `"`)
	u.confirm("Save")
	u.untilDialogSays("exists already")
	u.confirm("Replace")
	u.untilNotice("Saved " + path)
	if verdict, err := solverctl.VerifyFile(t.Context(), path, nil); err != nil || !verdict.OK {
		t.Errorf("the certificate: %+v, %v", verdict, err)
	}
}

func TestOverviewSavesARowForEachReply(t *testing.T) {
	folder := t.TempDir()
	u := launch(t, folder)
	u.solved("1. e3 d5")
	u.pasteText("1. e3")
	u.switchWinner()
	u.create(u.cursor.target(), false)
	u.until("the solution is there", u.hasSolution)

	u.showOverview()
	u.untilSheetHas(inDialog[*sheet.Sheet](u)[0], "1... d5 ")
	path := filepath.Join(folder, "e3.csv")
	u.fill(strings.TrimSuffix(path, ".csv"))
	u.confirm("Save as CSV")
	u.untilNotice("Saved")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(records) != 21 {
		t.Fatalf("%d records, %v", len(records), err)
	}
	if last := records[20]; last[0] != "1.e3 d5" || last[1] != "proven" || last[2] == "" || last[5] == "" || last[6] == "" {
		t.Errorf("the proven reply's record is %q", last)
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
	u.open(letter)
	u.untilDialogSays("not a Lastpiece database")
	u.press(fyne.KeyEscape, fyne.KeyRight)
	if u.settle(); u.cursor.ply != 1 {
		t.Error("the open file no longer answers")
	}

	u.newFile()
	u.fill(filepath.Join(folder, "second.db"))
	u.confirm("Create")
	u.until("the new file is open", func() bool { return len(u.solutions.sheet.Rows()) == 0 })
	u.recentFiles()[1].run()
	u.until("the first file is open again", func() bool { return len(u.solutions.sheet.Rows()) == 1 })
}

func TestSettingsAreCheckedAndKept(t *testing.T) {
	u := launch(t, t.TempDir())
	u.showSettings()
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
	u.until("the file is open again", func() bool { return !u.opener.busy })

	s := u.restart().settings
	if s.Threads != 3 || s.Memory != 2<<30 || s.Patience != 20e6 || s.Engine != none || s.EngineOptions["Contempt"] != "0" || s.Theme != style.Light {
		t.Errorf("after a restart the settings are %+v", s)
	}
}

func TestUnreadableSettingsAreReportedAndLeftAlone(t *testing.T) {
	folder, broken := t.TempDir(), "threads = = 3"
	path := filepath.Join(folder, settingsFile)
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

func TestSettingsEditedByHand(t *testing.T) {
	path := filepath.Join(t.TempDir(), settingsFile)
	if err := os.WriteFile(path, []byte("\ufefftheme = 'Dark' \r\n\r\nscale = 200\r\nwidth = -5\r\nthreads = 3\r\nmemory = 1\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if s, err := loadSettings(path); err != nil || s.Theme != style.Dark || s.Scale != 0 || s.Width != defaultWidth || s.Threads != 3 || s.Memory != 0 || !s.ShortenAfter {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestOversizedSettingsAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), settingsFile)
	if err := os.WriteFile(path, []byte(strings.Repeat("\n", maxSettingsBytes+1)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := loadSettings(path); err == nil || !strings.Contains(err.Error(), "larger than 16 MiB") {
		t.Errorf("got %v", err)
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
	if position := u.cursor.position(); position.FEN() != rookEnding {
		t.Errorf("the board has %s", position.FEN())
	}
}

func TestPracticeAnswersAWrongMoveAndRemembersIt(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	u.press(fyne.KeyRight, fyne.KeyRight)
	u.settle()
	u.press(fyne.KeyHome, fyne.KeyP)
	yourMove := func(ply int) func() bool {
		return func() bool { _, known := u.view(); return known && u.cursor.ply == ply && !u.practice.hint.Disabled() }
	}
	u.until("it is the player's move", yourMove(1))
	if u.study.Visible() || len(u.cursor.line.Moves) != 1 {
		t.Error("practice gives the solution away")
	}
	u.move(u.sight.view.Rows[0].SAN)
	u.until("the defence is played", yourMove(3))
	for len(u.sight.view.Rows) == 1 || u.sight.view.Rows[len(u.sight.view.Rows)-1].After.State == solverctl.Proven {
		// No move is wrong here.
		position, ply := u.cursor.position(), u.cursor.ply
		u.move(position.SAN(u.sight.view.Move))
		u.until("the next defence is played", yourMove(ply+2))
	}

	position, ply := u.cursor.position(), u.cursor.ply
	wrong := u.sight.view.Rows[len(u.sight.view.Rows)-1].SAN
	u.move(wrong)
	if said := u.practice.feedback.Text; u.cursor.ply != ply || !strings.HasPrefix(said, wrong+" ") || !strings.HasSuffix(said, "Try again.") {
		t.Errorf("after the wrong move the board is at ply %d, and the panel says %q", u.cursor.ply, said)
	}
	u.press(fyne.KeyEscape)
	if !u.study.Visible() {
		t.Error("Escape did not end practice")
	}
	if missed := u.restart().settings.Missed; missed["antichess "+position.EPD()] == 0 {
		t.Errorf("the mistake is not among %v", missed)
	}
}
