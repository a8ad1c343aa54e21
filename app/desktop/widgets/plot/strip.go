package plot

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/widgets/style"
	"lastpiece/board"
)

// A Step is one position of a game.
type Step struct {
	// Outcome is Ongoing while it is open.
	Outcome         board.Outcome
	Marked, Current bool
}

// A Strip shows a game from left to right: a white bar above the middle where White wins, a black one below where
// Black does, and a thin one across it for a draw.
type Strip struct {
	widget.BaseWidget
	OnTap func(step int)
	steps []Step
}

// NewStrip is an empty strip.
func NewStrip() *Strip {
	s := &Strip{}
	s.ExtendBaseWidget(s)
	return s
}

// Steps is what the strip shows.
func (s *Strip) Steps() []Step { return s.steps }

// SetSteps replaces the steps, and costs nothing when they are the same.
func (s *Strip) SetSteps(steps []Step) {
	if !slices.Equal(steps, s.steps) {
		s.steps = steps
		s.Refresh()
	}
}

func (s *Strip) stepWidth() float32 { return (s.Size().Width - 2*margin) / float32(len(s.steps)) }

// Tapped is for Fyne.
func (s *Strip) Tapped(event *fyne.PointEvent) {
	if len(s.steps) > 0 {
		s.OnTap(max(0, min(int((event.Position.X-margin)/s.stepWidth()), len(s.steps)-1)))
	}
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

func (r *stripRenderer) MinSize() fyne.Size { return fyne.NewSize(120, 32) }

// These are the same in both themes, as the pieces are.
var stripGround, stripMiddle, markInk = color.Gray{Y: 0x8c}, color.Gray{Y: 0x70}, color.NRGBA{R: 0xe0, G: 0x30, B: 0x28, A: 0xff}

func (r *stripRenderer) Refresh() {
	size, width := r.strip.Size(), r.strip.stepWidth()
	half := size.Height / 2
	r.Drawn = nil
	add := func(object fyne.CanvasObject, x, y, width, height float32) {
		object.Move(fyne.NewPos(x, y))
		object.Resize(fyne.NewSize(width, height))
		r.Drawn = append(r.Drawn, object)
	}
	add(canvas.NewRectangle(stripGround), margin, 0, size.Width-2*margin, size.Height)
	add(canvas.NewRectangle(stripMiddle), margin, half, size.Width-2*margin, 1)
	for i, step := range r.strip.steps {
		x, bar := margin+float32(i)*width, max(1, width-1)
		switch step.Outcome {
		case board.WhiteWins:
			add(canvas.NewRectangle(color.White), x, 5, bar, half-5)
		case board.BlackWins:
			add(canvas.NewRectangle(color.Black), x, half, bar, half-5)
		case board.Draw:
			add(canvas.NewRectangle(color.White), x, half-3, bar, 3)
			add(canvas.NewRectangle(color.Black), x, half, bar, 3)
		case board.Ongoing:
		}
	}
	for i, step := range r.strip.steps {
		x := margin + float32(i)*width
		if step.Current {
			add(&canvas.Rectangle{StrokeColor: theme.Color(theme.ColorNamePrimary), StrokeWidth: 2}, x-1, 0, width+1, size.Height)
		}
		if step.Marked {
			add(&canvas.Circle{FillColor: markInk, StrokeColor: color.White, StrokeWidth: 1}, x+width/2-5, half-5, 10, 10)
		}
	}
	canvas.Refresh(r.strip)
}
