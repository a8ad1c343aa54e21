package desktop

import (
	"cmp"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"lastpiece/app/desktop/sheet"
	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

// The columns of the moves table.
const (
	moveColumn = iota
	resultColumn
	lengthColumn
	barColumn
	positionsColumn
	proofColumn
	remarkColumn
)

// An order sorts the moves table. By length it is the solver's: the best move or the toughest defence first.
type order struct {
	column   int
	reversed bool
}

func (o order) sorted(rows []solverctl.Row, branches []solverctl.ProofBranch) []solverctl.Row {
	rows = slices.Clone(rows)
	byProof := func(a, b solverctl.Row) int {
		return cmp.Compare(branchOf(branches, b.Move).Size, branchOf(branches, a.Move).Size)
	}
	// The open moves come together, and the solver has little to order them by.
	isOpen := func(row solverctl.Row) bool { return row.After.State == solverctl.Open && !row.Chosen }
	if from := slices.IndexFunc(rows, isOpen); from >= 0 {
		to := from
		for to < len(rows) && isOpen(rows[to]) {
			to++
		}
		slices.SortStableFunc(rows[from:to], byProof)
	}
	slices.SortStableFunc(rows, func(a, b solverctl.Row) int {
		switch o.column {
		case moveColumn:
			return cmp.Compare(a.SAN, b.SAN)
		case resultColumn:
			return cmp.Compare(a.After.State, b.After.State)
		case positionsColumn:
			return cmp.Compare(b.After.Positions, a.After.Positions)
		case proofColumn:
			return byProof(a, b)
		default:
			return 0
		}
	})
	if o.reversed {
		slices.Reverse(rows)
	}
	return rows
}

// A movesPanel is the table of the legal moves.
type movesPanel struct {
	w       *window
	content *fyne.Container
	sheet   *sheet.Sheet
	order   order
	rows    []solverctl.Row
	subject string
}

func newMovesPanel(w *window) *movesPanel {
	p := &movesPanel{w: w, order: order{column: lengthColumn}}
	p.sheet = sheet.New("",
		sheet.Column{Title: "Move", Width: 68}, sheet.Column{Title: "Result", Width: 108},
		sheet.Column{Title: "Length", Width: 74, Right: true}, sheet.Column{Width: 56},
		sheet.Column{Title: "Positions", Width: 80, Right: true}, sheet.Column{Title: "Watkins", Width: 92, Right: true}, sheet.Column{})
	p.sheet.OnTap = func(row int) {
		if move := p.moveAt(row); move != board.NoMove {
			w.board.moved(move)
		}
	}
	p.sheet.OnHover = func(row int) { w.board.hover(p.moveAt(row)) }
	p.sheet.OnSort = p.sortBy
	p.sheet.OnMenu = p.showMenu
	p.content = container.NewBorder(w.verdict.content, nil, nil, nil, p.sheet)
	return p
}

// relayout follows a change in the height of the verdict above the table.
func (p *movesPanel) relayout() { p.content.Layout.Layout(p.content.Objects, p.content.Size()) }

// moveAt is NoMove while the table still shows the last position.
func (p *movesPanel) moveAt(row int) board.Move {
	if _, known := p.w.view(); !known || row < 0 || row >= len(p.rows) {
		return board.NoMove
	}
	return p.rows[row].Move
}

func (p *movesPanel) sortBy(column int) {
	if column == barColumn || column == remarkColumn {
		column = lengthColumn
	}
	p.order = order{column, column == p.order.column && !p.order.reversed}
	p.show()
}

func (p *movesPanel) showMenu(row int, at fyne.Position) {
	w, move := p.w, p.moveAt(row)
	if move == board.NoMove {
		return
	}
	from := w.cursor
	after := from.after(move).target()
	items := []*fyne.MenuItem{
		fyne.NewMenuItem("Solve after "+p.rows[row].SAN, func() { w.solveFrom(after) }),
		fyne.NewMenuItem("Request analysis", func() { w.request(after) }),
	}
	if from.winnerToMove() {
		items = append(items, fyne.NewMenuItem("Make it the override", func() { w.override(from, move) }))
	}
	w.popUp(at, items...)
}

func (p *movesPanel) show() {
	w, c := p.w, p.w.cursor
	view, known := w.view()
	if !known && !w.sight.overdue {
		return
	}
	position := c.position()
	branches := w.guide.onBoard()
	p.rows = p.order.sorted(view.Rows, branches)
	// The proof's sizes take the room of the bars.
	p.sheet.SetHidden(barColumn, w.guide.proof != nil)
	p.sheet.SetHidden(proofColumn, w.guide.proof == nil)
	p.sheet.SetHint("")
	if position.Outcome() != board.Ongoing {
		p.rows = nil
		p.sheet.SetHint("Step back with the left arrow key, or press Home for the root.")
	}
	var longest board.Plies
	for _, row := range p.rows {
		longest = max(longest, knownPlies(row.After))
	}
	winnerToMove := c.winnerToMove()
	rows := make([]sheet.Row, len(p.rows))
	for i, row := range p.rows {
		rows[i] = moveRow(position, row, winnerToMove, longest)
		rows[i].Cells[proofColumn] = branchCell(branchOf(branches, row.Move), winnerToMove)
		rows[i].Cells[remarkColumn].Mark = w.tabs.decisions.noteMark(position.After(row.Move))
		rows[i].Selected = c.ply < len(c.line.Moves) && c.line.Moves[c.ply] == row.Move
	}
	descending := p.order.column == positionsColumn || p.order.column == proofColumn || p.order.column == lengthColumn && !winnerToMove
	p.sheet.SetSorted(p.order.column, descending != p.order.reversed)
	p.sheet.SetRows(rows)
	if p.subject != w.sight.subject {
		p.subject = w.sight.subject
		p.sheet.Reveal(0)
	}
}

func moveRow(position board.Position, row solverctl.Row, winnerToMove bool, longest board.Plies) sheet.Row {
	count := fromHere
	if winnerToMove {
		count = withMove
	}
	length := plain(lengthText(row.After, count))
	if length.Text == "" && row.Left > 0 && (!winnerToMove || row.Chosen || row.Overridden) {
		length = muted(fmt.Sprintf("%d left", row.Left))
	}
	return sheet.Row{Cells: []sheet.Cell{
		{Text: row.SAN, Bold: row.Chosen},
		stateCell(row.After),
		length,
		{Bar: float32(knownPlies(row.After)) / float32(max(1, longest))},
		plain(positionsText(row.After)),
		{},
		muted(remarks(position, row)),
	}}
}

func remarks(position board.Position, row solverctl.Row) string {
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
	return joined(role, endingText(row.Ending), refutation, transposed)
}
