package desktop

import (
	"slices"
	"time"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"lastpiece/app/desktop/sheet"
	"lastpiece/solverctl"
)

// maxLogLines bounds what a run of months keeps.
const maxLogLines = 1000

const doubleClickTime = 300 * time.Millisecond

// A logPanel shows what the runs have done, the latest first. A click puts a line on the board.
type logPanel struct {
	w     *window
	tab   *container.TabItem
	sheet *sheet.Sheet
	// entries are in the order of time, and shown are those on the sheet, in its order.
	entries, shown []logEntry
	tapped         time.Time
}

type logEntry struct {
	target solverctl.Target
	row    sheet.Row
}

func newLogPanel(w *window) *logPanel {
	p := &logPanel{w: w}
	p.sheet = sheet.New("What the solver does is listed here while it runs.", sheet.Column{Width: 62}, sheet.Column{Width: 170, KeepEnd: true}, sheet.Column{})
	p.sheet.OnTap = func(row int) {
		// New lines may have pushed another under the second half of a double click.
		if time.Since(p.tapped) < doubleClickTime {
			return
		}
		p.tapped = time.Now()
		w.visitTarget(p.shown[row].target)
		w.status.say(p.shown[row].row.Cells[2].Text)
	}
	p.tab = container.NewTabItem("Log", p.sheet)
	return p
}

func (p *logPanel) clear() { p.entries = nil }

// note adds a line of the window's own.
func (p *logPanel) note(target solverctl.Target, text string) {
	p.add(target, solverctl.Event{Time: time.Now(), Text: text})
	p.show()
}

// add leaves the sheet alone, since events come in bursts. The next progress report shows them.
func (p *logPanel) add(target solverctl.Target, event solverctl.Event) {
	text := plain(oneLine(event.Text))
	if event.Kind != solverctl.Detail {
		text.Ink, text.Mark = theme.ColorNameWarning, theme.WarningIcon()
	}
	row := sheet.Row{Cells: []sheet.Cell{muted(event.Time.Local().Format(time.TimeOnly)), plain(lineTail(target.Line)), text}}
	p.entries = append(p.entries[max(0, len(p.entries)-maxLogLines+1):], logEntry{target, row})
}

func (p *logPanel) show() {
	if !p.w.tabs.showing(p.tab) {
		return
	}
	p.shown = slices.Clone(p.entries)
	slices.Reverse(p.shown)
	rows := make([]sheet.Row, len(p.shown))
	for i, entry := range p.shown {
		rows[i] = entry.row
	}
	p.sheet.SetRows(rows)
}
