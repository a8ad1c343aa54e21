package desktop

import (
	"context"
	"errors"
	"fmt"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// verify checks the whole solution if it is proven, and otherwise what lies below the board's position.
func (w *window) verify() {
	target := w.cursor.target()
	if summary, _ := w.summary(); summary.Result.State == solverctl.Proven {
		target = w.cursor.root()
	}
	title := "Verify " + lineTail(target.Line)
	report := paragraph("Replaying every line with the second move generator…")
	box := w.present(title, "Close", container.NewVBox(atLeast(0, 80, report)))
	progress := w.countTo(func(positions string) { report.SetText("Replayed " + positions + " so far…") })
	cancel := ask(w.session, func(ctx context.Context, bench *solverctl.Workbench) (solverctl.Verification, error) {
		return bench.Verify(ctx, target, progress)
	}, func(verdict solverctl.Verification, err error) {
		switch {
		case errors.Is(err, context.Canceled):
			return
		case err != nil:
			report.Text, report.Importance = explain(err), widget.DangerImportance
		case verdict.OK:
			report.Importance = widget.SuccessImportance
			report.Text = fmt.Sprintf("Verified. %s wins by move %d against every defence: %s, and %d plies on the longest line.",
				verdict.Winner.Title(), verdict.Root.EndsOnMove(verdict.Plies), phrase.Counted(verdict.Positions, "position"), verdict.Plies)
		default:
			report.Text, report.Importance = "Rejected. "+sentence(verdict.Why)+" Do not rely on this result.", widget.DangerImportance
		}
		report.Refresh()
		shrink(box)
		w.tabs.log.note(target, report.Text)
	})
	box.SetOnClosed(cancel)
}

// countTo is a progress function that hands the window a count of positions in words, a few times a second.
func (w *window) countTo(show func(positions string)) func(positions board.Positions) {
	s, due := w.session, throttle()
	return func(positions board.Positions) {
		if due() {
			s.tell(func() { show(phrase.Counted(positions, "position")) })
		}
	}
}
