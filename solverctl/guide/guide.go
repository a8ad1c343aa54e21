// Package guide reads someone's solution as advice: which move to try first, and which defences are the hard ones.
//
// Nothing in a guide is believed. Where it is silent, damaged or names an illegal move, it has no advice.
package guide

import (
	"cmp"
	"context"
	"slices"

	"lastpiece/board"
)

// A Guide advises one winner. It is safe for concurrent use.
type Guide interface {
	// Move is a legal move for the winner at the end of a line, or NoMove.
	Move(line board.Line) board.Move
	// Defences lists the defender's moves at the end of a line, first the one with the most below it.
	// It is empty where the guide gives no sizes.
	Defences(ctx context.Context, line board.Line) []Defence
}

// A Defence is a move of the defender, with what the guide has below it.
type Defence struct {
	Move board.Move
	Size Size
}

// A Size is how much of a guide lies below a position, in the guide's own unit.
type Size int64

// byPosition is a guide that knows a position by whatever line it is reached.
type byPosition func(*board.Position) (board.Move, Size)

func (find byPosition) Move(line board.Line) board.Move {
	position := line.End()
	if move, _ := find(&position); move != board.NoMove && position.IsLegal(move) {
		return move
	}
	// Files leave forced moves out.
	if moves := position.Moves(); len(moves) == 1 {
		return moves[0]
	}
	return board.NoMove
}

func (find byPosition) Defences(_ context.Context, line board.Line) (defences []Defence) {
	position := line.End()
	for _, move := range position.Moves() {
		_, size := find(new(position.After(move)))
		defences = append(defences, Defence{move, size})
	}
	slices.SortStableFunc(defences, func(a, b Defence) int { return cmp.Compare(b.Size, a.Size) })
	if len(defences) == 0 || defences[0].Size == 0 {
		return nil
	}
	return defences
}
