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
	"lastpiece/board"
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
	cancel := model.Ask(h.File.Session, func(ctx context.Context, bench *solverctl.Workbench) (verified, error) {
		return verify(ctx, bench, target, progress)
	}, func(verdict verified, err error) {
		switch {
		case errors.Is(err, context.Canceled):
			return
		case err != nil:
			report.Text, report.Importance = model.Explain(err), widget.DangerImportance
		case verdict.OK && len(verdict.Closed) > 0:
			report.Text = fmt.Sprintf("The solution is unfinished. %d of its %d replies are verified. Still open: %s.",
				len(verdict.Closed), len(verdict.Closed)+len(verdict.Open), verdict.OpenText())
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

// verified is the verification of a position or, if it has parts, of the first that fails or else the last.
type verified struct {
	solution.Verification
	openwork.Parts
}

func verify(ctx context.Context, bench *solverctl.Workbench, target solution.Target, progress func(board.Positions)) (v verified, err error) {
	if v.Parts, err = bench.OpenWork.Parts(ctx, target); err != nil {
		return v, err
	}
	targets := v.Targets(target)
	if len(targets) == 0 {
		targets = append(targets, target)
	}
	for _, each := range targets {
		if v.Verification, err = bench.Solutions.Verify(ctx, each, progress); err != nil || !v.OK {
			break
		}
	}
	return v, err
}
