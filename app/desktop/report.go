package desktop

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"lastpiece/app/desktop/sheet"
	"lastpiece/solverctl"
)

// A report is the outcome of a chore: a few sentences, over rows that may each lead to a position.
type report struct {
	title, summary string
	columns        []sheet.Column
	items          []reportItem
	buttons        []fyne.CanvasObject
}

type reportItem struct {
	cells []sheet.Cell
	// text is the whole of what the cells may cut short.
	text string
	// target is nil for an item that leads nowhere.
	target *solverctl.Target
}

// maxShownItem is what three lines of a dialog hold.
const maxShownItem = 300

func (w *window) showReport(r report) {
	content := container.NewVBox(atLeast(680, 0, paragraph(r.summary)))
	if len(r.items) > 0 {
		content.Add(w.reportSheet(r))
	}
	w.present(r.title, "Close", content, r.buttons...)
}

func (w *window) reportSheet(r report) fyne.CanvasObject {
	const hint = "Point at a row to read all of it. Click one that names a position to put that on the board."
	table, whole := sheet.New("", r.columns...), paragraph(hint)
	rows := make([]sheet.Row, len(r.items))
	for i, item := range r.items {
		rows[i].Cells = item.cells
	}
	table.SetRows(rows)
	table.OnHover = func(row int) {
		if row >= 0 {
			whole.SetText(abridged(r.items[row].text, maxShownItem))
		}
	}
	table.OnTap = func(row int) {
		if target := r.items[row].target; target != nil {
			w.closeDialog()
			w.visitTarget(*target)
		}
	}
	return container.NewVBox(atLeast(0, table.HeightOf(min(len(rows), 12)), table), atLeast(0, 72, whole))
}

// offerReport leaves it to the user to open the report, who may be busy with something else.
func (w *window) offerReport(notice string, r report) {
	w.status.offer(notice, "Details", func() { w.showReport(r) })
}

// deliverReport opens a report that the user has asked for, unless it would cover another dialog.
func (w *window) deliverReport(notice string, r report) {
	if len(w.dismiss) > 0 || w.practice.active() {
		w.offerReport(notice, r)
		return
	}
	w.showReport(r)
}
