package verify

import (
	"fmt"

	"lastpiece/board"
)

// A Fault is a kind of flaw in a proof.
type Fault uint8

const (
	// NoMove means that the game goes on and nothing gives a move: a missing defence or an unfinished leaf.
	NoMove Fault = iota + 1
	// IllegalMove means that the winner's move is not legal.
	IllegalMove
	// Lost means that the defender has won.
	Lost
	// Drawn means that the game is drawn by stalemate or on material.
	Drawn
	// FiftyMoves means that the 50-move rule draws the line.
	FiftyMoves
	// Repetition means that the line returns to a position.
	Repetition
	// WrongLength means that a stated length is less than the true one.
	WrongLength
	// RulesDisagree means that the two move generators reached different positions.
	RulesDisagree
)

// A Rejection is the first flaw that a check found.
type Rejection struct {
	Fault Fault
	// Line leads from the root to the flaw.
	Line board.Line
	// Reason is the flaw in words, without the place.
	Reason string
}

// Error names the line in SAN, the flaw, and the position.
func (r *Rejection) Error() string {
	end := r.Line.End()
	if len(r.Line.Moves) == 0 {
		return fmt.Sprintf("in the first position, %s (%s)", r.Reason, end.FEN())
	}
	return fmt.Sprintf("after %s, %s (%s)", r.Line, r.Reason, end.FEN())
}

func (r *replay) reject(fault Fault, format string, args ...any) error {
	return &Rejection{Fault: fault, Line: r.lineSoFar(), Reason: fmt.Sprintf(format, args...)}
}
