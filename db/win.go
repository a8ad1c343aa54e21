package db

import (
	"encoding/binary"
	"fmt"

	"lastpiece/board"
)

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
	// OwnEndings marks a win with a stored position that a table might cover, and shorten.
	OwnEndings
)

// A Win says that the side to move wins with Move in at most Plies, while clock + Quiet is at most 100.
type Win struct {
	Move  board.Move
	Plies board.Plies
	Quiet board.Plies
	// Haste is the quiet if every position below plays its shortest win, or TooHasty. While clock + Haste is at
	// most 100 the clock forces no slower move anywhere, so Plies is not only a bound but the solution's length.
	Haste board.Plies
	Trust Trust
	Gate  Gate
	Basis Basis
}

// TooHasty is the Haste of a win whose shortest lines may break the 50-move rule at any clock.
const TooHasty = board.ClockLimit + 1

// SafeAt reports whether the win holds at a clock.
func (w Win) SafeAt(clock board.Plies) bool { return clock+w.Quiet <= board.ClockLimit }

const winSize = 7

func encodeWins(wins []Win) []byte {
	stored := make([]byte, 0, winSize*len(wins))
	for _, w := range wins {
		stored = binary.BigEndian.AppendUint16(stored, uint16(w.Move))
		stored = binary.BigEndian.AppendUint16(stored, uint16(w.Plies))
		stored = append(stored, byte(w.Quiet), byte(w.Haste), byte(w.Trust)|byte(w.Gate)<<2|byte(w.Basis)<<5)
	}
	return stored
}

func decodeWins(stored []byte) ([]Win, error) {
	if len(stored) == 0 || len(stored)%winSize != 0 {
		return nil, fmt.Errorf("wins of %d bytes", len(stored))
	}
	wins := make([]Win, len(stored)/winSize)
	for i := range wins {
		b := stored[i*winSize:]
		w := Win{
			Move: board.Move(binary.BigEndian.Uint16(b)), Plies: board.Plies(binary.BigEndian.Uint16(b[2:])),
			Quiet: board.Plies(b[4]), Haste: board.Plies(b[5]),
			Trust: Trust(b[6] & 3), Gate: Gate(b[6] >> 2 & 7), Basis: Basis(b[6] >> 5),
		}
		if w.Trust == 0 || w.Gate > MinimaxGate || w.Quiet < 1 || w.Quiet > min(w.Plies, board.ClockLimit) {
			return nil, fmt.Errorf("an impossible win, %x", b[:winSize])
		}
		wins[i] = w
	}
	return wins, nil
}
