// Package plot draws a small line chart.
package plot

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/widgets/style"
)

// A Point is one value.
type Point struct{ X, Y float64 }

// A Plot shows one series under a title, with the ends of both axes named.
type Plot struct {
	widget.BaseWidget
	// Steps holds each value until the next, as suits one that changes at moments.
	Steps bool

	title, empty string
	nameX, nameY func(float64) string
	points       []Point
}

// New is a plot that says empty until it has points.
func New(title, empty string, nameX, nameY func(float64) string) *Plot {
	p := &Plot{title: title, empty: empty, nameX: nameX, nameY: nameY}
	p.ExtendBaseWidget(p)
	return p
}

// SetPoints replaces the series, which must be in order of X.
func (p *Plot) SetPoints(points []Point) {
	if !slices.Equal(points, p.points) {
		p.points = points
		p.Refresh()
	}
}

// CreateRenderer is for Fyne.
func (p *Plot) CreateRenderer() fyne.WidgetRenderer {
	r := &renderer{plot: p}
	r.Redraw = r.Refresh
	r.Layout(p.Size())
	return r
}

const (
	margin     = 8
	lineHeight = 16
	// maxPoints is about what a small plot can tell apart.
	maxPoints = 120
)

type renderer struct {
	style.Drawing
	plot *Plot
}

func (r *renderer) MinSize() fyne.Size { return fyne.NewSize(120, 84) }

func (r *renderer) Refresh() {
	defer canvas.Refresh(r.plot)
	p, size := r.plot, r.plot.Size()
	r.Drawn = nil
	r.label(p.title, fyne.NewPos(margin, 2+lineHeight/2), 0)
	if len(p.points) == 0 {
		r.label(p.empty, fyne.NewPos(size.Width/2, size.Height/2), 0.5)
		return
	}
	first, last := p.points[0], p.points[len(p.points)-1]
	low, high := math.Inf(1), math.Inf(-1)
	for _, point := range p.points {
		low, high = min(low, point.Y), max(high, point.Y)
	}
	left := margin + 4 + max(labelWidth(p.nameY(low)), labelWidth(p.nameY(high)))
	right, top, bottom := size.Width-margin, float32(lineHeight+12), size.Height-lineHeight-6
	at := func(point Point) fyne.Position {
		return fyne.NewPos(left+(right-left)*share(point.X, first.X, last.X), bottom-(bottom-top)*share(point.Y, low, high))
	}
	for _, level := range slices.Compact([]float64{low, high}) {
		y := at(Point{Y: level}).Y
		r.line(fyne.NewPos(left, y), fyne.NewPos(right, y), theme.ColorNameSeparator, 1)
		r.label(p.nameY(level), fyne.NewPos(left-4, y), 1)
	}
	if first.X != last.X {
		r.label(p.nameX(first.X), fyne.NewPos(left, bottom+4+lineHeight/2), 0)
	}
	r.label(p.nameX(last.X), fyne.NewPos(right, bottom+4+lineHeight/2), 1)
	r.series(at)
}

func (r *renderer) series(at func(Point) fyne.Position) {
	points := r.plot.points
	pen, stride := at(points[0]), 1+len(points)/maxPoints
	for i := (len(points) - 1) % stride; i < len(points); i += stride {
		next := at(points[i])
		if r.plot.Steps {
			r.line(pen, fyne.NewPos(next.X, pen.Y), theme.ColorNamePrimary, 2)
			pen.X = next.X
		}
		r.line(pen, next, theme.ColorNamePrimary, 2)
		pen = next
	}
	dot := canvas.NewCircle(theme.Color(theme.ColorNamePrimary))
	dot.Position1, dot.Position2 = pen.SubtractXY(3, 3), pen.AddXY(3, 3)
	r.Drawn = append(r.Drawn, dot)
}

// share is where a value lies between two others, and the middle when they are equal.
func share(value, low, high float64) float32 {
	if low == high {
		return 0.5
	}
	return float32((value - low) / (high - low))
}

func (r *renderer) line(from, to fyne.Position, ink fyne.ThemeColorName, width float32) {
	if from != to {
		r.Drawn = append(r.Drawn, &canvas.Line{Position1: from, Position2: to, StrokeColor: theme.Color(ink), StrokeWidth: width})
	}
}

func labelWidth(text string) float32 {
	return fyne.MeasureText(text, theme.CaptionTextSize(), fyne.TextStyle{}).Width
}

// label writes text with a share of its width to the left of a point.
func (r *renderer) label(text string, at fyne.Position, before float32) {
	label := &canvas.Text{Text: text, Color: theme.Color(style.Muted), TextSize: theme.CaptionTextSize()}
	size := label.MinSize()
	label.Resize(size)
	label.Move(at.SubtractXY(size.Width*before, size.Height/2))
	r.Drawn = append(r.Drawn, label)
}
