package dialog

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/solverctl/solution"
)

// A report is the outcome of a task: a few sentences, over rows that may each lead to a position.
type report struct {
	title, summary string
	// dismiss, unless empty, replaces "Close".
	dismiss string
	columns []sheet.Column
	items   []reportItem
	buttons []fyne.CanvasObject
}

type reportItem struct {
	cells []sheet.Cell
	// text is the whole of what the cells may cut short.
	text string
	// target is nil for an item that leads nowhere.
	target *solution.Target
}

// maxShownItem is what three lines of a dialog hold.
const maxShownItem = 300

func showReport(h *Host, nav *model.Navigator, r report) {
	content := container.NewVBox(widgets.AtLeast(680, 0, widgets.Paragraph(r.summary)))
	if len(r.items) > 0 {
		content.Add(reportSheet(h, nav, r))
	}
	h.Present(r.title, cmp.Or(r.dismiss, "Close"), content, r.buttons...)
}

func reportSheet(h *Host, nav *model.Navigator, r report) fyne.CanvasObject {
	hint := "Point at a row to read all of it."
	if slices.ContainsFunc(r.items, func(item reportItem) bool { return item.target != nil }) {
		hint += " Click one that names a position to put that on the board."
	}
	table, whole := sheet.New("", r.columns...), widgets.Paragraph(hint)
	rows := make([]sheet.Row, len(r.items))
	for i, item := range r.items {
		rows[i].Cells = item.cells
	}
	table.SetRows(rows)
	table.OnHover = func(row int) {
		if row >= 0 {
			whole.SetText(display.Abridged(r.items[row].text, maxShownItem))
		}
	}
	table.OnTap = func(row int) {
		if target := r.items[row].target; target != nil {
			h.Close()
			nav.VisitTarget(*target)
			h.Notices.Offer(r.title, "Back to it", func() { showReport(h, nav, r) })
		}
	}
	return container.NewVBox(widgets.AtLeast(0, table.HeightOf(min(len(rows), 12)), table), widgets.AtLeast(0, 72, whole))
}

// deliverReport opens a report that the user has asked for, unless it would cover another dialog.
func deliverReport(h *Host, nav *model.Navigator, notice string, r report) {
	if h.IsOpen() || nav.Practising() {
		h.Notices.Offer(notice, "Details", func() { showReport(h, nav, r) })
		return
	}
	showReport(h, nav, r)
}
