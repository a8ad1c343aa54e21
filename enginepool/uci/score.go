package uci

import (
	"cmp"
	"fmt"

	"lastpiece/board"
)

// Centipawns is an engine's judgement of a position, in hundredths of a pawn.
type Centipawns int32

// MateMoves counts the moves to an announced end of the game. It is negative when the side to move loses.
type MateMoves int16

// Depth is the nominal depth of an engine's search.
type Depth int16

// maxCentipawns is above every engine's scale. Larger scores are cut to it, so that none outranks a mate.
const maxCentipawns Centipawns = 100_000

// A Score is an engine's value of a line for the side to move: a mate if Mate is not zero, and else Centipawns.
type Score struct {
	Centipawns Centipawns `json:"cp,omitempty"`
	Mate       MateMoves  `json:"mate,omitempty"`
}

// Wins reports whether the score announces a win.
func (s Score) Wins() bool { return s.Mate > 0 }

// Loses reports whether the score announces a loss.
func (s Score) Loses() bool { return s.Mate < 0 }

// Plies is the longest that an announced game can last, or 0 without a mate.
// Engines round to whole moves, so only a replayed line gives the real length.
func (s Score) Plies() board.Plies {
	if s.Loses() {
		return board.Plies(-2*s.Mate + 1)
	}
	return board.Plies(2 * s.Mate)
}

// Compare is positive if s is better than other for the side to move, and negative if it is worse.
func (s Score) Compare(other Score) int { return cmp.Compare(s.rank(), other.rank()) }

func (s Score) rank() Centipawns {
	const mate = 2 * maxCentipawns
	switch {
	case s.Wins():
		return mate - Centipawns(s.Mate)
	case s.Loses():
		return -mate - Centipawns(s.Mate)
	default:
		return s.Centipawns
	}
}

// String writes the score as Lichess does: "+1.25", "#7" or "#-3".
func (s Score) String() string {
	if s.Mate != 0 {
		return fmt.Sprintf("#%d", s.Mate)
	}
	return fmt.Sprintf("%+.2f", float64(s.Centipawns)/100)
}

// Pawns is the score as a height in a plot: within limit either way, which a mate reaches.
func (s Score) Pawns(limit float64) float64 { return max(-limit, min(float64(s.rank())/100, limit)) }
