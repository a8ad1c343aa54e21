package dialog

import (
	"context"
	"errors"
	"fmt"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/display"
	"lastpiece/solverctl"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/solution"
)

// Verify checks the whole solution if it is proven, or else the board's position if that is, or else the proven replies.
func Verify(h *Host, nav *model.Navigator, solutions *model.Solutions, log *model.Log) {
	target := nav.Cursor.Target()
	if summary, _ := solutions.Current(); summary.Result.State == solution.Proven || nav.Lookup.View.State != solution.Proven {
		target = nav.Cursor.Root()
	}
	title := "Verify " + display.LineTail(target.Line)
	report := widgets.Paragraph("Replaying every line with the second move generator…")
	box := h.Present(title, "Close", container.NewVBox(widgets.AtLeast(0, 80, report)))
	progress := h.File.CountTo(func(positions string) { report.SetText("Replayed " + positions + " so far…") })
	cancel := model.Ask(h.File.Session, func(ctx context.Context, bench *solverctl.Workbench) (openwork.Verified, error) {
		return bench.OpenWork.Verify(ctx, target, progress)
	}, func(verified openwork.Verified, err error) {
		switch verdict := verified.Last; {
		case errors.Is(err, context.Canceled):
			return
		case err != nil:
			report.Text, report.Importance = model.Explain(err), widget.DangerImportance
		case verdict.OK && len(verified.Closed) > 0:
			report.Text = fmt.Sprintf("The solution is unfinished. %d of %d replies are verified. Still open: %s.",
				len(verified.Closed), len(verified.Closed)+len(verified.Open), verified.OpenText())
		case verdict.OK:
			report.Importance = widget.SuccessImportance
			report.Text = fmt.Sprintf("Verified. %s wins by move %d against every defence: %s, and %d plies on the longest line.",
				verdict.Winner.Title(), verdict.Root.EndsOnMove(verdict.Plies), display.Counted(verdict.Positions, "position"), verdict.Plies)
		default:
			report.Text, report.Importance = "Rejected. "+display.Sentence(verdict.Why)+" Do not rely on this result.", widget.DangerImportance
		}
		report.Refresh()
		shrink(box)
		log.Note(target, report.Text)
	})
	box.SetOnClosed(cancel)
}
