package desktop

import (
	"context"
	"fmt"
	"time"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/plot"
	"lastpiece/app/desktop/sheet"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// A lengthPanel lists the lines that hold the headline up, and plots how length and size have come down.
type lengthPanel struct {
	w            *window
	tab          *container.TabItem
	sheet        *sheet.Sheet
	length, size *plot.Plot
	lines        []solverctl.LongLine
	subject      string
	feed         feed
}

const shownLongLines = 30

func newLengthPanel(w *window) *lengthPanel {
	p := &lengthPanel{
		w:      w,
		length: plot.New("Length", "No proof yet", nameMoment, nameLength),
		size:   plot.New("Positions", "Not counted yet", nameMoment, nameCount),
	}
	p.length.Steps, p.size.Steps = true, true
	p.sheet = sheet.New("Once the solution is proven, its longest lines are listed here: they decide its length.",
		sheet.Column{Title: "Ends on", Width: 66}, sheet.Column{Title: "Longest lines, from where they part"})
	p.sheet.OnTap = func(row int) {
		line := p.lines[row]
		w.visit(w.cursorFor(line.Target).at(line.Fork))
	}
	buttons := container.NewHBox(widget.NewButton("Fewest positions…", w.showShrink))
	body := container.NewGridWithRows(2, p.sheet, container.NewGridWithColumns(2, p.length, p.size))
	p.tab = container.NewTabItem("Length", container.NewBorder(nil, container.NewPadded(buttons), nil, nil, body))
	return p
}

func nameMoment(seconds float64) string {
	moment := time.UnixMilli(int64(seconds * 1000))
	if time.Since(moment) < 12*time.Hour {
		return moment.Format(time.TimeOnly)
	}
	return moment.Format("2 Jan 15:04")
}

func (p *lengthPanel) follow() {
	if subjectOf(p.w.cursor.root()) != p.subject {
		p.reload()
	}
	p.showLines()
}

func (p *lengthPanel) reload() {
	w := p.w
	if !w.tabs.showing(p.tab) {
		return
	}
	root, id := w.cursor.root(), w.cursor.solution.ID
	p.subject = subjectOf(root)
	type reading struct {
		lines   []solverctl.LongLine
		history []solverctl.Milestone
	}
	load(w, &p.feed, p.subject, func(ctx context.Context, bench *solverctl.Workbench) (read reading, err error) {
		if read.lines, err = bench.LongestLines(ctx, root, shownLongLines); err == nil && id != 0 {
			read.history, err = bench.History(ctx, id)
		}
		return read, err
	}, func(read reading) {
		p.lines = read.lines
		p.showLines()
		var lengths, sizes []plot.Point
		for _, milestone := range read.history {
			moment := float64(milestone.Time.UnixMilli()) / 1000
			lengths = append(lengths, plot.Point{X: moment, Y: float64(fromStart(root.Line.End())(milestone.Plies))})
			if milestone.Positions > 0 {
				sizes = append(sizes, plot.Point{X: moment, Y: float64(milestone.Positions)})
			}
		}
		p.length.SetPoints(lengths)
		p.size.SetPoints(sizes)
	})
}

func (p *lengthPanel) showLines() {
	if !p.w.tabs.showing(p.tab) {
		return
	}
	rows := make([]sheet.Row, len(p.lines))
	for i, long := range p.lines {
		line, from := long.Target.Line, max(0, long.Fork-1)
		rows[i] = sheet.Row{Selected: sameLine(line, p.w.cursor.line), Cells: []sheet.Cell{
			plain(fmt.Sprintf("#%d", line.Start.EndsOnMove(board.Plies(len(line.Moves))))), plain(suffix(line, from).String()),
		}}
	}
	p.sheet.SetRows(rows)
}
