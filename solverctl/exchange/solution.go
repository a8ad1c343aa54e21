// Package exchange reads and writes the files that carry a solution to other people and programs.
//
// It judges form, not truth: what it reads is a proof only after package verify has replayed it.
// A file is written whole or not at all.
package exchange

import (
	"errors"
	"iter"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// A Solution is a win with one move for each of the winner's positions. A *verify.Proof is one.
type Solution interface {
	Root() board.Position
	Winner() board.Color
	// Complete reports whether there is a move for every position down to the end of the game, endings included.
	Complete() bool
	// Win gives a position's move and its length.
	Win(position *board.Position) (proof.Win, bool)
	// Wins yields each position once.
	Wins() iter.Seq2[board.Key, proof.Win]
}

// ErrIncomplete is returned for a solution with lines that stop before the end of the game.
var ErrIncomplete = errors.New("the solution is not played out to the end of the game")
