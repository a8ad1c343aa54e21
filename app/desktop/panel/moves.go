package panel

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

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
	shipped   *model.Shipped

	Content *fyne.Container
	Sheet   *sheet.Sheet
	Rows    []model.Row
	Subject string
}

func NewMoves(nav *model.Navigator, decisions *model.Decisions, runs *model.Runner, guide *model.Guide, shipped *model.Shipped, verdict *Verdict) *Moves {
	p := &Moves{nav: nav, decisions: decisions, runs: runs, guide: guide, shipped: shipped}
	p.Sheet = sheet.New("",
		sheet.Column{Title: "Move", Width: 64}, sheet.Column{Title: "Result", Width: 108},
		sheet.Column{Title: "By move", Width: 62, Right: true}, sheet.Column{Width: 48},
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
	if column == model.LengthColumn || column == model.BarColumn || column == model.RemarkColumn {
		column = model.ResultColumn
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
		items = append(items, fyne.NewMenuItem("Try it, and play it if it is shorter", func() { p.runs.Try(from, move) }),
			fyne.NewMenuItem("Make it the override", func() { p.decisions.Override(from, move) }))
	}
	widgets.PopUp(p.Sheet, at, items...)
}

func (p *Moves) show() {
	c := p.nav.Cursor
	if _, known := p.nav.View(); !known && !p.nav.Lookup.Overdue {
		return
	}
	position := c.Position()
	branches := p.guide.OnBoard()
	p.Rows = p.nav.Rows()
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
		longest = max(longest, row.Judged.Plies, display.KnownPlies(row.After))
	}
	winnerToMove := c.WinnerToMove()
	// A loss is no fault in a lost position, nor in the defence of a solution.
	lossIsFault := !p.nav.Lookup.Analysis.Wins(position.Turn().Other()) && (winnerToMove || !c.InSolution())
	rows := make([]sheet.Row, len(p.Rows))
	for i, row := range p.Rows {
		rows[i] = moveRow(position, row, longest)
		rows[i].Cells[model.RemarkColumn] = widgets.Muted(remarks(position, row, c.InSolution()))
		if c.Ply == 1 && row.Judged.Open() && p.shipped.Lacks(c.Played().Then(row.Move)) {
			rows[i].Cells[model.RemarkColumn].Text = noGuide
		}
		rows[i].Cells[model.ResultColumn] = resultCell(row, position.Turn(), lossIsFault)
		rows[i].Cells[model.ProofColumn] = branchCell(model.BranchOf(branches, row.Move), winnerToMove)
		if p.decisions.HasNote(position.After(row.Move)) {
			rows[i].Cells[model.RemarkColumn].Mark = style.Note
		}
		rows[i].Selected = c.Ply < len(c.Line.Moves) && c.Line.Moves[c.Ply] == row.Move
	}
	descending := p.nav.Order.Column != model.MoveColumn
	p.Sheet.SetSorted(p.nav.Order.Column, descending != p.nav.Order.Reversed)
	p.Sheet.SetRows(rows)
	if p.Subject != p.nav.Lookup.Subject {
		p.Subject = p.nav.Lookup.Subject
		p.Sheet.Reveal(0)
	}
}

func moveRow(position board.Position, row model.Row, longest board.Plies) sheet.Row {
	return sheet.Row{Cells: []sheet.Cell{
		{Text: row.SAN, Bold: row.Chosen},
		{},
		widgets.Plain(cmp.Or(display.WinsBy(position, row.Judged.Verdict), row.After.Headline(position.After(row.Move)))),
		{Bar: float32(cmp.Or(row.Judged.Plies, display.KnownPlies(row.After))) / float32(max(1, longest))},
		widgets.Plain(display.Positions(row.After)),
		{},
		{},
	}}
}

// resultCell is green for a move that wins for the side that makes it, and red only for a loss that may be avoided.
func resultCell(row model.Row, mover board.Color, lossIsFault bool) sheet.Cell {
	cell := widgets.Plain(row.Judged.Words())
	switch lean, _ := display.Estimate(row.Judged.Estimate); {
	case row.Judged.Wins(mover):
		cell.Mark, cell.Ink = style.Proven, theme.ColorNameSuccess
		if row.After.BestPossible() {
			cell.Mark = style.Best
		}
	case row.Judged.Wins(mover.Other()) && lossIsFault:
		cell.Mark, cell.Ink = style.Refuted, theme.ColorNameError
	case row.Judged.Wins(mover.Other()):
		cell.Mark = style.Sides[mover.Other()]
	case !row.Judged.Open():
		cell.Mark = style.Drawn
	case row.After.State == solution.Claimed || row.After.AssumedPlies > 0:
		return widgets.StateCell(row.After)
	default:
		return sheet.Cell{Mark: style.Open, Text: cmp.Or(lean, "open"), Ink: style.Muted}
	}
	return cell
}

func remarks(position board.Position, row model.Row, inSolution bool) string {
	var role, standing, transposed string
	inTables := row.Ending.Result != enginepool.EndingUnknown
	switch {
	case row.Overridden:
		role = "override"
	case inTables || !inSolution:
	case row.Chosen && row.After.State.Closed():
		role = "solution"
	case row.Chosen && row.After.AssumedPlies == 0:
		role = "trying"
	}
	switch after := position.After(row.Move); {
	case inTables:
		standing = display.Ending(row.Ending)
	case after.IsLegal(row.Refutation):
		standing = "fails to " + after.SAN(row.Refutation)
	case after.IsLegal(row.Defence):
		standing = "no win after " + after.SAN(row.Defence)
	case !row.Judged.Open() || row.After.AssumedPlies > 0:
	case row.After.State == solution.Refuted:
		standing = "no win for " + row.After.Winner.Title()
	case row.Left > 0 && (position.Turn() != row.After.Winner || role != ""):
		standing = display.Counted(row.Left, "defence") + " open"
	default:
		_, standing = display.Estimate(row.Judged.Estimate)
	}
	if row.Transposed {
		transposed = "transposes"
	}
	return display.Joined(role, standing, transposed)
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
