// Package proof holds the types of a proof, and the one walk over it.
package proof

import "lastpiece/board"

// Trust says what a win rests on. A higher value is worth more. Its values are stored in users' files.
type Trust uint8

const (
	// Assumed rests on someone's word.
	Assumed Trust = iota + 1
	// Claimed rests on an engine's replayed line.
	Claimed
	// Proven covers every defence.
	Proven
)

// A Gate names the way in which a win was closed. Its values are stored in users' files.
type Gate uint8

// NoGate is that of a position that is not closed, such as one whose length is assumed.
const (
	NoGate Gate = iota
	TerminalGate
	TablebaseGate
	ProofGate
	MateLineGate
	MinimaxGate
)

// String is the gate's name, such as "mate line", or empty.
func (g Gate) String() string {
	return [...]string{"", "terminal", "tablebase", "proof", "mate line", "minimax"}[g]
}

// A Basis is a set of remarks that hold for a win if they hold anywhere below it.
type Basis uint8

const (
	// OnTables marks a win with a line that ends in an endgame table.
	OnTables Basis = 1 << iota
	// OwnEndings marks a win with a stored position that a standard table might cover, and shorten.
	OwnEndings
	// OnLargeTables marks a win with a line that ends in a table of five pieces.
	OnLargeTables
)

// A Win says that the side to move wins with Move in at most Plies, while clock + DTZ is at most 100.
type Win struct {
	Move  board.Move
	Plies board.Plies
	// DTZ is the most plies that can pass up to and including the next capture, pawn move or last move.
	DTZ board.Plies
	// ShortestDTZ is the DTZ if every position below plays its shortest win, or UnsafeDTZ. While clock + ShortestDTZ is at
	// most 100 the clock forces no slower move anywhere, so Plies is not only a bound but the solution's length.
	ShortestDTZ board.Plies
	Trust       Trust
	Gate        Gate
	Basis       Basis
}

// UnsafeDTZ is the ShortestDTZ of a win whose shortest lines may break the 50-move rule at any clock.
const UnsafeDTZ = board.ClockLimit + 1

// SafeAt reports whether the win holds at a clock.
func (w Win) SafeAt(clock board.Plies) bool { return clock+w.DTZ <= board.ClockLimit }
