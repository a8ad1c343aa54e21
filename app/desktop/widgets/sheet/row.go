package sheet

import (
	"cmp"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/widgets/style"
)

const (
	headerRow  = -1
	rowHeight  = 20
	sideMargin = 8
	markSide   = 15
	cellGap    = 8
	indentStep = 14
	barHeight  = 8
)

func sortMark(descending bool) fyne.Resource {
	if descending {
		return theme.MenuDropDownIcon()
	}
	return theme.MenuDropUpIcon()
}

// A rowView draws one row at a time. The list hands it another as it scrolls.
type rowView struct {
	widget.BaseWidget
	sheet   *Sheet
	index   int
	row     Row
	hovered bool
}

func newRowView(sheet *Sheet, index int) *rowView {
	v := &rowView{sheet: sheet, index: index}
	v.ExtendBaseWidget(v)
	return v
}

func (v *rowView) show(index int, row Row) {
	v.index, v.row = index, row
	v.Refresh()
}

// Resize takes in the gap that the list leaves below a row. A click there would do nothing but give the list the keyboard.
func (v *rowView) Resize(size fyne.Size) {
	if v.index != headerRow {
		size.Height = rowHeight + theme.Padding()
	}
	v.BaseWidget.Resize(size)
}

// indent stops growing at a share of the width, so that a deep row of a tree can still be read.
func (v *rowView) indent() float32 { return min(float32(v.row.Depth)*indentStep, v.Size().Width*0.3) }

func (v *rowView) Tapped(event *fyne.PointEvent) {
	s := v.sheet
	switch {
	case v.index == headerRow:
		for column, right := range s.edges(v.Size().Width)[1:] {
			if s.OnSort != nil && event.Position.X < right {
				s.OnSort(column)
				return
			}
		}
	case v.index >= len(s.rows):
	case v.row.Fold > Leaf && event.Position.X < sideMargin+v.indent()+markSide+2:
		s.OnFold(v.index)
	case s.OnTap != nil:
		s.OnTap(v.index)
	}
}

func (v *rowView) TappedSecondary(event *fyne.PointEvent) {
	if v.sheet.OnMenu != nil && v.index != headerRow && v.index < len(v.sheet.rows) {
		v.sheet.OnMenu(v.index, event.AbsolutePosition)
	}
}

func (v *rowView) MouseIn(*desktop.MouseEvent)    { v.hover(true, v.index) }
func (v *rowView) MouseMoved(*desktop.MouseEvent) {}
func (v *rowView) MouseOut()                      { v.hover(false, -1) }

func (v *rowView) hover(hovered bool, index int) {
	if v.index == headerRow || index >= len(v.sheet.rows) {
		return
	}
	v.hovered = hovered
	v.Refresh()
	if v.sheet.OnHover != nil {
		v.sheet.OnHover(index)
	}
}

func (v *rowView) CreateRenderer() fyne.WidgetRenderer {
	r := &rowRenderer{view: v, ground: &canvas.Rectangle{}, fold: &widget.Icon{}}
	r.Redraw = r.Refresh
	r.Drawn = []fyne.CanvasObject{r.ground, r.fold}
	for range v.sheet.columns {
		cell := cellView{&canvas.Text{}, &widget.Icon{}, &canvas.Rectangle{CornerRadius: 2}}
		r.cells = append(r.cells, cell)
		r.Drawn = append(r.Drawn, cell.bar, cell.mark, cell.text)
	}
	r.Refresh()
	return r
}

type rowRenderer struct {
	style.Drawing
	view   *rowView
	ground *canvas.Rectangle
	fold   *widget.Icon
	cells  []cellView
}

func (r *rowRenderer) MinSize() fyne.Size { return fyne.NewSize(60, rowHeight) }

func (r *rowRenderer) Refresh() {
	v := r.view
	r.ground.FillColor = r.groundColor()
	r.ground.Resize(fyne.NewSize(v.Size().Width, rowHeight))
	r.ground.Refresh()

	edges := v.sheet.edges(v.Size().Width)
	var fold fyne.Resource
	switch v.row.Fold {
	case Folded:
		fold = theme.MenuExpandIcon()
	case Unfolded:
		fold = theme.MenuDropDownIcon()
	case Flat, Leaf:
	}
	placeMark(r.fold, fold, edges[0]+v.indent())
	if v.row.Fold != Flat {
		edges[0] += v.indent() + markSide + 2
	}
	for i, view := range r.cells {
		var cell Cell
		if i < len(v.row.Cells) && !v.sheet.columns[i].hidden {
			cell = v.row.Cells[i]
		}
		view.show(cell, v.sheet.columns[i], edges[i], edges[i+1])
	}
}

func (r *rowRenderer) groundColor() color.Color {
	switch v := r.view; {
	case v.index == headerRow:
		return theme.Color(theme.ColorNameHeaderBackground)
	case v.row.Selected:
		return theme.Color(theme.ColorNameSelection)
	case v.hovered:
		return theme.Color(theme.ColorNameHover)
	default:
		return color.Transparent
	}
}

func placeMark(icon *widget.Icon, mark fyne.Resource, left float32) {
	icon.Hidden = mark == nil
	if mark != nil && icon.Resource != mark {
		icon.SetResource(mark)
	}
	icon.Resize(fyne.NewSquareSize(markSide))
	icon.Move(fyne.NewPos(left, (rowHeight-markSide+1)/2))
}

func (c Cell) color() color.Color { return theme.Color(cmp.Or(c.Ink, theme.ColorNameForeground)) }

type cellView struct {
	text *canvas.Text
	mark *widget.Icon
	bar  *canvas.Rectangle
}

func (c cellView) show(cell Cell, column Column, left, right float32) {
	right -= cellGap
	c.bar.Hidden, c.bar.FillColor = cell.Bar <= 0, theme.Color(style.Bar)
	c.bar.Move(fyne.NewPos(left, (rowHeight-barHeight)/2))
	c.bar.Resize(fyne.NewSize(max(2, (right-left)*min(1, cell.Bar)), barHeight))

	var markWidth float32
	if cell.Mark != nil {
		markWidth = markSide + 4
	}
	face, ink := fyne.TextStyle{Bold: cell.Bold}, cell.color()
	text := style.Fit(cell.Text, right-left-markWidth, theme.TextSize(), face, column.KeepEnd)
	if text != c.text.Text || face != c.text.TextStyle || ink != c.text.Color {
		c.text.Text, c.text.TextStyle, c.text.Color, c.text.TextSize = text, face, ink, theme.TextSize()
		c.text.Refresh()
	}
	size := c.text.MinSize()
	if column.Right {
		left = right - size.Width - markWidth
	}
	placeMark(c.mark, cell.Mark, left)
	c.text.Resize(size)
	c.text.Move(fyne.NewPos(left+markWidth, (rowHeight-size.Height)/2))
}
