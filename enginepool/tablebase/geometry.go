package tablebase

import (
	"math/bits"

	"lastpiece/board"
)

const (
	everywhere                = ^board.Bitboard(0)
	pawnRanks  board.Bitboard = 0x00ffffffffffff00
	fileA      board.Bitboard = 0x0101010101010101
	fileH                     = fileA << 7

	// otherEnd, in an exclusive or, gives the square that the other colour sees in a square's place.
	otherEnd board.Square = 56
)

// A symmetry turns or reflects the board. Its three parts apply in the order of their bits.
type symmetry uint8

const (
	mirrorFiles symmetry = 1 << iota
	mirrorRanks
	transpose
)

var (
	// images[y][s] is where symmetry y takes square s.
	images [8][64]board.Square
	// paths[from][to] is the squares that must be empty for a move, its destination included.
	paths [64][64]board.Bitboard
)

func init() {
	for from := range board.NoSquare {
		for y := range symmetry(len(images)) {
			images[y][from] = y.apply(from.Bit()).First()
		}
		for to := range board.KnightAttacks(from).Squares() {
			paths[from][to] = to.Bit()
		}
		lines := board.Attacks(board.Queen, from, 0)
		for first := range board.KingAttacks(from).Squares() {
			ray := lines&^board.Attacks(board.Queen, from, first.Bit()) | first.Bit()
			var path board.Bitboard
			for to := first; to < board.NoSquare && ray.Has(to); to += first - from {
				path |= to.Bit()
				paths[from][to] = path
			}
		}
	}
}

func path(from, to board.Square) board.Bitboard { return paths[from&63][to&63] }

func (y symmetry) square(s board.Square) board.Square { return images[y&7][s&63] }

func (y symmetry) apply(b board.Bitboard) board.Bitboard {
	if y&mirrorFiles != 0 {
		b = swapBits(swapBits(swapBits(b, 0x5555555555555555, 1), 0x3333333333333333, 2), 0x0f0f0f0f0f0f0f0f, 4)
	}
	if y&mirrorRanks != 0 {
		b = board.Bitboard(bits.ReverseBytes64(uint64(b)))
	}
	if y&transpose != 0 {
		b = swapBits(swapBits(swapBits(b, 0x00000000f0f0f0f0, 28), 0x0000cccc0000cccc, 14), 0x00aa00aa00aa00aa, 7)
	}
	return b
}

// inverse undoes the symmetry. Across a transposition the two mirrors change places.
func (y symmetry) inverse() symmetry {
	if y&transpose == 0 {
		return y
	}
	return transpose | y&mirrorFiles<<1 | y&mirrorRanks>>1
}

// swapBits exchanges the bits of a mask with those that lie a distance above them.
func swapBits(b, mask board.Bitboard, distance uint) board.Bitboard {
	differing := (b ^ b>>distance) & mask
	return b ^ differing ^ differing<<distance
}

func onDiagonal(s board.Square) bool    { return uint8(s.Rank()) == uint8(s.File()) }
func aboveDiagonal(s board.Square) bool { return uint8(s.Rank()) > uint8(s.File()) }

func attacks(piece board.Piece, from board.Square, occupied board.Bitboard) board.Bitboard {
	if piece.Role == board.Pawn {
		return board.PawnAttacks(from.Bit(), piece.Color)
	}
	return board.Attacks(piece.Role, from, occupied)
}

// attackers is the squares from which a piece would attack a target.
func attackers(piece board.Piece, target board.Square, occupied board.Bitboard) board.Bitboard {
	if piece.Role == board.Pawn {
		// A step off the board wraps onto a back rank.
		return board.PawnAttacks(target.Bit(), piece.Color.Other()) & pawnRanks
	}
	return board.Attacks(piece.Role, target, occupied)
}

// reach is the empty squares that are one move away from any of a set, for a role other than the pawn.
func reach(role board.Role, from, empty board.Bitboard) board.Bitboard {
	const notA, notH = ^fileA, ^fileH
	var reached board.Bitboard
	switch role {
	case board.King:
		beside := from<<1&notA | from>>1&notH
		reached = beside | (from|beside)<<8 | (from|beside)>>8
	case board.Knight:
		near, far := from<<1&notA|from>>1&notH, from<<2&notA&^(fileA<<1)|from>>2&notH&^(fileH>>1)
		reached = near<<16 | near>>16 | far<<8 | far>>8
	default:
		if role != board.Bishop {
			reached = slideUp(from, empty, 8) | slideDown(from, empty, 8) | slideUp(from, empty&notA, 1) | slideDown(from, empty&notH, 1)
		}
		if role != board.Rook {
			reached |= slideUp(from, empty&notA, 9) | slideDown(from, empty&notH, 9) | slideUp(from, empty&notH, 7) | slideDown(from, empty&notA, 7)
		}
	}
	return reached & empty
}

// slideUp follows a step over the open squares, doubling the distance each time. Inlined, its shifts are constants.
func slideUp(from, open board.Bitboard, step uint) board.Bitboard {
	reached := from << step & open
	reached |= reached << step & open
	open &= open << step
	reached |= reached << (2 * step) & open
	return reached | reached<<(4*step)&open&(open<<(2*step))
}

func slideDown(from, open board.Bitboard, step uint) board.Bitboard {
	reached := from >> step & open
	reached |= reached >> step & open
	open &= open >> step
	reached |= reached >> (2 * step) & open
	return reached | reached>>(4*step)&open&(open>>(2*step))
}
