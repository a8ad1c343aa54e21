package desktop

import (
	"context"
	"maps"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/desktop/style"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// A decisionsPanel lists what people have decided, the latest first.
type decisionsPanel struct {
	w        *window
	tab      *container.TabItem
	sheet    *sheet.Sheet
	undo     *widget.Button
	all      []solverctl.Decision
	selected solverctl.DecisionID
	notes    map[notePlace]bool
	feed     feed
}

func newDecisionsPanel(w *window) *decisionsPanel {
	p := &decisionsPanel{w: w}
	p.sheet = sheet.New("No decisions yet. Approve, override, skip or leave a note from the Review tab.",
		sheet.Column{Title: "Decision"}, sheet.Column{Title: "Position", KeepEnd: true},
		sheet.Column{Title: "When", Width: 96}, sheet.Column{Title: "Who", Width: 64})
	p.sheet.OnTap = func(row int) {
		decision := p.all[row]
		p.selected = decision.ID
		p.show()
		solution, _ := w.solutions.find(decision.Solution)
		w.visitTarget(solverctl.Target{Line: decision.Line, Winner: decision.Winner, Solution: solution.Name})
	}
	p.undo = widget.NewButton("Undo the selected decision", func() { w.undo(p.selected) })
	p.tab = container.NewTabItem("Decisions", container.NewBorder(nil, container.NewPadded(container.NewHBox(p.undo)), nil, nil, p.sheet))
	return p
}

// reload reads the decisions also when the panel is hidden, since other panels mark the notes.
func (p *decisionsPanel) reload() {
	load(p.w, &p.feed, "", func(ctx context.Context, bench *solverctl.Workbench) ([]solverctl.Decision, error) {
		return bench.Decisions(ctx)
	}, func(all []solverctl.Decision) {
		p.all = slices.DeleteFunc(all, func(decision solverctl.Decision) bool { return decision.Action == solverctl.Undo })
		slices.Reverse(p.all)
		if p.w.tabs.showing(p.tab) {
			p.show()
		}
		notes := map[notePlace]bool{}
		for _, decision := range p.all {
			if decision.Action == solverctl.Note && !decision.Undone {
				position := decision.Line.End()
				notes[notePlace{position.Key(), decision.Winner, decision.Solution}] = true
			}
		}
		if !maps.Equal(notes, p.notes) {
			p.notes = notes
			p.w.moves.show()
			p.w.tabs.tree.grow()
		}
	})
}

// A notePlace is where a note was left. One with no solution holds in all.
type notePlace struct {
	key      board.Key
	winner   board.Color
	solution solverctl.SolutionID
}

// noteMark is nil unless a position of the cursor's solution has a note.
func (p *decisionsPanel) noteMark(position board.Position) fyne.Resource {
	key, c := position.Key(), p.w.cursor
	if p.notes[notePlace{key, c.winner, c.solution.ID}] || p.notes[notePlace{key, c.winner, 0}] {
		return style.Note
	}
	return nil
}

func (p *decisionsPanel) show() {
	rows, undoable := make([]sheet.Row, len(p.all)), false
	for i, decision := range p.all {
		what := plain(joined(decisionText(decision), oneLine(decision.Text)))
		if decision.Undone {
			what = muted("undone: " + what.Text)
		}
		rows[i] = sheet.Row{Selected: decision.ID == p.selected, Cells: []sheet.Cell{
			what, plain(lineText(decision.Line)), muted(decision.Time.Local().Format("2 Jan 15:04")), muted(oneLine(decision.Author)),
		}}
		undoable = undoable || rows[i].Selected && !decision.Undone
	}
	p.sheet.SetRows(rows)
	enable(p.undo, undoable)
}
