package tablebase

import (
	"maps"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"lastpiece/board"
	"lastpiece/enginepool"
)

const (
	rowBytes   = enginepool.Bytes(unsafe.Sizeof(row{}))
	rowsInPage = 512
)

// A page points to neighbouring rows, for each side to move. Those not yet there are nil.
type page [2][rowsInPage]atomic.Pointer[row]

// A grid is a table unpacked in memory, with what its file leaves out. One that comes from a file unpacks a row when it
// is first read. It is safe for concurrent use: threads that unpack the same row get the same values.
type grid struct {
	layout
	shelf *shelf
	pages []atomic.Pointer[page]
	// links are made on first use.
	links [MostPieces][MostPieces + 1][board.King + 1]atomic.Pointer[link]
}

func (g *grid) row(turn board.Color, index rowIndex) *row {
	if rows := g.pages[uint32(index)/rowsInPage].Load(); rows != nil {
		if values := rows[turn&1][uint32(index)%rowsInPage].Load(); values != nil {
			return values
		}
	}
	return g.unpack(turn, index)
}

func (g *grid) value(turn board.Color, at *placement) value {
	index, y := g.locate(at)
	return g.row(turn, index)[y.square(at[g.runner])&63]
}

func (g *grid) put(turn board.Color, index rowIndex, values *row) {
	slot := &g.pages[index/rowsInPage]
	rows := slot.Load()
	for ; rows == nil; rows = slot.Load() {
		g.shelf.spend(enginepool.Bytes(unsafe.Sizeof(page{})))
		slot.CompareAndSwap(nil, new(page))
	}
	rows[turn][index%rowsInPage].Store(values)
}

func (g *grid) empty() {
	for i := range g.pages {
		g.pages[i].Store(nil)
	}
}

func (g *grid) unpack(turn board.Color, index rowIndex) *row {
	var at placement
	occupied := g.place(index, &at)
	normal := at
	y := g.normalise(&normal)
	if normal != at && y == 0 {
		stored := g.row(turn, g.rowUnder(0, &normal))
		g.put(turn, index, stored)
		return stored
	}
	values := new(row)
	if normal != at {
		stored := g.row(turn, g.rowUnder(0, &normal))
		for s := range values {
			values[s] = stored[y.square(board.Square(s))&63]
		}
	} else {
		if err := g.shelf.source.readRow(g.material, turn, &at, values); err != nil {
			g.shelf.fail(err)
		}
		g.complete(turn, &at, occupied, values)
	}
	g.shelf.spend(rowBytes)
	g.put(turn, index, values)
	return values
}

// complete adds to a row the positions that no file stores.
func (g *grid) complete(turn board.Color, at *placement, occupied board.Bitboard, values *row) {
	if g.material.variant == board.Atomic {
		g.markIllegal(turn, at, occupied, values)
	} else {
		g.captures(turn, at, occupied, values)
	}
}

// A shelf holds the grids that one table is built or checked with. It is safe for concurrent use.
type shelf struct {
	source *Set
	// grids is replaced, never changed, since it is read for single positions.
	grids atomic.Pointer[map[Material]*grid]
	// failure is the first failure to read a row. Whatever was computed from the shelf is void once it is set.
	failure atomic.Pointer[error]

	// mutex orders the changes to grids, and guards own.
	mutex sync.Mutex
	// own is the grid that is being built, if any. It has no file yet, so it stays when the others are dropped.
	own *grid
	// spent is the bytes that the other grids take, and limit is what they may.
	spent, limit atomic.Int64
}

func newShelf(source *Set) *shelf {
	s := &shelf{source: source}
	s.grids.Store(&map[Material]*grid{})
	s.reset(nil, smallGridsBytes)
	return s
}

func (s *shelf) fail(err error) { s.failure.CompareAndSwap(nil, &err) }

func (s *shelf) err() error {
	if failure := s.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (s *shelf) grid(material Material) *grid {
	if g := (*s.grids.Load())[material]; g != nil {
		return g
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	grids := maps.Clone(*s.grids.Load())
	if grids[material] == nil {
		g := &grid{layout: newLayout(material), shelf: s}
		g.pages = make([]atomic.Pointer[page], g.rows()/rowsInPage+1)
		grids[material] = g
		s.grids.Store(&grids)
	}
	return grids[material]
}

// reset readies the shelf for another table. The small grids stay unpacked, since every later table needs some.
func (s *shelf) reset(own *grid, limit enginepool.Bytes) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, g := range *s.grids.Load() {
		// A solved grid need hold no more than what its file stores, so later tables read it from there.
		if g == s.own || g == own || g.material.Pieces() >= StandardPieces {
			g.empty()
		}
	}
	s.own = own
	s.spent.Store(0)
	s.limit.Store(int64(limit))
}

// keep counts rows of the shelf's own grid, which leave that much less for the others.
func (s *shelf) keep(bytes enginepool.Bytes) {
	s.limit.Add(-int64(bytes))
	s.spend(0)
}

// spend counts rows that can be read again, and drops all of them when they pass the limit.
func (s *shelf) spend(bytes enginepool.Bytes) {
	if spent := s.spent.Add(int64(bytes)); spent > s.limit.Load() && s.spent.CompareAndSwap(spent, 0) {
		s.dropOthers()
	}
}

func (s *shelf) dropOthers() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, g := range *s.grids.Load() {
		if g != s.own {
			g.empty()
		}
	}
	runtime.GC()
}

// value looks up any position, at clock 0.
func (s *shelf) value(position *board.Position) value {
	if position.Variant() == board.Atomic {
		return s.atomicValue(position)
	}
	// A position with an en passant capture is in no grid, but all its moves lead to smaller ones.
	if position.Side(position.Turn()) == 0 || position.EnPassant() != board.NoSquare {
		return s.bestMove(position)
	}
	return s.stored(position)
}

func (s *shelf) stored(position *board.Position) value {
	material, swapped := materialIn(position)
	g := s.grid(material)
	at, turn := g.read(position, swapped)
	return g.value(turn, &at)
}

// bestMove values an antichess position in which every move is a capture or a pawn move.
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
