package panel

import (
	"context"
	"fmt"
	"time"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/plot"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/solution"
)

// A Length lists the lines that hold the headline up, and plots how length and size have come down.
type Length struct {
	nav  *model.Navigator
	file *model.File

	Tab
	Sheet        *sheet.Sheet
	length, size *plot.Plot
	lines        []solution.LongLine
	subject      string
	feed         model.Loader
}

const shownLongLines = 30

func NewLength(nav *model.Navigator, show *Dialogs, file *model.File) *Length {
	p := &Length{
		nav: nav, file: file,
		length: plot.New("Length", "No proof yet", nameMoment, nameLength),
		size:   plot.New("Positions", "Not counted yet", nameMoment, nameCount),
	}
	p.length.Steps, p.size.Steps = true, true
	p.Sheet = sheet.New("Once the solution is proven, its longest lines are listed here: they decide its length.",
		sheet.Column{Title: "By move", Width: 66}, sheet.Column{Title: "Long lines, from where they part"})
	p.Sheet.OnTap = func(row int) {
		line := p.lines[row]
		nav.Visit(nav.CursorFor(line.Target).At(line.Fork))
	}
	buttons := container.NewHBox(widget.NewButton("Fewest positions…", show.Shrink))
	body := container.NewGridWithRows(2, p.Sheet, container.NewGridWithColumns(2, p.length, p.size))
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
	if model.TargetID(p.nav.Cursor.Root()) != p.subject {
		p.reload()
	}
	p.showLines()
}

func (p *Length) reload() {
	if !p.Showing {
		return
	}
	root, id := p.nav.Cursor.Root(), p.nav.Cursor.Solution.ID
	p.subject = model.TargetID(root)
	type reading struct {
		lines   []solution.LongLine
		history []record.Milestone
	}
	model.Load(p.file, &p.feed, p.subject, func(ctx context.Context, bench *solverctl.Workbench) (read reading, err error) {
		if read.lines, err = bench.Solutions.LongestLines(ctx, root, shownLongLines); err == nil && id != 0 {
			read.history, err = bench.Solutions.History(ctx, id)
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

func (p *Length) showLines() {
	if !p.Showing {
		return
	}
	rows := make([]sheet.Row, len(p.lines))
	for i, long := range p.lines {
		line, from := long.Target.Line, max(0, long.Fork-1)
		rows[i] = sheet.Row{Selected: board.SameLine(line, p.nav.Cursor.Line), Cells: []sheet.Cell{
			widgets.Plain(fmt.Sprintf("#%d", line.Start.EndsOnMove(board.Plies(len(line.Moves))))), widgets.Plain(board.Suffix(line, from).String()),
		}}
	}
	p.Sheet.SetRows(rows)
}
