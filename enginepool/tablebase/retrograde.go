package tablebase

import (
	"cmp"
	"context"
	"math"

	"lastpiece/board"
)

// A retrograde solves one phase backwards from its exits, a ply at a time, on whole rows.
// It keeps its memory from one phase to the next.
//
// The level of a position is the plies that the winner needs, with the slack taken off what follows an exit. No slack
// gives the depth to win. Endless slack gives the plies to the next capture, pawn move or last move. In between, a level
// of at most r says that the phase can be ended in r plies and the game in r + slack.
type retrograde struct {
	exits *exits
	phase phase
	slack board.Plies

	sides [2]front
	// seeds lists, for each level, the positions whose best exit has that level.
	seeds    [][]finding
	findings []finding
	// gathered and levelsSeen are scratch space for sorting a row's exits by level.
	gathered   [1 << 14]board.Bitboard
	levelsSeen []value
}

const endlessSlack board.Plies = math.MaxInt16

// A front is the state of the positions with one side to move. Its slices have an entry for each row of the phase.
type front struct {
	rows []rowState
	won  []board.Bitboard
	// mayLose and mayWin are the positions with a move to one that has just been won or lost.
	mayLose, mayWin candidates
}

type rowState struct {
	// open is undecided. moving may move a piece. held has an exit that is better than a loss at the current level.
	open, moving, held board.Bitboard
}

type candidates struct {
	rows []board.Bitboard
	any  bool
}

// A finding is positions of a row that are all won, or all lost, at one level.
type finding struct {
	squares board.Bitboard
	// offset is the row's place in the phase.
	offset rowIndex
	turn   board.Color
	won    bool
}

// solve reports each level's findings, up to a last level. What stays open is drawn, or takes longer.
func (r *retrograde) solve(ctx context.Context, e *exits, p phase, slack, last board.Plies, report func(board.Plies, []finding)) error {
	r.exits, r.phase, r.slack = e, p, slack
	if err := r.prepare(ctx); err != nil {
		return err
	}
	r.findings = r.findings[:0]
	for level := board.Plies(0); level <= last && (int(level) < len(r.seeds) || len(r.findings) > 0); level++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, found := range r.findings {
			r.retract(found)
		}
		r.settle(level)
		if len(r.findings) > 0 {
			report(level, r.findings)
		}
	}
	return nil
}

func cleared[T any](old []T, length rowIndex) []T { return append(old[:0], make([]T, length)...) }

// prepare values the exits, which is all that the analysis reads of other tables.
func (r *retrograde) prepare(ctx context.Context) error {
	r.seeds = r.seeds[:0]
	for turn := range r.sides {
		f, rows := &r.sides[turn], r.phase.rows
		f.rows, f.won = cleared(f.rows, rows), cleared(f.won, rows)
		f.mayLose, f.mayWin = candidates{rows: cleared(f.mayLose.rows, rows)}, candidates{rows: cleared(f.mayWin.rows, rows)}
	}
	g := r.exits.grid
	var at placement
	for offset := range r.phase.rows {
		occupied := g.place(r.phase.first+offset, &at)
		if occupied == 0 {
			continue
		}
		for turn := range board.Color(2) {
			var best row
			quiet := r.exits.captures(turn, &at, occupied, &best)
			exiting := ^(occupied | quiet) | r.exits.pushes(turn, &at, occupied, quiet, &best)
			stalemated := quiet &^ exiting &^ g.mobile(turn, &at, occupied)
			dead := g.dead(turn, &at, quiet)
			r.sides[turn].rows[offset] = rowState{open: ^occupied, moving: quiet &^ dead, held: exiting | dead}
			if stalemated != 0 {
				r.seed(0, finding{stalemated, offset, turn, true})
			}
			r.seedExits(turn, offset, exiting, &best)
		}
		if err := cmp.Or(g.shelf.err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (r *retrograde) seedExits(turn board.Color, offset rowIndex, exiting board.Bitboard, best *row) {
	seen := r.levelsSeen[:0]
	for ; exiting != 0; exiting = exiting.Rest() {
		v := best[exiting.First()&63]
		if r.gathered[v.score()] == 0 {
			seen = append(seen, v)
		}
		r.gathered[v.score()] |= exiting &^ exiting.Rest()
	}
	for _, v := range seen {
		if v != drawn {
			r.seed(max(1, v.plies()-r.slack), finding{r.gathered[v.score()], offset, turn, v.wins()})
		}
		r.gathered[v.score()] = 0
	}
	r.levelsSeen = seen
}

func (r *retrograde) seed(level board.Plies, found finding) {
	for next := len(r.seeds); next <= int(level); next++ {
		if next == cap(r.seeds) {
			r.seeds = append(r.seeds, nil)
		}
		r.seeds = r.seeds[:next+1]
		r.seeds[next] = r.seeds[next][:0]
	}
	r.seeds[level] = append(r.seeds[level], found)
}

// settle finds the positions of a level. Losses come first, since they may rest only on wins of lower levels.
func (r *retrograde) settle(level board.Plies) {
	var seeds []finding
	if int(level) < len(r.seeds) {
		seeds = r.seeds[level]
	}
	for _, seed := range seeds {
		f := &r.sides[seed.turn]
		c := &f.mayLose
		if seed.won {
			// An exit wins whether or not a piece may move.
			c = &f.mayWin
			f.rows[seed.offset].moving |= seed.squares
		} else {
			f.rows[seed.offset].held &^= seed.squares
		}
		c.rows[seed.offset] |= seed.squares
		c.any = true
	}
	r.findings = r.findings[:0]
	for turn := range board.Color(2) {
		r.settleLosses(turn)
	}
	for turn := range board.Color(2) {
		r.settleWins(turn)
	}
}

func (r *retrograde) settleLosses(turn board.Color) {
	f := &r.sides[turn]
	if !f.mayLose.any {
		return
	}
	for offset, lost := range f.mayLose.rows {
		if lost == 0 {
			continue
		}
		state := &f.rows[offset]
		lost &= state.open &^ state.held
		if moving := lost & state.moving; moving != 0 {
			lost = lost&^moving | r.cornered(turn, rowIndex(offset), moving)
		}
		if lost != 0 {
			state.open &^= lost
			r.findings = append(r.findings, finding{lost, rowIndex(offset), turn, false})
		}
	}
	clear(f.mayLose.rows)
	f.mayLose.any = false
}

func (r *retrograde) settleWins(turn board.Color) {
	f := &r.sides[turn]
	if !f.mayWin.any {
		return
	}
	for offset, won := range f.mayWin.rows {
		if won == 0 {
			continue
		}
		state := &f.rows[offset]
		won &= state.open & state.moving
		if won != 0 {
			state.open &^= won
			f.won[offset] |= won
			r.findings = append(r.findings, finding{won, rowIndex(offset), turn, true})
		}
	}
	clear(f.mayWin.rows)
	f.mayWin.any = false
}

// retract takes a piece's move back from newly decided positions, and marks where it came from.
func (r *retrograde) retract(found finding) {
	g, mover := r.exits.grid, found.turn.Other()
	c := &r.sides[mover].mayWin
	if found.won {
		c = &r.sides[mover].mayLose
	}
	c.any = true
	marks := c.rows
	var at placement
	occupied := g.place(r.phase.first+found.offset, &at)
	if runner := g.pieces[g.runner]; runner.Color == mover {
		marks[found.offset] |= reach(runner.Role, found.squares, ^occupied)
	}
	for i := g.pawns; i < g.runner; i++ {
		if g.pieces[i].Color != mover {
			continue
		}
		origins := board.Attacks(g.pieces[i].Role, at[i], occupied) &^ occupied
		if i == 0 {
			g.retractLeader(at, origins, found.squares, marks)
			continue
		}
		shift, ways := g.shift(i), &paths[at[i]&63]
		others := found.offset - rowIndex(at[i])<<shift
		for ; origins != 0; origins = origins.Rest() {
			from := origins.First() & 63
			marks[others+rowIndex(from)<<shift] |= found.squares &^ ways[from]
		}
	}
}

// retractLeader serves tables without pawns, where a move can take the leader out of its triangle.
func (l *layout) retractLeader(at placement, origins, squares board.Bitboard, marks []board.Bitboard) {
	for to := at[0]; origins != 0; origins = origins.Rest() {
		at[0] = origins.First()
		index, y := l.locate(&at)
		unblocked := squares &^ path(to, at[0])
		marks[index] |= y.apply(unblocked)
		// With the leader on the diagonal, a position and its reflection both have a row.
		if onDiagonal(y.square(at[0])) {
			y ^= transpose
			marks[l.rowUnder(y, &at)] |= y.apply(unblocked)
		}
	}
}

// cornered keeps those of a row's positions in which every move of a piece leads to a position that is already won.
func (r *retrograde) cornered(turn board.Color, offset rowIndex, squares board.Bitboard) board.Bitboard {
	g, won := r.exits.grid, r.sides[turn.Other()].won
	var at placement
	occupied := g.place(r.phase.first+offset, &at)
	if runner := g.pieces[g.runner]; runner.Color == turn {
		squares &^= reach(runner.Role, ^(occupied | won[offset]), ^occupied)
	}
	for i := g.runner - 1; i >= g.pawns && squares != 0; i-- {
		if g.pieces[i].Color != turn {
			continue
		}
		shift, ways := g.shift(i), &paths[at[i]&63]
		others := offset - rowIndex(at[i])<<shift
		targets := board.Attacks(g.pieces[i].Role, at[i], occupied) &^ occupied
		for ; targets != 0 && squares != 0; targets = targets.Rest() {
			to := targets.First() & 63
			if i > 0 {
				squares &= won[others+rowIndex(to)<<shift] | ways[to]
				continue
			}
			at[0] = to
			index, y := g.locate(&at)
			squares &= y.inverse().apply(won[index]) | ways[to]
		}
	}
	return squares
}
