package panel

import (
	"context"
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/plot"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/desktop/widgets/style"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/solution"
)

// A Length lists the lines that hold the length of the board's position up, over the rivals of its move or else the plots
// of how the solution's length and size have come down.
type Length struct {
	nav  *model.Navigator
	file *model.File

	Tab
	Sheet, Rivals *sheet.Sheet
	Better        *widget.Button
	plots         *fyne.Container
	rivals        []board.Move
	length, size  *plot.Plot
	lines         []solution.LongLine
	subject       string
	feed          model.Loader
}

const shownLongLines = 30

func NewLength(nav *model.Navigator, runs *model.Runner, show *Dialogs, file *model.File) *Length {
	p := &Length{
		nav: nav, file: file,
		length: plot.New("Length", "No proof yet", nameMoment, nameLength),
		size:   plot.New("Positions", "Not counted yet", nameMoment, nameCount),
	}
	p.length.Steps, p.size.Steps = true, true
	p.Sheet = sheet.New("Once the position on the board is proven, its longest lines are listed here: they decide its length.",
		sheet.Column{Title: "By move", Width: 66}, sheet.Column{Title: "Long lines, from where they part"})
	p.Sheet.OnTap = func(row int) {
		line := p.lines[row]
		nav.Visit(nav.CursorFor(line.Target).At(max(line.Fork, len(nav.Cursor.Inside().Line.Moves))))
	}
	p.Rivals = sheet.New("", sheet.Column{Title: "Rivals, all estimated"}, sheet.Column{Title: "By move", Width: 80, Right: true},
		sheet.Column{Title: "Won", Width: 130, Right: true}, sheet.Column{Title: "Spent", Width: 60, Right: true}, sheet.Column{Title: "Work left", Width: 100, Right: true})
	p.Rivals.OnTap = func(row int) { nav.Enter(p.rivalAt(row)) }
	p.Rivals.OnHover = func(row int) { nav.Hover(p.rivalAt(row)) }
	p.Rivals.Hide()
	p.Better, p.plots = widget.NewButton("Find a better move (1 minute)", runs.FindBetter), container.NewGridWithColumns(2, p.length, p.size)
	buttons := container.NewHBox(p.Better, widget.NewButton("Fewest positions…", show.Shrink))
	body := container.NewBorder(nil, widgets.AtLeast(0, p.Rivals.HeightOf(5), container.NewStack(p.plots, p.Rivals)), nil, nil, p.Sheet)
	model.ListenTo(p.showRivals, &nav.Changed, &p.shown)
	p.Item = container.NewTabItem("Length", container.NewBorder(nil, container.NewPadded(buttons), nil, nil, body))
	model.ListenTo(p.reload, &file.Changed, &p.shown)
	model.ListenTo(p.follow, &nav.Moved, &p.shown)
	return p
}

func momentOf(milestone record.Milestone) float64 { return float64(milestone.Time.UnixMilli()) / 1000 }

// lengthsOver is a solution's headline over time.
func lengthsOver(history []record.Milestone, root board.Line) (points []plot.Point) {
	for _, milestone := range history {
		points = append(points, plot.Point{X: momentOf(milestone), Y: float64(new(root.End()).EndsOnMove(milestone.Plies))})
	}
	return points
}

func nameMoment(seconds float64) string {
	moment := time.UnixMilli(int64(seconds * 1000))
	if time.Since(moment) < 12*time.Hour {
		return moment.Format(time.TimeOnly)
	}
	return moment.Format("2 Jan 15:04")
}

func (p *Length) follow() {
	if model.TargetID(p.nav.Cursor.Inside()) != p.subject {
		p.reload()
	}
	p.showLines()
}

func (p *Length) reload() {
	if !p.Showing {
		return
	}
	target, root, sol := p.nav.Cursor.Inside(), p.nav.Cursor.Root(), p.nav.Cursor.Solution
	p.subject = model.TargetID(target)
	type reading struct {
		lines   []solution.LongLine
		history []record.Milestone
	}
	model.Load(p.file, &p.feed, p.subject, func(ctx context.Context, bench *solverctl.Workbench) (read reading, err error) {
		if read.lines, err = longLines(ctx, bench, target); err == nil && sol.ID != 0 {
			read.history, err = model.HistoryOf(ctx, bench, sol)
		}
		return read, err
	}, func(read reading) {
		p.lines = read.lines
		p.showLines()
		var sizes []plot.Point
		for _, milestone := range read.history {
			if milestone.Positions > 0 {
				sizes = append(sizes, plot.Point{X: momentOf(milestone), Y: float64(milestone.Positions)})
			}
		}
		p.length.SetPoints(lengthsOver(read.history, root.Line))
		p.size.SetPoints(sizes)
	})
}

// longLines are those of the closed replies while a position is open.
func longLines(ctx context.Context, bench *solverctl.Workbench, target solution.Target) ([]solution.LongLine, error) {
	parts, err := bench.OpenWork.Parts(ctx, target)
	if err != nil || len(parts.Closed) == 0 {
		return bench.Solutions.LongestLines(ctx, target, shownLongLines)
	}
	return bench.OpenWork.LongestLines(ctx, target, parts, shownLongLines)
}

// rivalAt is NoMove while the table still shows the last position.
func (p *Length) rivalAt(row int) board.Move {
	if _, known := p.nav.View(); !known || row < 0 || row >= len(p.rivals) {
		return board.NoMove
	}
	return p.rivals[row]
}

func (p *Length) showRivals() {
	view, known := p.nav.View()
	if !p.Showing || !known {
		return
	}
	position, rivals := p.nav.Cursor.Position(), p.nav.Lookup.Estimates.Rivals
	var rows []sheet.Row
	p.rivals = nil
	add := func(move board.Move, cells ...sheet.Cell) {
		p.rivals, rows = append(p.rivals, move), append(rows, sheet.Row{Cells: cells})
	}
	if len(rivals) > 0 && view.Move != board.NoMove {
		name := sheet.Cell{Text: position.SAN(view.Move), Bold: true, Mark: widgets.StateCell(view.Result).Mark}
		add(view.Move, name, widgets.Plain(view.Headline(position)), widgets.Muted("the present move"))
	}
	for _, rival := range rivals {
		length, closed := display.Rival(position, rival)
		add(rival.Move, widgets.Marked(style.Open, position.SAN(rival.Move)), widgets.Muted(length), widgets.Muted(closed), widgets.Muted(display.Work(rival.Spent)), widgets.Muted(workLeft(rival.Forecast)))
	}
	p.Rivals.SetRows(rows)
	widgets.Reveal(p.Rivals, len(rows) > 0)
	widgets.Reveal(p.plots, len(rows) == 0)
	widgets.Enable(p.Better, p.nav.Cursor.WinnerToMove() && len(view.Rows) > 1 && view.State != solution.Refuted && !view.BestPossible())
}

func (p *Length) showLines() {
	if !p.Showing {
		return
	}
	rows := make([]sheet.Row, len(p.lines))
	for i, long := range p.lines {
		line, from := long.Target.Line, min(len(long.Target.Line.Moves), max(p.nav.Cursor.Ply, long.Fork-1))
		rows[i] = sheet.Row{Selected: board.SameLine(line, p.nav.Cursor.Line), Cells: []sheet.Cell{
			widgets.Plain(fmt.Sprintf("#%d", line.Start.EndsOnMove(board.Plies(len(line.Moves))))), widgets.Plain(board.Suffix(line, from).String()),
		}}
	}
	p.Sheet.SetRows(rows)
}
