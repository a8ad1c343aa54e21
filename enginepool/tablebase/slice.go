package tablebase

import (
	"context"
	"slices"

	"lastpiece/board"
)

// A slice is the rows of a phase that differ only in the inner pieces: the last two before the runner, apart from the
// leader and pawns. It fits a core's cache, and one thread at a time writes to it.
type slice struct {
	// first is the place of its first row in the phase.
	first rowIndex
	// at and occupied hold the outer pieces.
	at       placement
	occupied board.Bitboard
	// stored lists the rows that the file holds.
	stored []uint16
	sides  [2]sliceSide
}

const mostRowsInSlice = 1 << 12

// A sliceSide is what a slice keeps for one side to move.
type sliceSide struct {
	steps []step
	// exits groups the exits of each stored row by their value, and exitEnds says where those of each row end.
	exits    []finding
	exitEnds []int32
	// sorted holds the exits of all rows. seeds is its parts that lose and win, the shortest first; waiting is what a pass has not yet used.
	sorted         []finding
	seeds, waiting [2][]finding
	// found has the losses and the wins of the last even level and the last odd one.
	found [2][2][]finding
}

// A finding is positions of a row of a slice. In a seed they have the same best exit.
type finding struct {
	squares board.Bitboard
	row     uint16
	exit    value
}

// A step is a move of an outer piece. It leads to another slice, which may be a reflection of what the move gives.
type step struct {
	to   *slice
	path board.Bitboard
	// symmetry takes the inner pieces and the runner into that slice.
	symmetry symmetry
}

// A scratch is one thread's working space.
type scratch struct {
	marks  [mostRowsInSlice]board.Bitboard
	marked [mostRowsInSlice]finding
	// gathered has the squares of a row with each value, and seen lists the values.
	gathered [1 << 16]board.Bitboard
	seen     []value
	seeds    []finding
	places   []int32
}

// A slicing is how the phases of a layout fall into slices.
type slicing struct {
	// outer counts the pieces that stand still within a slice.
	outer     int
	sliceRows rowIndex
}

func newSlicing(l *layout) slicing {
	outer := max(l.runner-2, l.pawns, 1)
	return slicing{outer, 1 << (6 * (l.runner - outer))}
}

func cleared[T any](old []T, length rowIndex) []T { return append(old[:0], make([]T, length)...) }

// prepare values the exits of a phase, which is all that the analysis reads of other phases and tables.
func (r *retrograde) prepare(ctx context.Context, g *grid, p phase) error {
	r.grid, r.phase, r.slicing = g, p, newSlicing(&g.layout)
	for len(r.scratch) < r.threads.size() {
		r.scratch = append(r.scratch, new(scratch))
	}
	for turn := range r.sides {
		f := &r.sides[turn]
		f.start, f.rows, f.won = cleared(f.start, p.rows), cleared(f.rows, p.rows), cleared(f.won, p.rows)
	}
	r.layOut()
	if err := r.eachSlice(ctx, r.valueExits); err != nil {
		return err
	}
	if err := g.shelf.err(); err != nil {
		return err
	}
	if err := r.eachSlice(ctx, r.sortSeeds); err != nil {
		return err
	}
	r.longestExit, r.cursedExits = 0, false
	for _, s := range r.live {
		for turn := range s.sides {
			side := &s.sides[turn]
			for _, seeds := range side.seeds {
				for i := len(seeds) - 1; i >= 0 && (i == len(seeds)-1 || !r.cursedExits && seeds[i].exit.isLong()); i-- {
					r.longestExit, r.cursedExits = max(r.longestExit, seeds[i].exit.plies()), r.cursedExits || seeds[i].exit.heldByRule()
				}
			}
			if g.material.IsLarge() && g.pawns == 0 {
				side.exits, side.exitEnds = nil, nil
			}
		}
	}
	return nil
}

func (r *retrograde) eachSlice(ctx context.Context, job func(*scratch, *slice)) error {
	return r.threads.each(ctx, len(r.live), func(thread, part int) error {
		job(r.scratch[thread], r.live[part])
		return nil
	})
}

// layOut finds the slices that are no reflection of another, and the steps between them.
func (r *retrograde) layOut() {
	g := r.grid
	count := int(r.phase.rows / r.sliceRows)
	r.slices, r.live = append(r.slices, make([]slice, max(0, count-len(r.slices)))...), r.live[:0]
	for number := range count {
		s := &r.slices[number]
		s.first = rowIndex(number) * r.sliceRows
		s.occupied = g.placeNormal(r.outer, r.phase.first+s.first, &s.at)
		if s.occupied == 0 {
			continue
		}
		r.live = append(r.live, s)
		s.sides[0].steps, s.sides[1].steps = s.sides[0].steps[:0], s.sides[1].steps[:0]
		for i := g.pawns; i < r.outer; i++ {
			side := &s.sides[g.pieces[i].Color]
			for to := range (board.Attacks(g.pieces[i].Role, s.at[i], s.occupied) &^ s.occupied).Squares() {
				after := s.at
				after[i] = to
				y := g.normaliseFirst(r.outer, &after)
				side.steps = append(side.steps, step{r.sliceOf(g.rowUnder(0, &after)), path(s.at[i], to), y})
			}
		}
	}
}

func (r *retrograde) sliceOf(index rowIndex) *slice {
	return &r.slices[(index-r.phase.first)/r.sliceRows]
}

// valueExits looks up the exits of the stored rows.
func (r *retrograde) valueExits(space *scratch, s *slice) {
	g, first := r.grid, r.phase.first+s.first
	s.stored = s.stored[:0]
	for index := range g.storedRows(first, first+r.sliceRows) {
		s.stored = append(s.stored, uint16(index-first))
	}
	for turn := range board.Color(2) {
		side, exits := &s.sides[turn], space.seeds[:0]
		side.exitEnds = cleared(side.exitEnds, r.sliceRows+1)
		for _, number := range s.stored {
			var at placement
			var best row
			valued, start := g.exits(turn, &at, g.place(first+rowIndex(number), &at), &best)
			r.sides[turn].start[s.first+rowIndex(number)] = start
			side.exitEnds[number] = int32(len(exits))
			exits = space.group(exits, number, valued, &best)
			side.exitEnds[number+1] = int32(len(exits))
		}
		side.exits, space.seeds = append(side.exits[:0], exits...), exits
	}
}

// group appends a finding for each value among the squares of a row, apart from the draw.
func (space *scratch) group(into []finding, number uint16, squares board.Bitboard, values *row) []finding {
	seen := space.seen[:0]
	for ; squares != 0; squares = squares.Rest() {
		v := values[squares.First()&63]
		if space.gathered[v] == 0 {
			seen = append(seen, v)
		}
		space.gathered[v] |= squares & -squares
	}
	for _, v := range seen {
		if v != drawn {
			into = append(into, finding{space.gathered[v], number, v})
		}
		space.gathered[v] = 0
	}
	space.seen = seen
	return into
}

// sortSeeds gives each row that is not stored the exits of the one that is, and puts all in the order of their length.
func (r *retrograde) sortSeeds(space *scratch, s *slice) {
	g := r.grid
	for turn := range board.Color(2) {
		side, starts := &s.sides[turn], r.sides[turn].start
		seeds := append(space.seeds[:0], side.exits...)
		for number, stored := uint16(0), s.stored; rowIndex(number) < r.sliceRows; number++ {
			if len(stored) > 0 && stored[0] == number {
				stored = stored[1:]
				continue
			}
			var at placement
			if g.place(r.phase.first+s.first+rowIndex(number), &at) == 0 {
				continue
			}
			back := g.normalise(&at).inverse()
			index := g.rowUnder(0, &at)
			source, start := &r.sliceOf(index).sides[turn], starts[index-r.phase.first]
			starts[s.first+rowIndex(number)] = rowState{back.apply(start.open), back.apply(start.moving), back.apply(start.held)}
			ends := source.exitEnds[index&(r.sliceRows-1):]
			for _, exit := range source.exits[ends[0]:ends[1]] {
				seeds = append(seeds, finding{back.apply(exit.squares), number, exit.exit})
			}
		}
		space.seeds = seeds
		side.sort(space, seeds)
	}
}

// sort is a counting sort, which keeps the seeds of a level in the order of their rows.
func (side *sliceSide) sort(space *scratch, seeds []finding) {
	var longest board.Plies
	for _, seed := range seeds {
		longest = max(longest, seed.exit.plies())
	}
	firstWin := int(longest) + 1
	key := func(v value) int { return int(v.plies()) + int(v.score()/drawScore)*firstWin }
	places := cleared(space.places, rowIndex(2*firstWin+1))
	for _, seed := range seeds {
		places[key(seed.exit)+1]++
	}
	for i := range places[1:] {
		places[i+1] += places[i]
	}
	side.sorted = slices.Grow(side.sorted[:0], len(seeds))[:len(seeds)]
	side.seeds = [2][]finding{lost: side.sorted[:places[firstWin]], won: side.sorted[places[firstWin]:]}
	for _, seed := range seeds {
		place := &places[key(seed.exit)]
		side.sorted[*place] = seed
		*place++
	}
	space.places = places
}
