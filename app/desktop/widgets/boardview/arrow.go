package boardview

import (
	"image"
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"golang.org/x/image/vector"

	"lastpiece/board"
)

// An Arrow joins two squares. From a square to itself it is a circle.
type Arrow struct {
	From, To board.Square
	Brush    Brush
}

// ArrowOf is the arrow that shows a move.
func ArrowOf(move board.Move, brush Brush) Arrow { return Arrow{move.From(), move.To(), brush} }

// A Brush is an arrow's colour and width.
type Brush uint8

// The four that a user can draw with, two pale ones for suggestions, and one for a guide's move.
const (
	Green Brush = iota
	Red
	Blue
	Yellow
	PaleBlue
	PaleGrey
	Purple
)

var brushes = [...]struct {
	color color.NRGBA
	width float64 // in squares
}{
	Green:    {color.NRGBA{21, 120, 27, 175}, 0.17},
	Red:      {color.NRGBA{160, 28, 28, 175}, 0.17},
	Blue:     {color.NRGBA{0, 58, 150, 165}, 0.17},
	Yellow:   {color.NRGBA{230, 143, 0, 190}, 0.17},
	PaleBlue: {color.NRGBA{0, 58, 150, 105}, 0.17},
	PaleGrey: {color.NRGBA{60, 60, 60, 105}, 0.11},
	Purple:   {color.NRGBA{104, 33, 122, 165}, 0.14},
}

// brushFor has Ctrl for blue where Lichess has Alt, whose release opens Fyne's menu.
func brushFor(held fyne.KeyModifier) Brush {
	red, blue := held&fyne.KeyModifierShift != 0, held&fyne.KeyModifierControl != 0
	switch {
	case red && blue:
		return Yellow
	case red:
		return Red
	case blue:
		return Blue
	default:
		return Green
	}
}

// toggle adds an arrow in the place of any between the same squares, or takes it away when it is drawn again.
func toggle(arrows []Arrow, arrow Arrow) []Arrow {
	again := slices.Contains(arrows, arrow)
	arrows = slices.DeleteFunc(slices.Clone(arrows), func(old Arrow) bool { return old.From == arrow.From && old.To == arrow.To })
	if again || arrow.To == board.NoSquare {
		return arrows
	}
	return append(arrows, arrow)
}

// An outline is a closed shape. Its points are complex, so that turning one is a product.
type outline []complex128

func drawArrows(arrows []Arrow, bottom board.Color, pixels int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
	unit := grid{cell: 1, bottom: bottom}
	centre := func(square board.Square) complex128 {
		corner := unit.corner(square)
		return complex(float64(corner.X)+0.5, float64(corner.Y)+0.5)
	}
	for _, arrow := range arrows {
		brush := brushes[arrow.Brush]
		shape := ring(centre(arrow.From))
		if arrow.From != arrow.To {
			shape = pointer(centre(arrow.From), centre(arrow.To), brush.width)
		}
		shape.fill(picture, float64(pixels)/8, brush.color)
	}
	return picture
}

func pointer(from, to complex128, width float64) outline {
	length := math.Hypot(real(to-from), imag(to-from))
	neck, half, wing := length-2.5*width, width/2, 1.55*width
	shape := outline{complex(neck, -half), complex(neck, -wing), complex(length, 0), complex(neck, wing), complex(neck, half)}
	shape = append(shape, arc(0, half, math.Pi/2, 3*math.Pi/2)...)
	for i, point := range shape {
		shape[i] = from + point*(to-from)/complex(length, 0)
	}
	return shape
}

func ring(centre complex128) outline {
	return append(arc(centre, 0.49, 0, 2*math.Pi), arc(centre, 0.42, 2*math.Pi, 0)...)
}

func arc(centre complex128, radius, from, to float64) outline {
	const steps = 64
	points := make(outline, steps+1)
	for i := range points {
		sin, cos := math.Sincos(from + (to-from)*float64(i)/steps)
		points[i] = centre + complex(radius*cos, radius*sin)
	}
	return points
}

func (o outline) fill(picture *image.RGBA, scale float64, paint color.Color) {
	var bounds image.Rectangle
	for _, point := range o {
		x, y := int(real(point)*scale), int(imag(point)*scale)
		bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
	}
	bounds = bounds.Intersect(picture.Bounds())
	rasterizer := vector.NewRasterizer(bounds.Dx(), bounds.Dy())
	draw := rasterizer.MoveTo
	for _, point := range o {
		draw(float32(real(point)*scale)-float32(bounds.Min.X), float32(imag(point)*scale)-float32(bounds.Min.Y))
		draw = rasterizer.LineTo
	}
	rasterizer.ClosePath()
	rasterizer.Draw(picture, bounds, image.NewUniform(paint), image.Point{})
}
