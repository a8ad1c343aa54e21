package desktop

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets/moveline"
	"lastpiece/app/desktop/widgets/plot"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/board"
)

const (
	// rooks is won by Ra2 and Rb1, which Black must take. Ra8 loses to Rb8.
	rooks = "8/8/8/8/8/8/1r6/R7 w - - 0 1"
	// afterQxh8 is won for Black by g6, g5 and Bf3.
	afterQxh8      = "rn3b1Q/p1p1p1p1/8/8/8/4P3/PP3P1P/RNB1K1Nb b - - 0 9"
	threeReversals = "1. e3 b5 2. Bxb5 Bb7 3. Bxd7 Bxg2 4. Bxe8 Bxh1 5. Bxf7 Qxd2 6. Bxg8 Qxc2 7. Qxc2 Rxg8 8. Qxh7 Rh8 9. Qxh8 Bg2 10. Qxg7 Bxg7"
)

func judging(s *model.Settings) { s.JudgeMoves = true }

func wordsOf(line *moveline.Line) string {
	var words []string
	for _, word := range line.Words() {
		words = append(words, word.Text)
	}
	return strings.Join(words, " ")
}

func TestEveryMoveGetsItsVerdictWhereTheUserRests(t *testing.T) {
	u := launch(t, t.TempDir(), judging)
	u.pasteText("1. e3")
	u.pasteText(rooks)
	judged := func() bool {
		return len(u.moves.Rows) == 14 && !slices.ContainsFunc(u.moves.Rows, func(row model.Row) bool { return row.Judged.Open() })
	}
	u.until("every move is judged", judged)
	for i, row := range u.moves.Sheet.Rows() {
		result, wins := row.Cells[model.ResultColumn], i < 2
		if wins != (result.Text == "White wins") || wins != (result.Ink == theme.ColorNameSuccess) || !wins && result.Ink != theme.ColorNameError {
			t.Errorf("row %d is %q in %s", i, rowText(row), result.Ink)
		}
	}

	u.move("Ra8")
	u.until("Black's win shows", func() bool { return strings.HasPrefix(u.verdict.Result.String(), "Black wins by move 2") })
	u.move("Rb8")
	u.untilSheetHas(u.moves.Sheet, "Rxb8# Black wins #2")
	if result := u.moves.Sheet.Rows()[0].Cells[model.ResultColumn]; result.Ink != "" || u.Nav.Cursor.Winner != board.Black {
		t.Errorf("a forced loss is in %q, and the winner is %s", result.Ink, u.Nav.Cursor.Winner)
	}

	u.press(fyne.KeyHome)
	u.Prefs.Toggle(&u.Prefs.Settings.JudgeMoves)
	u = u.restart()
	u.until("the verdicts are read again", judged)
	if u.Verdicts.Searching || len(u.Solutions.All) > 0 {
		t.Errorf("searching: %t, with the solutions %v", u.Verdicts.Searching, u.Solutions.All)
	}
}

func TestAPastedGameIsReviewedKeptAndTriedAgain(t *testing.T) {
	folder := t.TempDir()
	u := launch(t, folder, judging)
	u.pasteText(threeReversals)
	u.until("three moves are marked", func() bool { return strings.Contains(wordsOf(u.board.Line), "Rh8?? 9.Qxh8?? Bg2?? 10.Qxg7") })
	test.Tap(u.toolbar.Pause)
	if got := wordsOf(u.game.List); !strings.Contains(got, "9.Qxh8?? Loses a won game. Qxg7 wins. 9.Qxg7 Bxg7") || u.Games.Searching {
		t.Errorf("the list reads %q, and the search goes on: %t", got, u.Games.Searching)
	}
	if got, want := u.game.Strip.Steps()[16:19], []plot.Step{{Outcome: board.WhiteWins, Marked: true}, {Outcome: board.BlackWins, Marked: true}, {Outcome: board.WhiteWins, Marked: true}}; !slices.Equal(got, want) {
		t.Errorf("the strip has %v", got)
	}

	game := u.Nav.Cursor.Line
	u.game.Strip.OnTap(16)
	u.press(fyne.KeyB, fyne.KeyB)
	u.wantLine(board.Prefix(game, 18).String())
	for range 2 {
		before := u.Nav.Cursor.LastMove()
		u.press(fyne.KeyDown)
		u.until("another move is on the board", func() bool { return u.Nav.Cursor.LastMove() != before })
	}
	u.press(fyne.KeyLeft, fyne.KeyRight, fyne.KeyRight, fyne.KeyRight)
	u.wantLine(game.String())

	u.game.Strip.OnTap(17)
	test.Tap(u.game.TryAgain)
	u.untilYourMove(16)
	u.move("Qxh8")
	u.untilFeedback("Qxh8 loses to 9...")
	u.move("Qxg7")
	u.untilYourMove(18)
	u.press(fyne.KeyEscape)

	path := filepath.Join(folder, "annotated.pgn")
	u.show.ExportGame()
	u.fill(path)
	u.confirm("Save")
	u.untilNotice("Saved")
	if text, err := os.ReadFile(path); err != nil || strings.Count(string(text), "$4") < 3 || !strings.Contains(string(text), "10. Qxg7 Bxg7 *") {
		t.Errorf("%v: the file holds\n%s", err, text)
	}
}

func TestTheMoveListHasVariationsAndManyGames(t *testing.T) {
	u := launch(t, t.TempDir())
	u.pasteText("[White \"Ann\"]\n\n1. e3 {[%clk 0:01:00] solid} b5 (1... g6 2. Ba6 (2. a3) Nxa6) 2. Bxb5 *\n\n[Variant \"Horde\"]\n\n1. e4 *\n\n[Variant \"Atomic\"]\n\n1. Nf3 *")
	u.untilNotice("1 game left out: game 2")
	list := func(want string) {
		t.Helper()
		u.settle()
		if got := wordsOf(u.game.List); got != want {
			t.Fatalf("the list reads %q, want %q", got, want)
		}
	}
	const pasted = "1.e3 solid 1...b5 1...g6 2.Ba6 (2.a3) 2...Nxa6 2.Bxb5"
	list(pasted)
	u.game.List.OnTap(5)
	u.wantLine("1.e3 g6 2.a3")
	u.move("a6")
	list(strings.Replace(pasted, "(2.a3)", "(2.a3 a6)", 1))
	u.Games.Delete(u.Nav.Cursor.Played())
	u.wantLine("1.e3 g6 2.a3")
	list(pasted)

	// Looking through the table leaves only the last move in the list.
	for range 3 {
		before := u.Nav.Cursor.LastMove()
		u.press(fyne.KeyUp)
		u.until("another move is on the board", func() bool { return u.Nav.Cursor.LastMove() != before })
	}
	if got := wordsOf(u.game.List); strings.Count(got, "(") != 2 || !strings.Contains(got, "(2.a3)") {
		t.Errorf("the list reads %q", got)
	}

	u.press(fyne.KeyRightBracket)
	list("1.Nf3")
	u.show.Games()
	inDialog[*sheet.Sheet](u)[0].OnTap(0)
	u.wantLine("1.e3 b5 2.Bxb5")
}
