package sheet

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/widgets/style"
)

// A Strip is cells on one line, each as wide as its text. It cuts what does not fit, and never widens the window.
type Strip struct {
	widget.BaseWidget
	size  fyne.ThemeSizeName
	align fyne.TextAlign
	cells []Cell
}

// NewStrip is an empty strip with text of a size.
func NewStrip(size fyne.ThemeSizeName, align fyne.TextAlign) *Strip {
	s := &Strip{size: size, align: align}
	s.ExtendBaseWidget(s)
	return s
}

// SetCells replaces the cells, and costs nothing when they are the same.
func (s *Strip) SetCells(cells ...Cell) {
	cells = slices.DeleteFunc(cells, func(cell Cell) bool { return cell.Text == "" })
	if !slices.Equal(cells, s.cells) {
		s.cells = cells
		s.Refresh()
	}
}

// String is the cells' text.
func (s *Strip) String() string {
	texts := make([]string, len(s.cells))
	for i, cell := range s.cells {
		texts[i] = cell.Text
	}
	return strings.Join(texts, " ")
}

// Width is what the cells take when nothing is cut.
func (s *Strip) Width() float32 {
	width, size := float32(2*sideMargin), theme.Size(s.size)
	for _, cell := range s.cells {
		width += fyne.MeasureText(cell.Text, size, fyne.TextStyle{Bold: cell.Bold}).Width + size
		if cell.Mark != nil {
			width += size + 6
		}
	}
	return width
}

// CreateRenderer is for Fyne.
func (s *Strip) CreateRenderer() fyne.WidgetRenderer {
	r := &stripRenderer{strip: s}
	r.Redraw = r.Refresh
	r.Layout(s.Size())
	return r
}

type stripRenderer struct {
	style.Drawing
	strip *Strip
}

func (r *stripRenderer) MinSize() fyne.Size {
	return fyne.NewSize(60, theme.Size(r.strip.size)*1.6)
}

func (r *stripRenderer) Refresh() {
	room, textSize := r.strip.Size(), theme.Size(r.strip.size)
	r.Drawn = nil
	x := float32(sideMargin)
	add := func(object fyne.CanvasObject, size fyne.Size, gap float32) {
		object.Resize(size)
		object.Move(fyne.NewPos(x, (room.Height-size.Height)/2))
		r.Drawn, x = append(r.Drawn, object), x+size.Width+gap
	}
	for i, cell := range r.strip.cells {
		left := room.Width - sideMargin - x
		if left < 3*textSize {
			break
		}
		if i == 0 && len(r.strip.cells) > 2 {
			left *= 0.6 // a long name must leave room for what follows it
		}
		if cell.Mark != nil {
			add(widget.NewIcon(cell.Mark), fyne.NewSquareSize(textSize+2), 4)
			left -= textSize + 6
		}
		face := fyne.TextStyle{Bold: cell.Bold}
		text := &canvas.Text{Text: style.Fit(cell.Text, left, textSize, face, false), Color: cell.color(), TextSize: textSize, TextStyle: face}
		add(text, text.MinSize(), textSize)
	}
	if r.strip.align == fyne.TextAlignTrailing {
		for _, object := range r.Drawn {
			object.Move(object.Position().AddXY(room.Width-sideMargin-x+textSize, 0))
		}
	}
	canvas.Refresh(r.strip)
}
