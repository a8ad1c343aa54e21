package boardview

import "lastpiece/board"

// An Editor turns a board into one on which pieces go anywhere.
type Editor struct {
	// Brush is the piece that a click puts down, or takes away where it already stands.
	// With the zero Piece, pieces are dragged, and leave when they are dropped off the board.
	Brush board.Piece
	// OnChange hears every change that the user makes.
	OnChange func(pieces [64]board.Piece)
}

// Edit shows pieces that need not make a legal position. The right button takes a piece away.
func (b *Board) Edit(editor *Editor, pieces [64]board.Piece) {
	b.editor, b.pieces, b.legal, b.last = editor, pieces, nil, board.NoMove
	b.Cancel()
}

func (b *Board) put(square board.Square, piece board.Piece) {
	if square != board.NoSquare {
		b.pieces[square] = piece
	}
	b.Cancel()
	b.editor.OnChange(b.pieces)
}

func (b *Board) paint(square board.Square) {
	if b.pieces[square] == b.editor.Brush {
		b.put(square, board.Piece{})
		return
	}
	b.put(square, b.editor.Brush)
}

func (b *Board) carry(from, to board.Square) {
	piece := b.pieces[from]
	b.pieces[from] = board.Piece{}
	b.put(to, piece)
}
