package panel

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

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

// Solutions lists the file's solutions.
type Solutions struct {
	nav       *model.Navigator
	solutions *model.Solutions
	runs      *model.Runner
	guide     *model.Guide

	Content fyne.CanvasObject
	Sheet   *sheet.Sheet
	About   *style.Hint
	OpenE3  *widget.Button
}

func NewSolutions(nav *model.Navigator, solutions *model.Solutions, runs *model.Runner, show *Dialogs, guide *model.Guide, replies *model.Replies, shipped *model.Shipped) *Solutions {
	p := &Solutions{nav: nav, solutions: solutions, runs: runs, guide: guide, About: style.NewHint("", fyne.TextAlignLeading)}
	p.Sheet = sheet.New("No solutions yet. Play some moves on the board and press Solve, or press New.",
		sheet.Column{Title: "Solutions"}, sheet.Column{Width: 50, Right: true})
	p.Sheet.OnTap = func(row int) { nav.Choose(solutions.All[row].Solution) }
	p.Sheet.OnMenu = func(row int, at fyne.Position) {
		nav.Choose(solutions.All[row].Solution)
		widgets.PopUp(p.Sheet, at,
			fyne.NewMenuItem("Solve", runs.Solve),
			fyne.NewMenuItem("Show the replies", func() { replies.Show(true) }),
			fyne.NewMenuItem("Rename and tag…", show.Rename),
			fyne.NewMenuItem("Delete", solutions.DeleteChosen))
	}
	toggle := widget.NewButton("Replies", replies.Toggle)
	replies.Toggled.Listen(func() { widgets.Emphasise(toggle, replies.Showing) })
	buttons := container.NewGridWithColumns(2,
		widget.NewButtonWithIcon("New", theme.ContentAddIcon(), show.NewSolution),
		toggle)
	p.OpenE3 = widget.NewButton("Our guides to 1.e3", shipped.Open)
	p.Content = container.NewBorder(nil, container.NewVBox(p.About, container.NewPadded(container.NewVBox(p.OpenE3, buttons))), nil, nil, p.Sheet)
	model.ListenTo(p.show, &nav.Changed, &runs.Changed, &solutions.Changed)
	return p
}

func (p *Solutions) show() {
	rows := make([]sheet.Row, len(p.solutions.All))
	for i, summary := range p.solutions.All {
		name := widgets.Marked(widgets.StateCell(summary.Result).Mark, display.Name(summary.Name, summary.Root))
		switch {
		case p.runs.IsRunning(summary.Name):
			name.Mark = style.Running
		case p.runs.IsQueued(summary.Name) && !summary.Result.State.Closed():
			name.Mark = style.Queued
		}
		standing := widgets.Plain(summary.Result.Headline(summary.Root.End()))
		if standing.Text == "" && summary.Replies > 0 && summary.Result.State == solution.Open {
			standing = widgets.Muted(fmt.Sprintf("%d/%d", summary.Closed, summary.Replies))
		}
		rows[i] = sheet.Row{Cells: []sheet.Cell{name, standing}, Selected: summary.ID == p.nav.Cursor.Solution.ID}
	}
	p.Sheet.SetRows(rows)
	if about := p.describe(); about != p.About.String() {
		p.About.SetText(about)
		p.Content.Refresh()
	}
}

func (p *Solutions) describe() string {
	summary, found := p.solutions.Current()
	if !found {
		return ""
	}
	start := summary.Root.Start
	lines := []string{start.Variant().Title() + ", for " + summary.Winner.Title(), display.Size(summary.Result)}
	if summary.Spent >= 100*time.Millisecond {
		lines = append(lines, "Searched for "+display.Duration(summary.Spent))
	}
	var guides []string
	for _, path := range append([]string{p.guide.Followed(model.Goal{})}, p.nav.Lookup.Estimates.Guides...) {
		if path != "" && !slices.Contains(guides, filepath.Base(path)) {
			guides = append(guides, filepath.Base(path))
		}
	}
	if more := len(guides) - 1; more > 1 {
		lines = append(lines, fmt.Sprintf("Guides: %s and %d more", guides[0], more))
	} else if len(guides) > 0 {
		lines = append(lines, "Guide: "+strings.Join(guides, ", "))
	}
	if len(summary.Tags) > 0 {
		lines = append(lines, "Tags: "+strings.Join(summary.Tags, ", "))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}
