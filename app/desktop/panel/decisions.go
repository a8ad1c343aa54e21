package panel

import (
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/db/record"
	"lastpiece/solverctl/solution"
)

// Decisions lists what people have decided, the latest first.
type Decisions struct {
	decisions *model.Decisions
	Tab
	Sheet    *sheet.Sheet
	undo     *widget.Button
	selected record.DecisionID
}

func NewDecisions(decisions *model.Decisions, solutions *model.Solutions, nav *model.Navigator) *Decisions {
	p := &Decisions{decisions: decisions}
	p.Sheet = sheet.New("No decisions yet. Approve, override, skip or leave a note from the Review tab.",
		sheet.Column{Title: "Decision"}, sheet.Column{Title: "Position", KeepEnd: true},
		sheet.Column{Title: "When", Width: 96}, sheet.Column{Title: "Who", Width: 64})
	p.Sheet.OnTap = func(row int) {
		decision := decisions.All[row]
		p.selected = decision.ID
		p.show()
		sol, _ := solutions.Find(decision.Solution)
		nav.VisitTarget(solution.Target{Line: decision.Line, Winner: decision.Winner, Solution: sol.Name})
	}
	p.undo = widget.NewButton("Undo the selected decision", func() { decisions.Undo(p.selected) })
	p.Item = container.NewTabItem("Decisions", container.NewBorder(nil, container.NewPadded(container.NewHBox(p.undo)), nil, nil, p.Sheet))
	model.ListenTo(p.show, &decisions.Changed, &p.shown)
	return p
}

func (p *Decisions) show() {
	if !p.Showing {
		return
	}
	rows, undoable := make([]sheet.Row, len(p.decisions.All)), false
	for i, decision := range p.decisions.All {
		what := widgets.Plain(display.Joined(display.Decision(decision), display.OneLine(decision.Text)))
		if decision.Undone {
			what = widgets.Muted("undone: " + what.Text)
		}
		rows[i] = sheet.Row{Selected: decision.ID == p.selected, Cells: []sheet.Cell{
			what, widgets.Plain(display.Line(decision.Line)), widgets.Muted(decision.Time.Local().Format("2 Jan 15:04")), widgets.Muted(display.OneLine(decision.Author)),
		}}
		undoable = undoable || rows[i].Selected && !decision.Undone
	}
	p.Sheet.SetRows(rows)
	widgets.Enable(p.undo, undoable)
}
