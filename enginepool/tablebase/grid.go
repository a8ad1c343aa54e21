package tablebase

import (
	"unsafe"

	"lastpiece/board"
	"lastpiece/enginepool"
)

const rowBytes = enginepool.Bytes(unsafe.Sizeof(row{}))

// A grid is a table unpacked in memory, captures included. One that comes from a file unpacks a row when it is first read.
type grid struct {
	layout
	shelf *shelf
	exits *exits
	// byTurn holds the rows, or nil for those not yet there.
	byTurn [2][]*row
	spare  []row
	bytes  enginepool.Bytes
}

func (g *grid) row(turn board.Color, index rowIndex) *row {
	if rows := g.byTurn[turn&1]; rows != nil && rows[index] != nil {
		return rows[index]
	}
	return g.unpack(turn, index)
}

func (g *grid) value(turn board.Color, at *placement) value {
	index, y := g.locate(at)
	return g.row(turn, index)[y.square(at[g.runner])&63]
}

// newRow adds a row without values.
func (g *grid) newRow(turn board.Color, index rowIndex) *row {
	if g.byTurn[turn] == nil {
		g.byTurn[turn] = make([]*row, g.rows())
		g.bytes += enginepool.Bytes(g.rows()) * enginepool.Bytes(unsafe.Sizeof(&row{}))
	}
	if len(g.spare) == 0 {
		const rowsAtOnce = 256
		g.spare = make([]row, rowsAtOnce)
		g.bytes += rowsAtOnce * rowBytes
	}
	added := &g.spare[0]
	g.byTurn[turn][index], g.spare = added, g.spare[1:]
	return added
}

func (g *grid) empty() { g.byTurn, g.spare, g.bytes = [2][]*row{}, nil, 0 }

func (g *grid) unpack(turn board.Color, index rowIndex) *row {
	var at placement
	occupied := g.place(index, &at)
	normal := at
	y := g.normalise(&normal)
	values := g.newRow(turn, index)
	if normal != at {
		stored := g.row(turn, g.rowUnder(0, &normal))
		for s := range values {
			values[s] = stored[y.square(board.Square(s))&63]
		}
		return values
	}
	if err := g.shelf.source.readRow(g.material, turn, &at, values); err != nil && g.shelf.err == nil {
		g.shelf.err = err
	}
	g.exits.captures(turn, &at, occupied, values)
	return values
}

// A shelf holds the grids that one goroutine works with.
type shelf struct {
	source *Set
	grids  map[Material]*grid
	// err is the first failure to read a row. Whatever was computed from the shelf is void once it is set.
	err error
}

func newShelf(source *Set) *shelf { return &shelf{source: source, grids: map[Material]*grid{}} }

func (s *shelf) grid(material Material) *grid {
	g := s.grids[material]
	if g == nil {
		g = &grid{layout: newLayout(material), shelf: s}
		g.exits = &exits{grid: g}
		s.grids[material] = g
	}
	return g
}

// release forgets the rows of the grids with at least that many pieces, apart from one, if they take more than a limit.
func (s *shelf) release(pieces int, kept *grid, limit enginepool.Bytes) {
	var held enginepool.Bytes
	var chosen []*grid
	for _, g := range s.grids {
		if g != kept && g.bytes > 0 && g.material.Pieces() >= pieces {
			held += g.bytes
			chosen = append(chosen, g)
		}
	}
	if held > limit {
		for _, g := range chosen {
			g.empty()
		}
	}
}

// value looks up any position. One with an en passant capture is in no grid, but all its moves lead to smaller ones.
func (s *shelf) value(position *board.Position) value {
	if position.Side(position.Turn()) == 0 || position.EnPassant() != board.NoSquare {
		return s.bestMove(position)
	}
	material, swapped := materialOf(armyOf(position, board.White), armyOf(position, board.Black))
	g := s.grid(material)
	at, turn := g.read(position, swapped)
	return g.value(turn, &at)
}

// bestMove values a position in which every move is a capture or a pawn move.
func (s *shelf) bestMove(position *board.Position) value {
	var buffer [32]board.Move
	best := noValue
	for _, move := range position.AppendMoves(buffer[:0]) {
		next := position.After(move)
		best = best.or(s.value(&next).before())
	}
	if best == noValue {
		return winIn(0)
	}
	return best
}
