package desktop

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/options"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// stuck starts on a position that no test's budget can settle, and waits until it needs a person.
func stuck(t *testing.T) *user {
	t.Helper()
	u := launch(t, t.TempDir(), func(s *model.Settings) { s.Patience = 1 << 14 })
	u.pasteText("1. e3 b6")
	// A position leaves the queue when it makes progress after all, which can happen before the pause takes hold.
	for len(u.review.Reviews) == 0 {
		u.press(fyne.KeyF5)
		u.until("a position needs review", func() bool { return len(u.review.Reviews) > 0 })
		u.press(fyne.KeyF7)
		u.until("the run has paused", func() bool { return u.Runs.Current == nil && u.review.QueueFeed.Idle() })
	}
	return u
}

func TestOverrideAStuckPositionUndoItAndRestart(t *testing.T) {
	u := stuck(t)
	if !strings.HasPrefix(u.review.Item.Text, "Review (") {
		t.Errorf("the tab is called %q", u.review.Item.Text)
	}
	u.press(fyne.KeyR)
	u.until("the candidates are there", func() bool { return u.review.Current() && len(u.review.Here.Candidates) > 0 })
	candidates := slices.DeleteFunc(slices.Clone(u.review.Here.Candidates), func(c review.Candidate) bool { return c.State == solution.Refuted })
	choice := candidates[min(1, len(candidates)-1)].SAN

	test.Tap(u.review.Override)
	u.move(choice)
	u.untilNotice("Recorded: override " + choice)
	if u.Runs.Paused || !u.Runs.Busy() {
		t.Error("the override did not set the solve going")
	}
	u.Runs.Stop()
	u.press(fyne.KeyLeft)
	u.untilSheetHas(u.moves.Sheet, "override")

	u.Decisions.UndoHere()
	u.until("the override is gone", func() bool { return !strings.Contains(sheetText(u.moves.Sheet), "override") })

	u = u.restart()
	u.tabs.Content.Select(u.decided.Item)
	u.untilSheetHas(u.decided.Sheet, "undone: override "+choice)
}

func TestSkipNoteAndRequest(t *testing.T) {
	// The request must outlast the test on any machine.
	u := launch(t, t.TempDir(), func(s *model.Settings) { s.Patience = options.Patience.Most })
	u.pasteText("1. e3 b6")
	u.Solutions.Create(u.Nav.Cursor.Target(), false)
	u.until("the solution is there", u.hasSolution)

	u.show.Skip()
	u.fill("soon")
	u.confirm("Skip")
	u.untilDialogSays("Give a move number from 3")
	u.fill("#40")
	u.confirm("Skip")
	u.untilNotice("Recorded: skip")
	undo := u.status.Action.OnTapped
	u.until("the headline is provisional", func() bool { return strings.Contains(u.toolbar.Headline.String(), "by move 40? provisional") })
	undo()
	u.until("the skip is undone", func() bool { return !strings.Contains(u.toolbar.Headline.String(), "provisional") })

	u.settle()
	u.press(fyne.KeyN)
	if u.InDialog() {
		t.Error("the dialog opened in time to receive the key's letter")
	}
	u.until("the dialog is open", func() bool { return u.InDialog() })
	u.fill("Try a4 here")
	u.confirm("Save")
	u.until("the note shows", func() bool { return u.verdict.Note.Visible() && u.verdict.Note.Text == "Try a4 here" })
	u.move("a4")
	u.settle()
	if u.verdict.Note.Visible() {
		t.Error("the note shows on another position")
	}
	u.press(fyne.KeyLeft, fyne.KeyLeft)
	u.until("the table marks the move that leads to the note", func() bool {
		return slices.ContainsFunc(u.moves.Sheet.Rows(), func(row sheet.Row) bool {
			return row.Cells[model.MoveColumn].Text == "b6" && row.Cells[model.RemarkColumn].Mark == style.Note
		})
	})
	u.press(fyne.KeyRight, fyne.KeyRight)
	u.settle()

	u.tabs.Content.Select(u.progress.Item)
	u.press(fyne.KeyA)
	u.untilNotice("Requested: search 1 of 3")
	u.until("the status bar follows the request", func() bool { return strings.HasPrefix(u.status.Run.String(), "Analysing 1.e3 b6 2.a4 prover 0%") })
	u.Runs.Stop()
	u.untilSheetHas(u.progress.Sheet, "requested: search 1 of 3 1.e3 b6 2.a4")
	u.until("the run has stopped", func() bool { return !u.Runs.Busy() })
	u.progress.Sheet.OnTap(0)
	test.Tap(u.progress.Withdraw)
	u.until("the request is gone", func() bool { return len(u.progress.Sheet.Rows()) == 0 })
}

func TestALosingOverrideIsRefutedAndTheProofStands(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("8/8/8/8/8/8/1r6/R7 w - - 0 1")
	u.move("Ra8")
	u.settle()
	test.Tap(u.verdict.Override)
	u.press(fyne.KeyLeft)
	u.untilSheetHas(u.moves.Sheet, "Ra8 Black wins #2 override")
	if u.Nav.Lookup.View.State != solution.Proven {
		t.Errorf("the position is now %s", u.Nav.Lookup.View.State)
	}
}

func TestJobsQueuePauseAndStop(t *testing.T) {
	u := launch(t, t.TempDir())
	for _, opening := range []string{"1. e3 b6", "1. e4"} {
		u.pasteText(opening)
		u.press(fyne.KeyF5)
		u.until("the solution is there", u.hasSolution)
	}
	if !u.Runs.IsRunning("1.e3 b6") || !u.Runs.IsQueued("1.e4") {
		t.Fatalf("the status is %q", u.status.Run)
	}
	test.Tap(u.toolbar.Pause)
	u.until("the run has paused", func() bool { return u.Runs.Current == nil })
	if got := u.status.Run.String(); got != "Paused 2 queued · saved" {
		t.Errorf("the status is %q", got)
	}
	test.Tap(u.toolbar.Pause)
	if !u.Runs.IsRunning("1.e3 b6") {
		t.Fatalf("after resuming, the status is %q", u.status.Run)
	}

	u.Nav.Choose(u.Solutions.All[0].Solution)
	u.show.Rename()
	u.fill("Hard")
	u.confirm("Save")
	u.until("it runs under its new name", func() bool { return u.Runs.IsRunning("Hard") && u.toolbar.Solve.Disabled() })

	// Deleting the running solution lets the next one have its turn.
	u.Solutions.DeleteChosen()
	u.untilSheetHas(u.list.Sheet, "1.e4 #")
	u.until("all is done", func() bool { return !u.Runs.Busy() })
	u.settle()
	if !u.toolbar.Stop.Disabled() || len(u.Solutions.All) != 1 || u.InDialog() {
		t.Errorf("Stop is disabled: %t; the list has %q; a dialog says %q", u.toolbar.Stop.Disabled(), sheetText(u.list.Sheet), u.dialogText())
	}
}

func TestTheProverGivesAnOpinionThatOneClickTakes(t *testing.T) {
	u := launch(t, t.TempDir())
	u.pasteText(rookEnding)
	u.Solutions.Create(u.Nav.Cursor.Target(), false)
	u.until("the solution is there", u.hasSolution)
	u.tabs.Content.Select(u.analysis.Item)
	u.analysis.Engine.On.SetChecked(true)
	u.analysis.Prover.On.SetChecked(true)
	u.untilSheetHas(u.analysis.Prover.Sheet, "win found")
	move := u.analysis.Prover.Moves[0]
	test.Tap(u.analysis.Prover.Override)
	u.until("the override is proven", func() bool {
		summary, _ := u.Solutions.Current()
		return summary.Result.State == solution.Proven && summary.Result.Move == move
	})
}
