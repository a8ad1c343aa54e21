// Package sheet is a compact table of rows to click on. Unlike Fyne's lists it never takes the keyboard,
// so the arrow keys keep moving the board.
package sheet

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/widgets/style"
)

// A Column has a fixed Width, or with none a share of what is left.
type Column struct {
	Title string
	Width float32
	Right bool
	// KeepEnd cuts long text at its start.
	KeepEnd bool

	hidden bool
}

// A Cell is a mark and text, or a bar.
type Cell struct {
	Text string
	Mark fyne.Resource
	Ink  fyne.ThemeColorName
	Bold bool
	// Bar is the filled share of the cell, from 0 to 1.
	Bar float32
}

// A Fold says whether a row of a tree has rows below it.
type Fold uint8

// Flat is for rows that are not in a tree.
const (
	Flat Fold = iota
	Leaf
	Folded
	Unfolded
)

// A Row is a cell for each column.
type Row struct {
	Cells    []Cell
	Selected bool
	Depth    int
	Fold     Fold
}

func (r Row) equal(other Row) bool {
	return r.Selected == other.Selected && r.Depth == other.Depth && r.Fold == other.Fold && slices.Equal(r.Cells, other.Cells)
}

// A Sheet shows rows under an optional header, and a hint while it has none.
type Sheet struct {
	widget.BaseWidget

	// OnTap hears a click on a row, and OnFold one on a row's arrow.
	OnTap, OnFold func(row int)
	// OnHover hears the row under the mouse, or -1.
	OnHover func(row int)
	// OnMenu hears a right click, with its place on the canvas.
	OnMenu func(row int, at fyne.Position)
	// OnSort hears a click on a column's title.
	OnSort func(column int)

	columns []Column
	rows    []Row
	header  *rowView
	list    *widget.List
	hint    *style.Hint
}

// New is an empty sheet. It has a header if its first column has a title.
func New(hint string, columns ...Column) *Sheet {
	s := &Sheet{columns: columns, hint: style.NewHint(hint, fyne.TextAlignCenter)}
	s.header = newRowView(s, headerRow)
	s.header.Hidden = true
	s.SetSorted(-1, false)
	s.list = widget.NewList(
		func() int { return len(s.rows) },
		func() fyne.CanvasObject { return newRowView(s, 0) },
		func(index widget.ListItemID, item fyne.CanvasObject) {
			if view, ok := item.(*rowView); ok && index < len(s.rows) {
				view.show(index, s.rows[index])
			}
		})
	s.list.HideSeparators = true
	s.ExtendBaseWidget(s)
	return s
}

// CreateRenderer is for Fyne.
func (s *Sheet) CreateRenderer() fyne.WidgetRenderer {
	hint := container.NewVBox(layout.NewSpacer(), s.hint, layout.NewSpacer())
	return widget.NewSimpleRenderer(container.NewBorder(s.header, nil, nil, nil, s.list, hint))
}

// Rows is what the sheet shows.
func (s *Sheet) Rows() []Row { return s.rows }

// SetRows replaces the rows, and costs nothing when they are the same.
func (s *Sheet) SetRows(rows []Row) {
	if slices.EqualFunc(rows, s.rows, Row.equal) {
		return
	}
	wasEmpty := len(s.rows) == 0
	s.rows = rows
	if wasEmpty == (len(rows) == 0) {
		s.list.Refresh()
		return
	}
	s.hint.Hidden, s.header.Hidden = len(rows) > 0, len(rows) == 0 || s.columns[0].Title == ""
	s.Refresh()
}

// SetHint changes what the sheet says while it is empty.
func (s *Sheet) SetHint(hint string) {
	if hint != s.hint.String() {
		s.hint.SetText(hint)
		if len(s.rows) == 0 {
			s.Refresh()
		}
	}
}

// SetSorted marks the column by which the caller has sorted the rows.
func (s *Sheet) SetSorted(sorted int, descending bool) {
	titles := make([]Cell, len(s.columns))
	for i, column := range s.columns {
		titles[i] = Cell{Text: column.Title, Ink: style.Muted}
		if i == sorted {
			titles[i].Mark = sortMark(descending)
		}
	}
	s.header.show(headerRow, Row{Cells: titles})
}

// SetHidden takes a column away, or brings it back.
func (s *Sheet) SetHidden(column int, hidden bool) {
	if s.columns[column].hidden != hidden {
		s.columns[column].hidden = hidden
		s.Refresh()
	}
}

// HeightOf is the height at which so many rows show.
func (s *Sheet) HeightOf(rows int) float32 {
	if s.columns[0].Title != "" {
		rows++
	}
	return float32(rows) * (rowHeight + theme.Padding())
}

// Reveal scrolls a row into view.
func (s *Sheet) Reveal(row int) {
	if !s.list.Size().IsZero() {
		s.list.ScrollTo(row)
	}
}

// edges is the left edge of each column, and the right edge of the last.
func (s *Sheet) edges(width float32) []float32 {
	spare, sharers := width-2*sideMargin, float32(0)
	for _, column := range s.columns {
		if column.hidden {
			continue
		}
		spare -= column.Width
		if column.Width == 0 {
			sharers++
		}
	}
	edges := []float32{sideMargin}
	for i, column := range s.columns {
		if column.hidden {
			column.Width = 0
		} else if column.Width == 0 {
			column.Width = max(0, spare/sharers)
		}
		edges = append(edges, edges[i]+column.Width)
	}
	return edges
}
