package boardview

import (
	"math"

	"fyne.io/fyne/v2"

	"lastpiece/board"
)

// A grid maps squares to places in the widget.
type grid struct {
	origin fyne.Position
	cell   float32
	bottom board.Color
}

// newGrid centres the largest board that fits and whose squares are whole pixels, which keeps the pieces sharp.
func newGrid(size fyne.Size, scale float32, bottom board.Color) grid {
	snap := func(length float32) float32 { return float32(math.Floor(float64(length*scale))) / scale }
	cell := snap(min(size.Width, size.Height) / 8)
	return grid{fyne.NewPos(snap((size.Width-8*cell)/2), snap((size.Height-8*cell)/2)), cell, bottom}
}

func (g grid) corner(square board.Square) fyne.Position {
	column, row := int(square.File()), 7-int(square.Rank())
	if g.bottom == board.Black {
		column, row = 7-column, 7-row
	}
	return g.origin.AddXY(float32(column)*g.cell, float32(row)*g.cell)
}

// squareAt is NoSquare off the board.
func (g grid) squareAt(at fyne.Position) board.Square {
	x, y := (at.X-g.origin.X)/g.cell, (at.Y-g.origin.Y)/g.cell
	if g.cell == 0 || x < 0 || y < 0 || x >= 8 || y >= 8 {
		return board.NoSquare
	}
	return g.squareIn(int(x), int(y))
}

func (g grid) squareIn(column, row int) board.Square {
	if g.bottom == board.Black {
		column, row = 7-column, 7-row
	}
	return board.SquareAt(board.File(column), board.Rank(7-row))
}

// place fits an object to the middle of a square, at a share of its side.
func (g grid) place(object fyne.CanvasObject, square board.Square, share float32) {
	inset := g.cell * (1 - share) / 2
	object.Move(g.corner(square).AddXY(inset, inset))
	object.Resize(fyne.NewSquareSize(g.cell * share))
}

func (g grid) cover(object fyne.CanvasObject) {
	object.Move(g.origin)
	object.Resize(fyne.NewSquareSize(8 * g.cell))
}
