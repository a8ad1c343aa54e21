package desktop

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"lastpiece/app/desktop/model"
	"lastpiece/board"
	"lastpiece/solverctl/solution"
)

func (u *user) untilYourMove(ply int) {
	u.t.Helper()
	u.until("it is the player's move", func() bool {
		_, known := u.Nav.View()
		return known && u.Nav.Cursor.Ply == ply && !u.drill.Hint.Disabled()
	})
}

func (u *user) untilFeedback(text string) {
	u.t.Helper()
	u.until("practice says "+text, func() bool { return strings.Contains(u.drill.Feedback.Text, text) })
}

func TestPracticeJudgesAnyMoveAndBringsAMistakeBack(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved(afterQxh8)
	other := "g6"
	if u.moves.Rows[0].SAN == other {
		other = "g5"
	}
	u.press(fyne.KeyRight, fyne.KeyRight)
	u.settle()
	u.press(fyne.KeyHome, fyne.KeyP)
	u.untilYourMove(0)
	if u.study.Visible() || len(u.Nav.Cursor.Line.Moves) != 0 {
		t.Error("practice gives the solution away")
	}
	u.move("Bg2")
	u.untilFeedback("Bg2 loses to 10.")
	if u.Nav.Cursor.Ply != 0 || u.Practice.Round.Refutation == board.NoMove {
		t.Errorf("the board is at ply %d, and the refutation is %s", u.Nav.Cursor.Ply, u.Practice.Round.Refutation)
	}
	u.move(other)
	u.untilFeedback(other + " also wins")
	u.untilYourMove(2)
	u.press(fyne.KeyEscape)
	if !u.study.Visible() {
		t.Error("Escape did not end practice")
	}

	u = u.restart()
	u.pasteText("1. e3")
	u.press(fyne.KeyM)
	u.untilYourMove(0)
	if position := u.Nav.Cursor.Position(); position.FEN() != afterQxh8 {
		t.Fatalf("%s came back", position.FEN())
	}
	u.move(other)
	u.untilFeedback("Without a mistake")
	u.press(fyne.KeySpace, fyne.KeyEscape)
	u.wantLine("1.e3")
	if u.Practice.Prompt != "No mistakes are waiting" {
		t.Errorf("the prompt is %q", u.Practice.Prompt)
	}
}

func TestPracticeOfTheDefenceWantsTheLongest(t *testing.T) {
	u := launch(t, t.TempDir(), func(s *model.Settings) { s.JudgeMoves = true })
	// White wins by a4 after b5, and only by a3 and a4 after b6.
	u.pasteText("8/1p6/8/8/8/8/P7/8 b")
	u.until("White's win shows", func() bool { return u.Nav.Lookup.View.State == solution.Proven })
	u.press(fyne.KeyP)
	u.drill.Drill.Radio.SetSelected(string(model.Defending))
	u.untilYourMove(0)
	u.move("b5")
	u.untilFeedback("b5 loses 1 move sooner. Try again.")
	u.move("b6")
	u.untilYourMove(2)
	u.wantLine("1...b6 2.a3")
	if u.board.View.Bottom() != board.Black || u.Practice.Waiting() != 1 {
		t.Errorf("%s is at the bottom, and %d mistakes wait", u.board.View.Bottom(), u.Practice.Waiting())
	}
}
