// Package boardview is a chessboard to click and drag on. It knows the rules, and nothing of solving.
package boardview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"lastpiece/board"
)

// A Board shows a position and reports the legal moves that are played on it. It stays square within its size.
type Board struct {
	widget.BaseWidget

	// OnMove hears a legal move. The board keeps its position until it is shown another.
	OnMove func(board.Move)
	// OnWheel hears a notch of the mouse wheel.
	OnWheel func(forward bool)

	position board.Position
	pieces   [64]board.Piece
	legal    []board.Move
	last     board.Move
	bottom   board.Color

	arrows []Arrow // set by the program
	drawn  []Arrow // drawn with the right button
	hand   hand
	editor *Editor

	// promoting holds the moves that the open promotion chooser offers.
	promoting []board.Move

	scene *scene
}

// New is a board with the antichess start position and White at the bottom.
func New() *Board {
	b := &Board{hand: emptyHand()}
	b.scene = newScene(b)
	b.ExtendBaseWidget(b)
	b.SetPosition(board.Start(board.Antichess), board.NoMove)
	return b
}

// CreateRenderer is for Fyne.
func (b *Board) CreateRenderer() fyne.WidgetRenderer { return b.scene }

// SetPosition puts a position on the board and marks the move that led to it. A step forward or back is animated.
func (b *Board) SetPosition(position board.Position, last board.Move) {
	if position == b.position && last == b.last {
		return
	}
	before, beforeLast, dropped := b.position, b.last, b.hand.dropped
	forward := last != board.NoMove && before.IsLegal(last) && before.After(last) == position
	back := beforeLast != board.NoMove && position.IsLegal(beforeLast) && position.After(beforeLast) == before

	b.position, b.last, b.pieces, b.legal = position, last, position.Setup().Pieces, nil
	if position.Outcome() == board.Ongoing {
		b.legal = position.Moves()
	}
	b.hand, b.promoting, b.drawn = emptyHand(), nil, nil
	b.scene.settle()
	b.Refresh()

	switch {
	case forward && position.Variant() == board.Atomic && before.IsCapture(last):
		b.scene.explode(last.To())
	case forward && last != dropped:
		b.scene.slide(last.From(), last.To())
	case back:
		b.scene.slide(beforeLast.To(), beforeLast.From())
	}
}

// SetArrows replaces the program's arrows. Those that the user drew stay.
func (b *Board) SetArrows(arrows []Arrow) {
	b.arrows = arrows
	b.scene.showArrows()
}

// Bottom is the side that plays up the board.
func (b *Board) Bottom() board.Color { return b.bottom }

// SetBottom turns the board so that a side plays up it.
func (b *Board) SetBottom(side board.Color) {
	b.bottom = side
	b.scene.settle()
	b.Refresh()
}

// Flip turns the board round.
func (b *Board) Flip() { b.SetBottom(b.bottom.Other()) }

// Cancel lets go of the selected piece and closes the promotion chooser.
func (b *Board) Cancel() {
	b.hand, b.promoting = emptyHand(), nil
	b.Refresh()
}

// Centre is the middle of a square, relative to the widget.
func (b *Board) Centre(square board.Square) fyne.Position {
	grid := b.scene.grid()
	return grid.corner(square).AddXY(grid.cell/2, grid.cell/2)
}

// targets is the squares that the piece on a square can move to.
func (b *Board) targets(from board.Square) board.Bitboard {
	var squares board.Bitboard
	for _, move := range b.legal {
		if move.From() == from {
			squares |= move.To().Bit()
		}
	}
	return squares
}

// forcedCapturers is the pieces of which one must capture.
func (b *Board) forcedCapturers() board.Bitboard {
	var squares board.Bitboard
	for _, move := range b.legal {
		if b.position.Variant() == board.Antichess && b.position.IsCapture(move) {
			squares |= move.From().Bit()
		}
	}
	return squares
}
