package tablebase

import (
	"cmp"
	"iter"
	"slices"

	"lastpiece/board"
)

// A layout numbers the positions of a table. It is part of the file format.
//
// The pieces stand in a fixed order, pawns first. The first is the leader, which symmetry confines to a part of the
// board. The last is the runner: the 64 positions that differ only in its square form a row, so that a bitboard is a set
// of positions, and one step of the generator handles all of them.
type layout struct {
	material Material
	pieces   [MostPieces]board.Piece
	// runner is the index of the last piece, and pawns is the number of pawns.
	runner, pawns int
	confinement   *confinement
	mayBeDead     bool
}

// A placement is the square of each piece of a layout.
type placement [MostPieces]board.Square

// A rowIndex is the leader's place in its confinement, then six bits for each other piece but the runner.
type rowIndex int32

// A row holds a value for each square of the runner.
type row [64]value

// A confinement is the squares to which symmetry can bring the leader.
type confinement struct {
	squares []board.Square
	// place and symmetry say, for any square, to which of them it is brought, and how.
	place    [64]uint8
	symmetry [64]symmetry
}

var (
	triangle  = confine(0x080c0e0f, mirrorFiles|mirrorRanks|transpose)
	queenside = confine(0x0f0f0f0f0f0f0f0f&pawnRanks, mirrorFiles)
)

func confine(region board.Bitboard, allowed symmetry) *confinement {
	c := &confinement{squares: slices.Collect(region.Squares())}
	for place, s := range c.squares {
		// The plainest symmetry comes last, so that a square of the region stays where it is.
		for y := allowed; y <= allowed; y-- {
			origin := y.inverse().apply(s.Bit()).First()
			c.place[origin], c.symmetry[origin] = uint8(place), y
		}
	}
	return c
}

var (
	// leadingOrder puts pieces with few moves first, since each move of the leader costs a reflection.
	leadingOrder = [...]board.Role{board.Pawn, board.Knight, board.King, board.Bishop, board.Rook, board.Queen}
	// runnerMerit prefers the pieces whose rows compress best.
	runnerMerit = [...]int{board.Knight: 1, board.Bishop: 2, board.Queen: 3, board.King: 4, board.Rook: 5}
)

func newLayout(material Material) layout {
	l := layout{material: material, runner: material.Pieces() - 1, pawns: material.pawns(), confinement: triangle, mayBeDead: material.mayBeDead()}
	pieces := l.pieces[:0]
	for _, role := range leadingOrder {
		for side, army := range material.armies {
			for range army.count(role) {
				pieces = append(pieces, board.Piece{Role: role, Color: board.Color(side)})
			}
		}
	}
	if l.pawns > 0 {
		l.confinement = queenside
	}
	if !l.allPawns() {
		// Only twins apart from the runner share their rows, so a piece without a twin saves space.
		runner := slices.MaxFunc(pieces[l.pawns:], func(a, b board.Piece) int {
			twins := material.armies[b.Color].count(b.Role) - material.armies[a.Color].count(a.Role)
			return cmp.Or(twins, runnerMerit[a.Role]-runnerMerit[b.Role])
		})
		at := slices.Index(pieces, runner)
		copy(pieces[at:], pieces[at+1:])
		pieces[l.runner] = runner
	}
	return l
}

func (l *layout) allPawns() bool { return l.pawns > l.runner }

func (l *layout) rows() rowIndex { return rowIndex(len(l.confinement.squares)) << l.shift(0) }

// shift is where a piece's square lies in a rowIndex.
func (l *layout) shift(piece int) uint { return uint(6*(l.runner-1-piece)) & 31 }

// locate finds a placement's row, and the symmetry that takes the runner's square into it.
func (l *layout) locate(at *placement) (rowIndex, symmetry) {
	y := l.confinement.symmetry[at[0]&63]
	return l.rowUnder(y, at), y
}

func (l *layout) rowUnder(y symmetry, at *placement) rowIndex {
	index := rowIndex(l.confinement.place[at[0]&63])
	for _, s := range at[1:l.runner] {
		index = index<<6 | rowIndex(y.square(s))
	}
	return index
}

// place puts every piece but the runner on its square of a row. It returns the squares so occupied, or none if the row
// has two pieces on a square or a pawn on a back rank.
func (l *layout) place(index rowIndex, at *placement) board.Bitboard {
	return l.placeFirst(l.runner, index, at)
}

// placeFirst is place with regard to so many of the pieces only.
func (l *layout) placeFirst(count int, index rowIndex, at *placement) (occupied board.Bitboard) {
	for piece := l.runner - 1; piece > 0; piece-- {
		at[piece] = board.Square(index & 63)
		index >>= 6
	}
	at[0] = l.confinement.squares[index]
	for piece, s := range at[:count] {
		if occupied.Has(s) || piece < l.pawns && !pawnRanks.Has(s) {
			return 0
		}
		occupied |= s.Bit()
	}
	return occupied
}

// vacancies is the squares on which the runner can stand.
func (l *layout) vacancies(occupied board.Bitboard) board.Bitboard {
	if l.allPawns() {
		return pawnRanks &^ occupied
	}
	return ^occupied
}

// normalise moves every piece but the runner to the row that a file stores in place of several that are alike: those
// with twins exchanged, or reflected in the leader's diagonal. It returns the symmetry to apply to the runner.
func (l *layout) normalise(at *placement) symmetry { return l.normaliseFirst(l.runner, at) }

// normaliseFirst is normalise for so many of the pieces. It moves none of them if the row is stored.
func (l *layout) normaliseFirst(count int, at *placement) symmetry {
	for twin := 1; twin < count && l.pieces[twin] == l.pieces[0]; twin++ {
		if l.confinement.place[at[twin]&63] < l.confinement.place[at[0]&63] {
			at[0], at[twin] = at[twin], at[0]
		}
	}
	y := l.confinement.symmetry[at[0]&63]
	// Sorting a twin of the second piece could undo the reflection.
	secondIsFixed := count > 1 && (l.runner == 2 || l.pieces[1] != l.pieces[2])
	if l.pawns == 0 && secondIsFixed && onDiagonal(y.square(at[0])) && aboveDiagonal(y.square(at[1])) {
		y ^= transpose
	}
	for piece := range count {
		at[piece] = y.square(at[piece])
		for i := piece; i > 1 && l.pieces[i-1] == l.pieces[i] && at[i-1] > at[i]; i-- {
			at[i-1], at[i] = at[i], at[i-1]
		}
	}
	return y
}

// placeNormal is placeFirst, and gives no squares either where normaliseFirst would move a piece.
func (l *layout) placeNormal(count int, index rowIndex, at *placement) board.Bitboard {
	occupied := l.placeFirst(count, index, at)
	if occupied == 0 {
		return 0
	}
	normal := *at
	l.normaliseFirst(count, &normal)
	if normal != *at {
		return 0
	}
	return occupied
}

// storedRows yields the rows of a range that a file holds, in order.
func (l *layout) storedRows(first, end rowIndex) iter.Seq2[rowIndex, *placement] {
	return func(yield func(rowIndex, *placement) bool) {
		var at placement
		for index := first; index < min(end, l.rows()); index++ {
			if l.placeNormal(l.runner, index, &at) != 0 && !yield(index, &at) {
				return
			}
		}
	}
}

// A chunk of rows is what a thread takes at a time to check or encode.
const rowsInChunk = 4096

func (l *layout) chunks() int { return int(l.rows()+rowsInChunk-1) / rowsInChunk }

func (l *layout) storedRowsOf(chunk int) iter.Seq2[rowIndex, *placement] {
	return l.storedRows(rowIndex(chunk)*rowsInChunk, rowIndex(chunk+1)*rowsInChunk)
}

// occupied is the squares of every piece but the runner.
func (l *layout) occupied(at *placement) (squares board.Bitboard) {
	for _, s := range at[:l.runner] {
		squares |= s.Bit()
	}
	return squares
}

// read finds the placement and the turn of a position of this material, with the colours swapped or not.
func (l *layout) read(position *board.Position, swapped bool) (at placement, turn board.Color) {
	var colors board.Color
	var flip board.Square
	if swapped {
		colors, flip = board.Black, otherEnd
	}
	left := position.Occupied()
	for i, piece := range l.pieces[:l.runner+1] {
		s := (position.Pieces(piece.Color^colors, piece.Role) & left).First()
		left &^= s.Bit()
		at[i] = s ^ flip
	}
	return at, position.Turn() ^ colors
}

// position sets the pieces up, with the runner on a square.
func (l *layout) position(turn board.Color, at *placement, runner board.Square) board.Position {
	var pieces [MostPieces]board.Placement
	for i := range l.runner {
		pieces[i] = board.Placement{Piece: l.pieces[i], Square: at[i]}
	}
	pieces[l.runner] = board.Placement{Piece: l.pieces[l.runner], Square: runner}
	return board.Arrange(l.material.variant, turn, pieces[:l.runner+1])
}

// A phase is the rows in which the pawns stand on the same squares: what can be reached while the clock runs.
type phase struct{ first, rows rowIndex }

// fixedPawns counts the pawns that stand still within a phase. With pawns alone, that is all but the runner.
func (l *layout) fixedPawns() int { return min(l.pawns, l.runner) }

// phaseOf is the phase that holds a row.
func (l *layout) phaseOf(index rowIndex) phase {
	if l.pawns == 0 {
		return phase{0, l.rows()}
	}
	rows := rowIndex(1) << l.shift(l.fixedPawns()-1)
	return phase{index &^ (rows - 1), rows}
}

// waves lists the phases that have stored rows, by the steps that their pawns have left. A pawn move leads to an earlier
// wave, so the phases of one wave can be solved side by side.
func (l *layout) waves() [][]phase {
	if l.pawns == 0 {
		return [][]phase{{l.phaseOf(0)}}
	}
	waves := make([][]phase, 5*l.pawns+1)
	var at placement
	for p := l.phaseOf(0); p.first < l.rows(); p.first += p.rows {
		if l.placeNormal(l.fixedPawns(), p.first, &at) == 0 {
			continue
		}
		steps := 0
		for pawn, s := range at[:l.fixedPawns()] {
			if l.pieces[pawn].Color == board.White {
				s ^= otherEnd
			}
			steps += int(s.Rank()) - 1
		}
		waves[steps] = append(waves[steps], p)
	}
	return waves
}
