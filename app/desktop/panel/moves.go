package panel

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/solution"
)

// Moves is the table of the legal moves.
type Moves struct {
	nav       *model.Navigator
	decisions *model.Decisions
	runs      *model.Runner
	guide     *model.Guide

	Content *fyne.Container
	Sheet   *sheet.Sheet
	Rows    []solution.Row
	Subject string
}

func NewMoves(nav *model.Navigator, decisions *model.Decisions, runs *model.Runner, guide *model.Guide, verdict *Verdict) *Moves {
	p := &Moves{nav: nav, decisions: decisions, runs: runs, guide: guide}
	p.Sheet = sheet.New("",
		sheet.Column{Title: "Move", Width: 68}, sheet.Column{Title: "Result", Width: 108},
		sheet.Column{Title: "Length", Width: 74, Right: true}, sheet.Column{Width: 56},
		sheet.Column{Title: "Positions", Width: 80, Right: true}, sheet.Column{Title: "Watkins", Width: 92, Right: true}, sheet.Column{})
	p.Sheet.OnTap = func(row int) { nav.Enter(p.moveAt(row)) }
	p.Sheet.OnHover = func(row int) { nav.Hover(p.moveAt(row)) }
	p.Sheet.OnSort = p.sortBy
	p.Sheet.OnMenu = p.showMenu
	p.Content = container.NewBorder(verdict.content, nil, nil, nil, p.Sheet)
	verdict.resized.Listen(func() { p.Content.Layout.Layout(p.Content.Objects, p.Content.Size()) })
	model.ListenTo(p.show, &nav.Changed, &decisions.NotesChanged)
	return p
}

// moveAt is NoMove while the table still shows the last position.
func (p *Moves) moveAt(row int) board.Move {
	if _, known := p.nav.View(); !known || row < 0 || row >= len(p.Rows) {
		return board.NoMove
	}
	return p.Rows[row].Move
}

func (p *Moves) sortBy(column int) {
	if column == model.BarColumn || column == model.RemarkColumn {
		column = model.LengthColumn
	}
	p.nav.Order = model.Order{Column: column, Reversed: column == p.nav.Order.Column && !p.nav.Order.Reversed}
	p.show()
}

func (p *Moves) showMenu(row int, at fyne.Position) {
	move := p.moveAt(row)
	if move == board.NoMove {
		return
	}
	from := p.nav.Cursor
	after := from.After(move).Target()
	items := []*fyne.MenuItem{
		fyne.NewMenuItem("Solve after "+p.Rows[row].SAN, func() { p.runs.SolveFrom(after) }),
		fyne.NewMenuItem("Request analysis", func() { p.decisions.Request(after) }),
	}
	if from.WinnerToMove() {
		items = append(items, fyne.NewMenuItem("Make it the override", func() { p.decisions.Override(from, move) }))
	}
	widgets.PopUp(p.Sheet, at, items...)
}

func (p *Moves) show() {
	c := p.nav.Cursor
	view, known := p.nav.View()
	if !known && !p.nav.Lookup.Overdue {
		return
	}
	position := c.Position()
	branches := p.guide.OnBoard()
	p.Rows = p.nav.Order.Sorted(view.Rows, branches)
	// The proof's sizes take the room of the bars.
	p.Sheet.SetHidden(model.BarColumn, p.guide.Proof != nil)
	p.Sheet.SetHidden(model.ProofColumn, p.guide.Proof == nil)
	p.Sheet.SetHint("")
	if position.Outcome() != board.Ongoing {
		p.Rows = nil
		p.Sheet.SetHint("Step back with the left arrow key, or press Home for the root.")
	}
	var longest board.Plies
	for _, row := range p.Rows {
		longest = max(longest, display.KnownPlies(row.After))
	}
	winnerToMove := c.WinnerToMove()
	rows := make([]sheet.Row, len(p.Rows))
	for i, row := range p.Rows {
		rows[i] = moveRow(position, row, winnerToMove, longest)
		rows[i].Cells[model.ProofColumn] = branchCell(model.BranchOf(branches, row.Move), winnerToMove)
		if p.decisions.HasNote(position.After(row.Move)) {
			rows[i].Cells[model.RemarkColumn].Mark = style.Note
		}
		rows[i].Selected = c.Ply < len(c.Line.Moves) && c.Line.Moves[c.Ply] == row.Move
	}
	descending := p.nav.Order.Column == model.PositionsColumn || p.nav.Order.Column == model.ProofColumn || p.nav.Order.Column == model.LengthColumn && !winnerToMove
	p.Sheet.SetSorted(p.nav.Order.Column, descending != p.nav.Order.Reversed)
	p.Sheet.SetRows(rows)
	if p.Subject != p.nav.Lookup.Subject {
		p.Subject = p.nav.Lookup.Subject
		p.Sheet.Reveal(0)
	}
}

func moveRow(position board.Position, row solution.Row, winnerToMove bool, longest board.Plies) sheet.Row {
	count := display.FromHere
	if winnerToMove {
		count = display.WithMove
	}
	length := widgets.Plain(display.Length(row.After, count))
	if length.Text == "" && row.Left > 0 && (!winnerToMove || row.Chosen || row.Overridden) {
		length = widgets.Muted(fmt.Sprintf("%d left", row.Left))
	}
	return sheet.Row{Cells: []sheet.Cell{
		{Text: row.SAN, Bold: row.Chosen},
		widgets.StateCell(row.After),
		length,
		{Bar: float32(display.KnownPlies(row.After)) / float32(max(1, longest))},
		widgets.Plain(display.Positions(row.After)),
		{},
		widgets.Muted(remarks(position, row)),
	}}
}

func remarks(position board.Position, row solution.Row) string {
	var role, refutation, transposed string
	switch {
	case row.Overridden:
		role = "override"
	case row.Ending.Result != enginepool.EndingUnknown:
	case row.Chosen && row.After.State.Closed():
		role = "solution"
	case row.Chosen:
		role = "being tried"
	}
	if after := position.After(row.Move); row.Ending.Result == enginepool.EndingUnknown && after.IsLegal(row.Refutation) {
		refutation = "fails to " + after.SAN(row.Refutation)
	} else if row.Ending.Result == enginepool.EndingUnknown && after.IsLegal(row.Defence) {
		refutation = "no win after " + after.SAN(row.Defence)
	}
	if row.Transposed {
		transposed = "transposes"
	}
	return display.Joined(role, display.Ending(row.Ending), refutation, transposed)
}

func branchCell(branch watkins.Branch, winnerToMove bool) sheet.Cell {
	switch {
	case branch.Move == board.NoMove:
		return sheet.Cell{}
	case branch.Unsolved:
		return widgets.Muted("unsolved")
	default:
		return sheet.Cell{Text: display.Number(branch.Size), Bold: winnerToMove}
	}
}
