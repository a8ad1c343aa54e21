package tablebase

import (
	"context"
	"math"

	"lastpiece/board"
)

// A retrograde solves one phase backwards from its exits, a ply at a time, on whole rows. After prepare it can make
// any number of passes. It keeps its memory from one phase to the next.
//
// The level of a position is the plies that the winner needs, with the slack taken off what follows an exit. No slack
// gives the depth to win. Endless slack gives the plies to the next capture, pawn move or last move. In between, a level
// of at most r says that the phase can be ended in r plies and the game in r + slack.
type retrograde struct {
	threads threadGroup
	scratch []*scratch

	grid  *grid
	phase phase
	slicing
	slices []slice
	// live is the slices that are solved. The others are their reflections, or have no legal row.
	live        []*slice
	sides       [2]front
	longestExit board.Plies
	cursedExits bool

	pass  pass
	level board.Plies
}

// A pass is one analysis of a phase.
type pass struct {
	// byRule counts an exit to a cursed position as a plain draw.
	byRule bool
	slack  board.Plies
	// ignored marks the sides whose wins are of no interest.
	ignored [2]bool
	// last is the highest level of interest. What stays open is drawn, or takes longer.
	last board.Plies
	// report, which may be nil, hears of the findings in each slice. It is called from several threads, for different slices.
	report func(batch)
}

const (
	endlessSlack board.Plies = math.MaxInt16
	everyLevel   board.Plies = drawScore - 2
)

// A batch is positions of one slice that are all won, or all lost, at one level.
type batch struct {
	slice    *slice
	turn     board.Color
	won      bool
	level    board.Plies
	findings []finding
}

func (b batch) winner() board.Color {
	if b.won {
		return b.turn
	}
	return b.turn.Other()
}

// These index what is kept apart for losses and wins.
const (
	lost = iota
	won
)

// A front is the state of the positions with one side to move. Its slices have an entry for each row of the phase.
type front struct {
	start, rows []rowState
	// won includes the illegal positions, since no move may lead there.
	won []board.Bitboard
}

type rowState struct {
	// open is undecided. moving may move a piece. held has an exit that is better than a loss at the current level.
	open, moving, held board.Bitboard
}

// solve makes a pass, and returns the highest level at which it found anything.
func (r *retrograde) solve(ctx context.Context, p pass) (highest board.Plies, err error) {
	r.pass = p
	if err := r.eachSlice(ctx, r.restart); err != nil {
		return 0, err
	}
	// Losses come first, since they may rest only on wins of lower levels.
	stages := [...]func(*scratch, *slice){r.settleLosses, r.settleWins}
	for r.level = 0; r.level <= p.last && r.level <= max(highest+1, r.longestExit-p.slack); r.level++ {
		for _, stage := range stages {
			if err := r.eachSlice(ctx, stage); err != nil {
				return 0, err
			}
		}
		for _, s := range r.live {
			white, black := &s.sides[0].found[r.level&1], &s.sides[1].found[r.level&1]
			if len(white[lost])+len(white[won])+len(black[lost])+len(black[won]) > 0 {
				highest = r.level
				break
			}
		}
	}
	return highest, nil
}

func (r *retrograde) restart(_ *scratch, s *slice) {
	for turn := range r.sides {
		f, side := &r.sides[turn], &s.sides[turn]
		for i := s.first; i < s.first+r.sliceRows; i++ {
			f.rows[i], f.won[i] = f.start[i], ^f.start[i].open
		}
		side.waiting = side.seeds
		for parity, lists := range side.found {
			side.found[parity] = [2][]finding{lists[0][:0], lists[1][:0]}
		}
	}
}

// due takes the seeds of the current level from those that wait.
func (r *retrograde) due(waiting *[]finding) []finding {
	// A game that is over has level 0 at any slack.
	longest, count := 0, 0
	if r.level > 0 {
		longest = int(r.level) + int(r.pass.slack)
	}
	for count < len(*waiting) && int((*waiting)[count].exit.plies()) <= longest {
		count++
	}
	seeds := (*waiting)[:count]
	*waiting = (*waiting)[count:]
	return seeds
}

// candidates gathers the positions of a slice that the level may decide, a finding for each row, and lets its seeds act.
func (r *retrograde) candidates(space *scratch, s *slice, turn board.Color, outcome int) []finding {
	rows, seeds := r.sides[turn].rows[s.first:][:r.sliceRows], r.due(&s.sides[turn].waiting[outcome])
	for _, seed := range seeds {
		if r.pass.byRule && seed.exit.heldByRule() {
			continue
		}
		space.marks[seed.row] |= seed.squares
		if outcome == won {
			// An exit wins whether or not a piece may move.
			rows[seed.row].moving |= seed.squares
		} else {
			rows[seed.row].held &^= seed.squares
		}
	}
	if !r.retract(s, turn, won+lost-outcome, &space.marks) && len(seeds) == 0 {
		return nil
	}
	// Which rows are marked cannot be predicted, so this counts instead of branching.
	count := 0
	for first := 0; first < len(rows); first += 8 {
		m := (*[8]board.Bitboard)(space.marks[first:])
		if m[0]|m[1]|m[2]|m[3]|m[4]|m[5]|m[6]|m[7] == 0 {
			continue
		}
		for i, squares := range m {
			space.marked[count%mostRowsInSlice] = finding{squares: squares, row: uint16(first + i)}
			count += nonEmpty(squares)
		}
		*m = [8]board.Bitboard{}
	}
	kept := 0
	for _, found := range space.marked[:count] {
		state := &rows[found.row]
		allowed := state.moving
		if outcome == lost {
			allowed = ^state.held
		}
		found.squares &= state.open & allowed
		space.marked[kept%mostRowsInSlice] = found
		kept += nonEmpty(found.squares)
	}
	return space.marked[:kept]
}

func nonEmpty(squares board.Bitboard) int { return int((squares | -squares) >> 63) }

func (r *retrograde) settleLosses(space *scratch, s *slice) {
	for turn := range board.Color(2) {
		if r.pass.ignored[turn.Other()] {
			continue
		}
		rows, candidates, count := r.sides[turn].rows[s.first:], r.candidates(space, s, turn, lost), 0
		for _, found := range candidates {
			state := &rows[found.row]
			if moving := found.squares & state.moving; moving != 0 {
				found.squares = found.squares&^moving | r.cornered(s, turn, found.row, moving)
			}
			state.open &^= found.squares
			candidates[count] = found
			count += nonEmpty(found.squares)
		}
		r.keep(batch{s, turn, false, r.level, candidates[:count]}, lost)
	}
}

func (r *retrograde) settleWins(space *scratch, s *slice) {
	for turn := range board.Color(2) {
		if r.pass.ignored[turn] {
			continue
		}
		rows, wins, findings := r.sides[turn].rows[s.first:], r.sides[turn].won[s.first:], r.candidates(space, s, turn, won)
		for _, found := range findings {
			rows[found.row].open &^= found.squares
			wins[found.row] |= found.squares
		}
		r.keep(batch{s, turn, true, r.level, findings}, won)
	}
}

func (r *retrograde) keep(found batch, outcome int) {
	list := &found.slice.sides[found.turn].found[r.level&1][outcome]
	*list = append((*list)[:0], found.findings...)
	if len(found.findings) > 0 && r.pass.report != nil {
		r.pass.report(found)
	}
}

// inner is the squares that the inner pieces of a row occupy.
func (c slicing) inner(number uint16) (squares board.Bitboard) {
	if c.sliceRows > 1 {
		squares = 1 << (number & 63)
	}
	if c.sliceRows > 64 {
		squares |= 1 << (number >> 6 & 63)
	}
	return squares
}

// image is the row to which a symmetry takes the inner pieces.
func (c slicing) image(y symmetry, number uint16) uint16 {
	to := &images[y&7]
	return (uint16(to[number>>6&63])<<6 | uint16(to[number&63])) & uint16(c.sliceRows-1)
}

// retract marks the positions of a slice from which a piece can move to one that the last level lost, or won, for the
// other side. It reports whether it may have marked any.
func (r *retrograde) retract(s *slice, turn board.Color, outcome int, marks *[mostRowsInSlice]board.Bitboard) (marked bool) {
	const anyRow = mostRowsInSlice - 1
	g, c, other, last := r.grid, r.slicing, turn.Other()&1, ^r.level&1
	for _, step := range s.sides[turn].steps {
		findings, back := step.to.sides[other].found[last][outcome], step.symmetry.inverse()
		marked = marked || len(findings) > 0
		for _, found := range findings {
			if back != 0 {
				found.row, found.squares = c.image(back, found.row), back.apply(found.squares)
			}
			if c.inner(found.row)&step.path == 0 {
				marks[found.row&anyRow] |= found.squares &^ step.path
			}
		}
	}
	findings := s.sides[other].found[last][outcome]
	if runner := g.pieces[g.runner]; runner.Color == turn {
		for _, found := range findings {
			marks[found.row&anyRow] |= reach(runner.Role, found.squares, ^(s.occupied | c.inner(found.row)))
		}
	}
	for i := c.outer; i < g.runner; i++ {
		if g.pieces[i].Color != turn {
			continue
		}
		role, shift := g.pieces[i].Role, g.shift(i)&15
		for _, found := range findings {
			to, others, occupied := board.Square(found.row>>shift&63), found.row&^(63<<shift), s.occupied|c.inner(found.row)
			ways := &paths[to]
			for origins := board.Attacks(role, to, occupied) &^ occupied; origins != 0; origins = origins.Rest() {
				from := origins.First() & 63
				marks[(others|uint16(from)<<shift)&anyRow] |= found.squares &^ ways[from]
			}
		}
	}
	return marked || len(findings) > 0
}

// cornered keeps those of a row's positions in which every move of a piece leads to a position that is already won.
func (r *retrograde) cornered(s *slice, turn board.Color, number uint16, squares board.Bitboard) board.Bitboard {
	g, c, wins := r.grid, r.slicing, r.sides[turn.Other()&1].won
	near, occupied := wins[s.first:], s.occupied|c.inner(number)
	if runner := g.pieces[g.runner]; runner.Color == turn {
		squares &^= reach(runner.Role, ^near[number], ^occupied)
	}
	for i := g.runner - 1; i >= c.outer && squares != 0; i-- {
		if g.pieces[i].Color != turn {
			continue
		}
		shift := g.shift(i) & 15
		from, others := board.Square(number>>shift&63), number&^(63<<shift)
		ways := &paths[from]
		for targets := board.Attacks(g.pieces[i].Role, from, occupied) &^ occupied; targets != 0 && squares != 0; targets = targets.Rest() {
			to := targets.First() & 63
			squares &= near[others|uint16(to)<<shift] | ways[to]
		}
	}
	for _, step := range s.sides[turn].steps {
		switch {
		case squares == 0:
			return 0
		case step.path&occupied != 0:
		case step.symmetry == 0:
			squares &= wins[step.to.first+rowIndex(number)] | step.path
		default:
			squares &= step.symmetry.inverse().apply(wins[step.to.first+rowIndex(c.image(step.symmetry, number))]) | step.path
		}
	}
	return squares
}
