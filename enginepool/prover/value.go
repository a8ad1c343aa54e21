package prover

import (
	"math"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
)

type effort = nnue.Effort

const (
	// endless is the effort of what cannot be done.
	endless effort = math.MaxFloat32
	// mostEffort caps estimates, which transpositions can blow up, far enough below endless that sums stay finite.
	mostEffort effort = 1e30

	anyLength = nnue.Unbounded
)

// A value is what is known of a position, for the winner: won, lost (no win), or open with estimates.
// The zero value is never used, so neither a budget nor a horizon can leave a position looking won.
type value struct {
	proof, disproof effort
	terms
}

// terms say under which conditions a won or lost value holds.
type terms struct {
	// plies is the length of a win, or the most plies within which a lost position has none.
	plies board.Plies
	// clock is the DTZ of a win, or the lowest clock from which on a position is lost.
	clock board.Plies
	doubt doubt
}

// A doubt marks a lost value that is uncertain. A search accepts certain values, and those with its own doubt.
type doubt uint16

const (
	certain doubt = iota
	// dropped rests on lines that a search for a shorter win did not try.
	dropped
	// tooDeep rests on a line that was cut at maxDepth.
	tooDeep
	// firstRepetition and above rest on a repetition, and so on the way in which the position was reached.
	// Taking the next number forgets them all at once.
	firstRepetition
)

func won(plies, dtz board.Plies) value { return value{0, endless, terms{plies, dtz, certain}} }

func lost(within, fromClock board.Plies, doubt doubt) value {
	return value{endless, 0, terms{within, fromClock, doubt}}
}

func (v value) isWon() bool  { return v.proof == 0 }
func (v value) isLost() bool { return v.disproof == 0 }
func (v value) isOpen() bool { return v.proof != 0 && v.disproof != 0 }

// before is the value of a move, given that of the position after it.
func (v value) before(zeroing bool) value {
	if zeroing {
		v.clock = 0
	}
	switch {
	case v.isWon():
		v.plies++
		v.clock++
	case v.isLost():
		v.plies = min(v.plies, anyLength-1) + 1
		v.clock = max(v.clock-1, 0)
	}
	return v
}

func (v value) verdict() enginepool.Verdict {
	switch {
	case v.isWon():
		return enginepool.Won
	case v.isOpen():
		return enginepool.Open
	case v.doubt == certain:
		return enginepool.NoWin
	}
	return enginepool.Unlikely
}

// shorter is the length bound one ply further on.
func shorter(left board.Plies) board.Plies {
	if left == anyLength {
		return left
	}
	return left - 1
}

// lesser and greater spare the built-in functions' care for NaN and signed zeros, which costs on the hot path.
func lesser(a, b effort) effort {
	if b < a {
		return b
	}
	return a
}

func greater(a, b effort) effort {
	if b > a {
		return b
	}
	return a
}
