package boardview

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"lastpiece/board"
)

// A hand is what the mouse is doing.
type hand struct {
	selected board.Square
	// reselected makes the next release let go, as a second click on a piece does.
	reselected bool
	held       bool
	dragging   bool
	at         fyne.Position
	// dropped is the move that a drag just made: its piece has arrived and must not slide there again.
	dropped board.Move
	// sketch is the arrow that the right button is drawing. Its From is NoSquare when there is none.
	sketch Arrow
}

func emptyHand() hand {
	return hand{selected: board.NoSquare, sketch: Arrow{From: board.NoSquare}}
}

// MouseDown selects a piece, finishes a move of two clicks, or starts an arrow.
func (b *Board) MouseDown(event *desktop.MouseEvent) {
	square := b.scene.grid().squareAt(event.Position)
	primary := event.Button == desktop.MouseButtonPrimary
	switch {
	case b.promoting != nil && primary:
		b.choosePromotion(square)
	case square == board.NoSquare || b.promoting != nil:
		b.Cancel()
	case primary:
		b.press(square)
	case event.Button != desktop.MouseButtonSecondary:
	case b.editor != nil:
		b.put(square, board.Piece{})
	default:
		b.hand = emptyHand()
		b.hand.sketch = Arrow{From: square, To: square, Brush: brushFor(event.Modifier)}
		b.Refresh()
	}
}

func (b *Board) press(square board.Square) {
	b.drawn = nil
	if b.editor != nil && b.editor.Brush != (board.Piece{}) {
		b.paint(square)
		return
	}
	if b.hand.selected != board.NoSquare && b.play(b.hand.selected, square, false) {
		return
	}
	again := b.hand.selected == square
	b.hand = emptyHand()
	if b.canLift(square) {
		b.hand.selected, b.hand.reselected, b.hand.held = square, again, true
	}
	b.Refresh()
}

func (b *Board) canLift(square board.Square) bool {
	piece := b.pieces[square]
	return piece.Role != board.NoRole && (b.editor != nil || len(b.legal) > 0 && piece.Color == b.position.Turn())
}

// MouseUp ends a click or an arrow. A drag ends in DragEnd, which Fyne calls even off the widget.
func (b *Board) MouseUp(event *desktop.MouseEvent) {
	switch {
	case b.hand.sketch.From != board.NoSquare:
		b.hand.sketch.To = b.scene.grid().squareAt(event.Position)
		b.drawn = toggle(b.drawn, b.hand.sketch)
		b.Cancel()
	case b.hand.dragging:
	case b.hand.reselected:
		b.Cancel()
	default:
		b.hand.held = false
	}
}

// Dragged carries the piece under the mouse.
func (b *Board) Dragged(event *fyne.DragEvent) {
	if !b.hand.held {
		return
	}
	b.hand.at = event.Position
	if !b.hand.dragging {
		b.hand.dragging = true
		b.scene.settle()
	}
	b.Refresh()
}

// DragEnd drops the piece.
func (b *Board) DragEnd() {
	if !b.hand.dragging {
		return
	}
	from, to := b.hand.selected, b.scene.grid().squareAt(b.hand.at)
	b.hand.dragging, b.hand.held = false, false
	switch {
	case b.editor != nil:
		b.carry(from, to)
	case to == from && !b.hand.reselected:
		b.Refresh()
	case !b.play(from, to, true):
		b.Cancel()
	}
}

// MouseIn is for Fyne.
func (b *Board) MouseIn(*desktop.MouseEvent) {}

// MouseMoved stretches the arrow that is being drawn.
func (b *Board) MouseMoved(event *desktop.MouseEvent) {
	if b.hand.sketch.From != board.NoSquare {
		b.hand.sketch.To = b.scene.grid().squareAt(event.Position)
		b.scene.showArrows()
	}
}

// MouseOut drops an unfinished arrow, whose release the board would never hear.
func (b *Board) MouseOut() {
	if b.hand.sketch.From != board.NoSquare {
		b.Cancel()
	}
}

// Scrolled steps through the line.
func (b *Board) Scrolled(event *fyne.ScrollEvent) {
	if b.OnWheel != nil && event.Scrolled.DY != 0 {
		b.OnWheel(event.Scrolled.DY < 0)
	}
}

// play makes the move between two squares, or asks what to promote to. It reports whether there is such a move.
func (b *Board) play(from, to board.Square, dropped bool) bool {
	if to == board.NoSquare {
		return false
	}
	to = b.castlingTarget(from, to)
	moves := slices.DeleteFunc(slices.Clone(b.legal), func(move board.Move) bool {
		return move.From() != from || move.To() != to
	})
	switch len(moves) {
	case 0:
		return false
	case 1:
		b.report(moves[0], dropped)
	default:
		slices.SortFunc(moves, func(x, y board.Move) int {
			return slices.Index(promotionOrder, x.Promotion()) - slices.Index(promotionOrder, y.Promotion())
		})
		b.hand, b.promoting = emptyHand(), moves
		b.Refresh()
	}
	return true
}

// castlingTarget lets a king castle by moving onto its rook, as on Lichess.
func (b *Board) castlingTarget(from, to board.Square) board.Square {
	king := b.pieces[from]
	if king.Role != board.King || from.File() != 4 || b.pieces[to] != (board.Piece{Role: board.Rook, Color: king.Color}) {
		return to
	}
	switch to {
	case from + 3:
		return from + 2
	case from - 4:
		return from - 2
	default:
		return to
	}
}

func (b *Board) report(move board.Move, dropped bool) {
	b.Cancel()
	if dropped {
		b.hand.dropped = move
	}
	if b.OnMove != nil {
		b.OnMove(move)
	}
}

// promotionOrder is Lichess's, which users' hands know.
var promotionOrder = []board.Role{board.Queen, board.Knight, board.Rook, board.Bishop, board.King}

// promotionSquare is where the chooser shows a choice: along the file, from the last rank inwards.
func promotionSquare(move board.Move, choice int) board.Square {
	if move.To().Rank() == 0 {
		return board.SquareAt(move.To().File(), board.Rank(choice))
	}
	return board.SquareAt(move.To().File(), board.Rank(7-choice))
}

func (b *Board) choosePromotion(square board.Square) {
	for choice, move := range b.promoting {
		if promotionSquare(move, choice) == square {
			b.report(move, true)
			return
		}
	}
	b.Cancel()
}
