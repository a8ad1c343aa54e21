package desktop

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/desktop/style"
	"lastpiece/solverctl"
)

// A toolbar holds the main commands and the solution's headline.
type toolbar struct {
	w       *window
	content fyne.CanvasObject

	solve, pause, stop, shorten, verify, export, practise *widget.Button
	headline                                              *sheet.Strip
}

func newToolbar(w *window) *toolbar {
	t := &toolbar{
		w:        w,
		solve:    widget.NewButtonWithIcon("Solve", theme.MediaPlayIcon(), w.solve),
		pause:    widget.NewButtonWithIcon("", theme.MediaPauseIcon(), w.runs.togglePause),
		stop:     widget.NewButtonWithIcon("Stop", theme.MediaStopIcon(), w.runs.stop),
		shorten:  widget.NewButtonWithIcon("Shorten", style.Shorten, w.shorten),
		verify:   widget.NewButtonWithIcon("Verify", theme.ConfirmIcon(), w.verify),
		export:   widget.NewButtonWithIcon("Export", theme.UploadIcon(), w.showExport),
		practise: widget.NewButtonWithIcon("Practise", theme.MediaReplayIcon(), func() { w.practice.toggle() }),
		headline: sheet.NewStrip(theme.SizeNameSubHeadingText, fyne.TextAlignTrailing),
	}
	t.solve.Importance = widget.HighImportance
	buttons := container.NewHBox(t.solve, t.pause, t.stop, strut(8, 0), t.shorten, t.verify, t.export, t.practise)
	t.content = container.NewPadded(container.NewBorder(nil, nil, buttons, nil, t.headline))
	return t
}

func (t *toolbar) show() {
	w := t.w
	summary, inSolution := w.summary()
	result := summary.Result
	if !inSolution {
		result = w.sight.view.Result
	}
	provenHere := result.State == solverctl.Proven || w.sight.view.State == solverctl.Proven
	enable(t.solve, w.session.bench != nil && (!inSolution || !w.runs.isDoing(solving, summary.Name)))
	enable(t.pause, w.runs.busy())
	enable(t.stop, w.runs.busy())
	enable(t.shorten, inSolution && result.State.Closed() && !result.BestPossible() && !w.runs.isDoing(shortening, summary.Name))
	enable(t.verify, provenHere)
	enable(t.export, provenHere)
	enable(t.practise, provenHere || w.practice.active())
	emphasise(t.solve, result.State != solverctl.Proven && result.State != solverctl.Refuted)
	emphasise(t.pause, w.runs.paused)
	emphasise(t.practise, w.practice.active())

	if !inSolution {
		start := w.cursor.line.Start
		t.headline.SetCells(muted(start.Variant().Title() + " · not in a solution"))
		return
	}
	headline := fromStart(summary.Root.End())
	var replies string
	if result.State == solverctl.Open && summary.Replies > 0 {
		replies = fmt.Sprintf("%d of %d replies closed", summary.Closed, summary.Replies)
	}
	t.headline.SetCells(
		sheet.Cell{Text: summary.Name, Bold: true}, plain(verdictText(result, summary.Winner, headline)),
		stateCell(result), muted(joined(boundsText(result, headline), replies)))
}
