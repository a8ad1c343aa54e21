package panel

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/solverctl/solution"
)

// A Toolbar holds the main commands and the solution's headline.
type Toolbar struct {
	runs      *model.Runner
	practice  *model.Practice
	nav       *model.Navigator
	solutions *model.Solutions
	file      *model.File

	Content fyne.CanvasObject

	Solve, Pause, Stop, Shorten, Verify, Export, practise *widget.Button
	Headline                                              *sheet.Strip
}

func NewToolbar(runs *model.Runner, show *Dialogs, practice *model.Practice, nav *model.Navigator, solutions *model.Solutions, file *model.File) *Toolbar {
	t := &Toolbar{
		runs: runs, practice: practice, nav: nav, solutions: solutions, file: file,
		Solve:    widget.NewButtonWithIcon("Solve", theme.MediaPlayIcon(), runs.Solve),
		Pause:    widget.NewButtonWithIcon("", theme.MediaPauseIcon(), runs.TogglePause),
		Stop:     widget.NewButtonWithIcon("Stop", theme.MediaStopIcon(), runs.Stop),
		Shorten:  widget.NewButtonWithIcon("Shorten", style.Shorten, runs.Shorten),
		Verify:   widget.NewButtonWithIcon("Verify", theme.ConfirmIcon(), show.Verify),
		Export:   widget.NewButtonWithIcon("Export", theme.UploadIcon(), show.Export),
		practise: widget.NewButtonWithIcon("Practise", theme.MediaReplayIcon(), show.Practise),
		Headline: sheet.NewStrip(theme.SizeNameSubHeadingText, fyne.TextAlignTrailing),
	}
	t.Solve.Importance = widget.HighImportance
	buttons := container.NewHBox(t.Solve, t.Pause, t.Stop, widgets.Strut(8, 0), t.Shorten, t.Verify, t.Export, t.practise)
	t.Content = container.NewPadded(container.NewBorder(nil, nil, buttons, nil, t.Headline))
	model.ListenTo(t.update, &nav.Changed, &runs.Changed, &solutions.Changed)
	return t
}

func (t *Toolbar) update() {
	summary, inSolution := t.solutions.Current()
	result := summary.Result
	if !inSolution {
		result = t.nav.Lookup.View.Result
	}
	widgets.Enable(t.Solve, t.file.Session.Bench != nil && (!inSolution || !t.runs.IsDoing(model.Solving, summary.Name)))
	widgets.Enable(t.Pause, t.runs.Pausable())
	widgets.Enable(t.Stop, t.runs.Busy())
	here, c := t.nav.Lookup.View.Result, t.nav.Cursor
	if c.Ply < len(c.Solution.Root.Moves) {
		here = result
	}
	running := t.runs.Current != nil && t.runs.Current.Same(model.Goal{Kind: model.Shortening, Target: c.Inside()})
	widgets.Enable(t.Shorten, t.file.Session.Bench != nil && here.State != solution.Refuted && !here.BestPossible() && !running)
	widgets.Emphasise(t.Solve, result.State != solution.Proven && result.State != solution.Refuted)
	widgets.Emphasise(t.Pause, t.runs.Paused)
	widgets.Emphasise(t.practise, t.practice.Active())

	if !inSolution {
		start := t.nav.Cursor.Line.Start
		t.Headline.SetCells(widgets.Muted(start.Variant().Title() + " · not in a solution"))
		return
	}
	root := summary.Root.End()
	var replies string
	if result.State == solution.Open && summary.Replies > 0 {
		replies = fmt.Sprintf("%d of %d replies won", summary.Closed, summary.Replies)
	}
	t.Headline.SetCells(
		sheet.Cell{Text: display.Name(summary.Name, summary.Root), Bold: true}, widgets.Plain(display.Verdict(root, result, summary.Winner)),
		widgets.StateCell(result), widgets.Muted(display.Joined(display.Bounds(root, result), replies)))
}
