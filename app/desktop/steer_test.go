package desktop

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/desktop/style"
	"lastpiece/app/means"
	"lastpiece/solverctl"
)

// stuck starts on a position that no test's budget can settle, and waits until it needs a person.
func stuck(t *testing.T) *user {
	t.Helper()
	u := launch(t, t.TempDir(), func(s *settings) { s.Patience = 1 << 14 })
	u.pasteText("1. e3 b6")
	// A position leaves the queue when it makes progress after all, which can happen before the pause takes hold.
	for u.tabs.review.waiting() == 0 {
		u.press(fyne.KeyF5)
		u.until("a position needs review", func() bool { return u.tabs.review.waiting() > 0 })
		u.press(fyne.KeyF7)
		u.until("the run has paused", func() bool { return u.runs.current == nil && u.tabs.review.queueFeed.running == nil })
	}
	return u
}

func TestOverrideAStuckPositionUndoItAndRestart(t *testing.T) {
	u := stuck(t)
	if !strings.HasPrefix(u.tabs.review.tab.Text, "Review (") {
		t.Errorf("the tab is called %q", u.tabs.review.tab.Text)
	}
	u.press(fyne.KeyR)
	u.until("the candidates are there", func() bool { return u.tabs.review.current() && len(u.tabs.review.here.Candidates) > 0 })
	candidates := slices.DeleteFunc(slices.Clone(u.tabs.review.here.Candidates), func(c solverctl.Candidate) bool { return c.State == solverctl.Refuted })
	choice := candidates[min(1, len(candidates)-1)].SAN

	test.Tap(u.tabs.review.override)
	u.move(choice)
	u.untilNotice("Recorded: override " + choice)
	if u.runs.paused || !u.runs.busy() {
		t.Error("the override did not set the solve going")
	}
	u.runs.stop()
	u.press(fyne.KeyLeft)
	u.untilSheetHas(u.moves.sheet, "override")

	u.undoHere()
	u.until("the override is gone", func() bool { return !strings.Contains(sheetText(u.moves.sheet), "override") })

	u = u.restart()
	u.tabs.content.Select(u.tabs.decisions.tab)
	u.untilSheetHas(u.tabs.decisions.sheet, "undone: override "+choice)
}

func TestSkipNoteAndRequest(t *testing.T) {
	// The request must outlast the test on any machine.
	u := launch(t, t.TempDir(), func(s *settings) { s.Patience = means.Patience.Most })
	u.pasteText("1. e3 b6")
	u.create(u.cursor.target(), false)
	u.until("the solution is there", u.hasSolution)

	u.showSkip()
	u.fill("soon")
	u.confirm("Skip")
	u.untilDialogSays("Give a number of moves")
	u.fill("#40")
	u.confirm("Skip")
	u.untilNotice("Recorded: skip")
	undo := u.status.action.OnTapped
	u.until("the headline is provisional", func() bool { return strings.Contains(u.toolbar.headline.String(), "#41? provisional") })
	undo()
	u.until("the skip is undone", func() bool { return !strings.Contains(u.toolbar.headline.String(), "provisional") })

	u.settle()
	if u.press(fyne.KeyN); len(u.dismiss) > 0 {
		t.Error("the dialog opened in time to receive the key's letter")
	}
	u.until("the dialog is open", func() bool { return len(u.dismiss) > 0 })
	u.fill("Try a4 here")
	u.confirm("Save")
	u.until("the note shows", func() bool { return u.verdict.note.Visible() && u.verdict.note.Text == "Try a4 here" })
	u.move("a4")
	if u.settle(); u.verdict.note.Visible() {
		t.Error("the note shows on another position")
	}
	u.press(fyne.KeyLeft, fyne.KeyLeft)
	u.until("the table marks the move that leads to the note", func() bool {
		return slices.ContainsFunc(u.moves.sheet.Rows(), func(row sheet.Row) bool {
			return row.Cells[moveColumn].Text == "b6" && row.Cells[remarkColumn].Mark == style.Note
		})
	})
	u.press(fyne.KeyRight, fyne.KeyRight)
	u.settle()

	u.tabs.content.Select(u.tabs.progress.tab)
	u.press(fyne.KeyA)
	u.untilNotice("Requested: search 1 of 3")
	u.until("the status bar follows the request", func() bool { return strings.HasPrefix(u.status.run.String(), "Analysing 1.e3 b6 2.a4 prover 0%") })
	u.runs.stop()
	u.untilSheetHas(u.tabs.progress.sheet, "requested: search 1 of 3 1.e3 b6 2.a4")
	u.until("the run has stopped", func() bool { return !u.runs.busy() })
	u.tabs.progress.sheet.OnTap(0)
	test.Tap(u.tabs.progress.withdraw)
	u.until("the request is gone", func() bool { return len(u.tabs.progress.sheet.Rows()) == 0 })
}

func TestALosingOverrideIsRefutedAndTheProofStands(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("8/8/8/8/8/8/1r6/R7 w - - 0 1")
	u.move("Ra8")
	u.settle()
	test.Tap(u.verdict.override)
	u.press(fyne.KeyLeft)
	u.untilSheetHas(u.moves.sheet, "Ra8 refuted override")
	if u.sight.view.State != solverctl.Proven {
		t.Errorf("the position is now %s", u.sight.view.State)
	}
}

func TestJobsQueuePauseAndStop(t *testing.T) {
	u := launch(t, t.TempDir())
	for _, opening := range []string{"1. e3 b6", "1. e4"} {
		u.pasteText(opening)
		u.press(fyne.KeyF5)
		u.until("the solution is there", u.hasSolution)
	}
	if !u.runs.isRunning("1.e3 b6") || !u.runs.isQueued("1.e4") {
		t.Fatalf("the status is %q", u.status.run)
	}
	test.Tap(u.toolbar.pause)
	u.until("the run has paused", func() bool { return u.runs.current == nil })
	if got := u.status.run.String(); got != "Paused 2 queued · saved" {
		t.Errorf("the status is %q", got)
	}
	test.Tap(u.toolbar.pause)
	if !u.runs.isRunning("1.e3 b6") {
		t.Fatalf("after resuming, the status is %q", u.status.run)
	}

	u.choose(u.solutions.all[0].Solution)
	u.showRename()
	u.fill("Hard")
	u.confirm("Save")
	u.until("it runs under its new name", func() bool { return u.runs.isRunning("Hard") && u.toolbar.solve.Disabled() })

	// Deleting the running solution lets the next one have its turn.
	u.deleteSolution()
	u.untilSheetHas(u.solutions.sheet, "1.e4 #")
	u.until("all is done", func() bool { return !u.runs.busy() })
	if u.settle(); !u.toolbar.stop.Disabled() || len(u.solutions.all) != 1 || len(u.dismiss) != 0 {
		t.Errorf("Stop is disabled: %t; the list has %q; a dialog says %q", u.toolbar.stop.Disabled(), sheetText(u.solutions.sheet), u.dialogText())
	}
}

func TestTheProverGivesAnOpinionThatOneClickTakes(t *testing.T) {
	u := launch(t, t.TempDir())
	u.pasteText(rookEnding)
	u.create(u.cursor.target(), false)
	u.until("the solution is there", u.hasSolution)
	u.tabs.content.Select(u.tabs.analysis.tab)
	u.tabs.analysis.engine.on.SetChecked(true)
	u.tabs.analysis.prover.on.SetChecked(true)
	u.untilSheetHas(u.tabs.analysis.prover.sheet, "win found")
	move := u.tabs.analysis.prover.moves[0]
	test.Tap(u.tabs.analysis.prover.override)
	u.until("the override is proven", func() bool {
		summary, _ := u.summary()
		return summary.Result.State == solverctl.Proven && summary.Result.Move == move
	})
}
