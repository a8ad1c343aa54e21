package board

import "math/bits"

// Sliding attacks come from one multiplication a line (kindergarten bitboards). The tables take 9 KiB, so they stay
// in the first-level cache beside a search's data, and building them costs nothing at start-up.
var (
	knightAttacks, kingAttacks [64]Bitboard
	diagonals, antidiagonals   [64]Bitboard
	// rankFills[file][inner six bits of a rank] is the attacks along that rank, repeated on all eight.
	rankFills [8][64]Bitboard
	// fileAttacks[rank][fileIndex] is the attacks along the a-file.
	fileAttacks [8][64]Bitboard
)

type step struct{ files, ranks int }

func init() {
	for s := range NoSquare {
		// On a full board a ray ends after one step.
		knightAttacks[s] = rays(s, ^Bitboard(0), step{1, 2}, step{2, 1}, step{1, -2}, step{2, -1})
		kingAttacks[s] = rays(s, ^Bitboard(0), step{1, 0}, step{0, 1}, step{1, 1}, step{1, -1})
		diagonals[s] = rays(s, 0, step{1, 1})
		antidiagonals[s] = rays(s, 0, step{1, -1})
	}
	for inner := range Bitboard(64) {
		var onFileA Bitboard
		for s := range (inner << 1).Squares() {
			onFileA |= (8 * s).Bit()
		}
		for place := range Square(8) {
			rankFills[place][inner] = rays(place, inner<<1, step{1, 0}) * fileA
			fileAttacks[place][fileIndex(onFileA)] = rays(8*place, onFileA, step{0, 1})
		}
	}
}

// rays follows each step both ways, up to and including the first occupied square.
func rays(from Square, occupied Bitboard, steps ...step) (reached Bitboard) {
	for _, d := range steps {
		for _, sign := range [2]int{1, -1} {
			file, rank := int(from.File()), int(from.Rank())
			for blocked := false; !blocked; {
				file, rank = file+sign*d.files, rank+sign*d.ranks
				if uint(file|rank) > 7 {
					break
				}
				s := SquareAt(File(file), Rank(rank))
				reached |= s.Bit()
				blocked = occupied.Has(s)
			}
		}
	}
	return reached
}

// fileIndex gathers the six inner squares of the a-file into six bits.
func fileIndex(occupied Bitboard) Bitboard {
	const diagonalC2H7 = 0x0080402010080400
	return (occupied & fileA * diagonalC2H7) >> 58
}

// KnightAttacks is the squares that a knight on s attacks.
func KnightAttacks(s Square) Bitboard { return knightAttacks[s&63] }

// KingAttacks is the squares next to s.
func KingAttacks(s Square) Bitboard { return kingAttacks[s&63] }

// BishopAttacks is the squares that a bishop on s attacks, blockers included.
func BishopAttacks(s Square, occupied Bitboard) Bitboard {
	const fileB = fileA << 1
	fills, up, down := &rankFills[s&7], diagonals[s&63], antidiagonals[s&63]
	return up&fills[(up&occupied*fileB)>>58] | down&fills[(down&occupied*fileB)>>58]
}

// RookAttacks is the squares that a rook on s attacks, blockers included.
func RookAttacks(s Square, occupied Bitboard) Bitboard {
	return rankFills[s&7][occupied>>(s&56)>>1&63]&(rank1<<(s&56)) | fileAttacks[s>>3&7][fileIndex(occupied>>(s&7))]<<(s&7)
}

// PawnAttacks is the squares that a side's pawns attack.
func PawnAttacks(pawns Bitboard, side Color) Bitboard {
	ahead := pawns.Forward(side)
	return ahead.west() | ahead.east()
}

// Attacks is the squares that a piece other than a pawn attacks from s.
func Attacks(role Role, s Square, occupied Bitboard) Bitboard {
	switch role {
	case Knight:
		return KnightAttacks(s)
	case Bishop:
		return BishopAttacks(s, occupied)
	case Rook:
		return RookAttacks(s, occupied)
	case Queen:
		return BishopAttacks(s, occupied) | RookAttacks(s, occupied)
	case King:
		return KingAttacks(s)
	default:
		return 0
	}
}

// pawnsAttacking is the squares from which a side's pawn would attack s.
func pawnsAttacking(s Square, side Color) Bitboard {
	// The rotation can wrap onto a back rank, where no pawn stands.
	behind := Bitboard(bits.RotateLeft64(uint64(s.Bit()), 16*int(side)-8))
	return behind.west() | behind.east()
}
