package board

import (
	"iter"
	"math/bits"
)

// A Bitboard is a set of squares, one bit each.
type Bitboard uint64

const (
	fileA       Bitboard = 0x0101010101010101
	fileH                = fileA << 7
	rank1       Bitboard = 0xff
	rank8                = rank1 << 56
	backRanks            = rank1 | rank8
	darkSquares Bitboard = 0xaa55aa55aa55aa55
)

// Has reports whether the square is in the set.
func (b Bitboard) Has(s Square) bool { return b&s.Bit() != 0 }

// Count is the number of squares in the set.
func (b Bitboard) Count() int { return bits.OnesCount64(uint64(b)) }

// First is the lowest square in the set, or NoSquare if it is empty.
func (b Bitboard) First() Square { return Square(bits.TrailingZeros64(uint64(b))) }

// Rest is the set without its first square.
func (b Bitboard) Rest() Bitboard { return b & (b - 1) }

// Squares yields the squares from the lowest up.
func (b Bitboard) Squares() iter.Seq[Square] {
	return func(yield func(Square) bool) {
		for rest := b; rest != 0 && yield(rest.First()); rest = rest.Rest() {
		}
	}
}

// Forward moves the set one rank in the direction of the side's pawns. No square may stand on their last rank.
func (b Bitboard) Forward(side Color) Bitboard {
	// A rotation serves both colours without a branch.
	return Bitboard(bits.RotateLeft64(uint64(b), 8-16*int(side)))
}

func (b Bitboard) west() Bitboard { return b &^ fileA >> 1 }
func (b Bitboard) east() Bitboard { return b &^ fileH << 1 }

func (b Bitboard) onOneShade() bool { return b&darkSquares == 0 || b&^darkSquares == 0 }

// shade is every square of the colour of the set's squares, which must all have one.
func (b Bitboard) shade() Bitboard {
	if b&darkSquares != 0 {
		return darkSquares
	}
	return ^darkSquares
}
