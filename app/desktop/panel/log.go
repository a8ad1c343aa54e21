package panel

import (
	"slices"
	"time"

	"fyne.io/fyne/v2/container"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/solverctl/job"
)

const doubleClickTime = 300 * time.Millisecond

// A Log shows what the runs have done, the latest first. A click puts a line on the board.
type Log struct {
	log *model.Log

	Tab
	sheet *sheet.Sheet
	// listed are those on the sheet, in its order.
	listed []model.LogEntry
	tapped time.Time
}

func NewLog(nav *model.Navigator, notices *model.Notices, log *model.Log) *Log {
	p := &Log{log: log}
	p.sheet = sheet.New("What the solver does is listed here while it runs.", sheet.Column{Width: 62}, sheet.Column{Width: 170, KeepEnd: true}, sheet.Column{})
	p.sheet.OnTap = func(row int) {
		// New lines may have pushed another under the second half of a double click.
		if time.Since(p.tapped) < doubleClickTime {
			return
		}
		p.tapped = time.Now()
		nav.VisitTarget(p.listed[row].Target)
		notices.Say(p.listed[row].Text)
	}
	p.Item = container.NewTabItem("Log", p.sheet)
	model.ListenTo(p.show, &log.Changed, &p.shown)
	return p
}

func (p *Log) show() {
	if !p.Showing {
		return
	}
	p.listed = slices.Clone(p.log.Entries)
	slices.Reverse(p.listed)
	rows := make([]sheet.Row, len(p.listed))
	for i, entry := range p.listed {
		text := widgets.Plain(display.OneLine(entry.Text))
		if entry.Kind != job.Detail {
			text = widgets.Flawed(text.Text)
		}
		rows[i].Cells = []sheet.Cell{widgets.Muted(entry.Time.Local().Format(time.TimeOnly)), widgets.Plain(display.LineTail(entry.Target.Line)), text}
	}
	p.sheet.SetRows(rows)
}
