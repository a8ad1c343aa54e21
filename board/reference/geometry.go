package reference

import (
	"math/bits"

	"lastpiece/board"
)

// squares is a set of squares, one bit each.
type squares uint64

func only(s board.Square) squares { return 1 << (s & 63) }

func (set squares) has(s board.Square) bool { return set&only(s) != 0 }

func (set squares) first() board.Square { return board.Square(bits.TrailingZeros64(uint64(set))) & 63 }

func (set squares) rest() squares { return set & (set - 1) }

func (set squares) count() int { return bits.OnesCount64(uint64(set)) }

// A step is a distance in files and ranks.
type step struct{ files, ranks int }

var (
	// pattern is where a piece could capture on an empty board.
	pattern [16][64]squares
	// between is the squares that lie between two that share a line.
	between [64][64]squares
	// shades is the dark squares and the light ones.
	shades [2]squares
)

func init() {
	straight := []step{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}
	diagonal := []step{{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}
	everyWay := append(straight[:4:4], diagonal...)
	jumps := []step{{1, 2}, {2, 1}, {-1, 2}, {-2, 1}, {1, -2}, {2, -1}, {-1, -2}, {-2, -1}}

	for from := range board.Square(64) {
		shades[(from%8+from/8)%2] |= only(from)
		pattern[pieceOf(board.White, board.Pawn)][from] = trace(from, diagonal[:2], 1)
		pattern[pieceOf(board.Black, board.Pawn)][from] = trace(from, diagonal[2:], 1)
		for role, reach := range [...]squares{
			board.Knight: trace(from, jumps, 1),
			board.Bishop: trace(from, diagonal, 7),
			board.Rook:   trace(from, straight, 7),
			board.Queen:  trace(from, everyWay, 7),
			board.King:   trace(from, everyWay, 1),
		} {
			pattern[pieceOf(board.White, board.Role(role))][from] |= reach
			pattern[pieceOf(board.Black, board.Role(role))][from] |= reach
		}
	}
}

// trace gives the squares within a number of equal steps, and notes on the way what lies between.
func trace(from board.Square, steps []step, limit int) squares {
	var reach squares
	for _, step := range steps {
		var passed squares
		for n := 1; n <= limit; n++ {
			file, rank := int(from%8)+n*step.files, int(from/8)+n*step.ranks
			if file < 0 || file > 7 || rank < 0 || rank > 7 {
				break
			}
			to := board.Square(8*rank + file)
			between[from][to] = passed
			passed |= only(to)
		}
		reach |= passed
	}
	return reach
}

func neighbours(s board.Square) squares { return pattern[board.King][s&63] }

// ahead is the next square in the direction of a side's pawns.
func ahead(side board.Color, s board.Square) board.Square {
	if side == board.White {
		return s + 8
	}
	return s - 8
}

// shadeOf is the colour of squares that holds all of a set, or nothing if the set is empty or stands on both.
func shadeOf(set squares) squares {
	for _, shade := range shades {
		if set != 0 && set&^shade == 0 {
			return shade
		}
	}
	return 0
}
