package book

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"lastpiece/board"
)

// A Record is the winner's move in one position.
type Record struct {
	Key Key
	// Move is NoMove for a skipped branch.
	Move   board.Move
	Weight Weight
	// Learn is, in a book, the distinct positions from this one down. In a data file it describes the search.
	Learn uint32
}

// A Weight is a record's value for the winner: a length, or in a data file also centipawns.
type Weight int16

const (
	// A win in k of the winner's moves weighs won-k, and wonIfSkipsHold-k if a skipped branch lies below it.
	won            Weight = 32767
	wonIfSkipsHold Weight = 32000
	longestWin     Weight = won - 189
	assumedDraw    Weight = 31500
)

// MostPlies is the longest win that a Weight can state.
const MostPlies = 2 * board.Plies(won-longestWin)

// WinIn is the weight of a win of at most MostPlies.
func WinIn(plies board.Plies) Weight { return won - Weight(plies.Moves()) }

// Plies is the length of the win that the weight states, or 0 if it states none.
// An antichess game is won after the defender's move, so k moves of the winner are 2k plies.
func (w Weight) Plies() board.Plies {
	switch {
	case w >= longestWin:
		return 2 * board.Plies(max(won-w, 1))
	case w > assumedDraw && w <= wonIfSkipsHold:
		return 2 * board.Plies(max(wonIfSkipsHold-w, 1))
	}
	return 0
}

// isOverride reports whether a record of an alt file is a person's move.
func (r Record) isOverride() bool { return r.Learn&0xff00 == 0xff00 }

// comparePreference puts first the record that the Solver takes of several for one key.
func comparePreference(a, b Record) int {
	return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Learn, b.Learn))
}

const recordSize = 16

// Moves are coded as ours are, except that promotions count from the knight and not from the pawn.
const onePromotion = 1 << 12

func (r Record) appendTo(stored []byte) []byte {
	move := uint16(r.Move)
	if r.Move.Promotion() != board.NoRole {
		move -= onePromotion
	}
	stored = binary.BigEndian.AppendUint64(stored, uint64(r.Key))
	stored = binary.BigEndian.AppendUint16(stored, move)
	stored = binary.BigEndian.AppendUint16(stored, uint16(r.Weight))
	return binary.BigEndian.AppendUint32(stored, r.Learn)
}

func decodeRecord(stored []byte) (Record, error) {
	move := binary.BigEndian.Uint16(stored[8:])
	if move/onePromotion >= uint16(board.King) {
		return Record{}, fmt.Errorf("%04x is not a move", move)
	}
	if move >= onePromotion {
		move += onePromotion
	}
	return Record{
		Key: Key(binary.BigEndian.Uint64(stored)), Move: board.Move(move),
		Weight: Weight(binary.BigEndian.Uint16(stored[10:])), Learn: binary.BigEndian.Uint32(stored[12:]),
	}, nil
}
