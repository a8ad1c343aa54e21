// Package book reads and writes the files of tolius's antichess Solver: books, .spec files and solution folders.
//
// It judges form, not truth. A book knows a position only by a 64-bit hash, so test a move for legality before use.
package book

import "lastpiece/board"

// A Key is the Polyglot hash of a position, without castling rights.
type Key uint64

const (
	firstCastling  = 768
	firstEnPassant = 772
	whiteToMove    = 780
)

// KeyOf hashes an antichess position.
func KeyOf(position *board.Position) (key Key) {
	for role := board.Pawn; role <= board.King; role++ {
		for side, kind := range [2]int{board.White: 2*int(role) - 1, board.Black: 2*int(role) - 2} {
			for squares := position.Pieces(board.Color(side), role); squares != 0; squares = squares.Rest() {
				key ^= randoms[64*kind+int(squares.First())]
			}
		}
	}
	// Polyglot asks for a pawn beside the one that has moved. Without checks, that is when the capture is legal.
	if square := position.EnPassant(); square != board.NoSquare {
		key ^= randoms[firstEnPassant+int(square.File())]
	}
	if position.Turn() == board.White {
		key ^= randoms[whiteToMove]
	}
	return key
}

// chessStart is the key with which a book of standard or atomic chess starts.
func chessStart() Key {
	start := board.Start(board.Antichess)
	key := KeyOf(&start)
	for _, right := range randoms[firstCastling:firstEnPassant] {
		key ^= right
	}
	return key
}
