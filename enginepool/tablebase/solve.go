package tablebase

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/enginepool"
)

// A worker builds or checks one table at a time.
type worker struct {
	shelf   *shelf
	threads threadGroup
	// advance, which may be nil, hears what part of the table is done.
	advance func(fraction float64)
	// solvers has one for each thread that solves phases of its own.
	solvers []phaseSolver
}

func (w *worker) report(fraction float64) {
	if w.advance != nil {
		w.advance(fraction)
	}
}

// eachPhase does a job for phases that do not depend on each other. The threads share a large phase, and take small
// ones whole.
func (w *worker) eachPhase(ctx context.Context, phases []phase, job func(*phaseSolver, phase) error) error {
	if w.solvers == nil {
		w.solvers = make([]phaseSolver, w.threads.size())
	}
	across, within := w.threads, threadGroup{}
	if len(phases) > 0 && phases[0].rows > mostRowsInSlice {
		across, within = within, across
	}
	return across.each(ctx, len(phases), func(thread, part int) error {
		w.solvers[thread].threads, w.solvers[thread].limit = within, board.ClockLimit
		return job(&w.solvers[thread], phases[part])
	})
}

// solvingShare is the part of a table's time that passes before it is encoded.
const solvingShare = 0.8

// solve fills the shelf's own grid from the tables that it depends on.
func (w *worker) solve(ctx context.Context, g *grid) error {
	waves, phases := g.waves(), 0
	for _, wave := range waves {
		phases += len(wave)
	}
	var done atomic.Int64
	for _, wave := range waves {
		err := w.eachPhase(ctx, wave, func(solver *phaseSolver, p phase) error {
			defer done.Add(1)
			if g.allPawns() {
				return g.solvePawns(p.first)
			}
			return solver.solveInto(ctx, g, p, func(fraction float64) {
				if p.rows > mostRowsInSlice {
					w.report(solvingShare * (float64(done.Load()) + fraction) / float64(phases))
				}
			})
		})
		if err != nil {
			return err
		}
		w.report(solvingShare * float64(done.Load()) / float64(phases))
	}
	return nil
}

// solvePawns needs no retrograde analysis: with pawns alone, no position can come back.
func (g *grid) solvePawns(index rowIndex) error {
	var at placement
	g.place(index, &at)
	g.shelf.keep(2 * rowBytes)
	rows, vacancies := new([2]row), g.vacancies(g.occupied(&at))
	g.put(board.White, index, &rows[board.White])
	g.put(board.Black, index, &rows[board.Black])
	for s := range board.NoSquare {
		// The runner's moves stay within the row, so it starts where it has the least left to go.
		if g.pieces[g.runner].Color == board.White {
			s ^= otherEnd
		}
		for turn := range board.Color(2) {
			if vacancies.Has(s) {
				at[g.runner] = s
				rows[turn][s] = g.bestPawnMove(turn, &at)
			}
		}
	}
	return g.shelf.err()
}

// bestPawnMove is shelf.bestMove, but it keeps the runner apart from its twins, whose rows may not be solved yet.
func (g *grid) bestPawnMove(turn board.Color, at *placement) value {
	var buffer [32]board.Move
	position, best := g.position(turn, at, at[g.runner]), noValue
	for _, move := range position.AppendMoves(buffer[:0]) {
		next := position.After(move)
		if position.IsCapture(move) || move.Promotion() != board.NoRole || next.EnPassant() != board.NoSquare {
			best = best.or(g.shelf.value(&next).before())
			continue
		}
		after := *at
		after[slices.Index(at[:], move.From())] = move.To()
		best = best.or(g.value(turn.Other(), &after).before())
	}
	return cmp.Or(best, winIn(0))
}

// A phaseSolver finds the values of a phase with a few passes of retrograde analysis.
type phaseSolver struct {
	retrograde
	// limit is the plies that a phase may last.
	limit board.Plies
	// values has an entry for each row of the phase, which is nil unless the row is stored.
	values [2][]*row
	// unsure is the stored positions with a long win whose length under the 50-move rule is only known from below.
	unsure [2][]board.Bitboard
	// winsLate marks the sides with a long win.
	winsLate [2]atomic.Bool
}

func (ps *phaseSolver) solveInto(ctx context.Context, g *grid, p phase, advance func(fraction float64)) error {
	if err := ps.solvePhase(ctx, g, p, advance); err != nil {
		return err
	}
	return ps.eachSlice(ctx, func(_ *scratch, s *slice) {
		g.shelf.keep(2 * rowBytes * enginepool.Bytes(len(s.stored)))
		for turn := range board.Color(2) {
			for _, number := range s.stored {
				offset := s.first + rowIndex(number)
				g.put(turn, p.first+offset, ps.values[turn][offset])
			}
		}
	})
}

func (ps *phaseSolver) solvePhase(ctx context.Context, g *grid, p phase, advance func(fraction float64)) error {
	if err := ps.prepare(ctx, g, p); err != nil {
		return err
	}
	advance(0.3)
	if g.material.IsLarge() && g.pawns == 0 {
		// The rows can then take the place of the unsorted exits.
		runtime.GC()
	}
	for turn := range ps.values {
		ps.values[turn], ps.unsure[turn] = cleared(ps.values[turn], p.rows), cleared(ps.unsure[turn], p.rows)
		ps.winsLate[turn].Store(false)
	}
	if err := ps.eachSlice(ctx, ps.addDrawnRows); err != nil {
		return err
	}
	longest, err := ps.solve(ctx, pass{last: everyLevel, report: ps.record})
	if err != nil || longest <= ps.limit {
		return err
	}
	advance(0.6)
	if err := ps.findCurses(ctx); err != nil {
		return err
	}
	advance(0.75)
	return ps.findDelays(ctx)
}

var drawnRow = func() (values row) {
	for s := range values {
		values[s] = drawn
	}
	return values
}()

func (ps *phaseSolver) addDrawnRows(_ *scratch, s *slice) {
	g := ps.grid
	for turn := range board.Color(2) {
		rows := make([]row, len(s.stored))
		for i, number := range s.stored {
			offset := s.first + rowIndex(number)
			rows[i], ps.values[turn][offset] = drawnRow, &rows[i]
			if g.material.variant == board.Atomic {
				var at placement
				g.markIllegal(turn, &at, g.place(ps.phase.first+offset, &at), &rows[i])
			}
		}
	}
}

func (ps *phaseSolver) record(found batch) {
	v, rows, unsure := decidedIn(found.won, found.level), ps.values[found.turn][found.slice.first:], ps.unsure[found.turn][found.slice.first:]
	if found.level > ps.limit {
		ps.winsLate[found.winner()].Store(true)
	}
	for _, f := range found.findings {
		values := rows[f.row]
		if values == nil {
			continue
		}
		for squares := f.squares; squares != 0; squares = squares.Rest() {
			values[squares.First()&63] = v
		}
		if found.level > ps.limit {
			unsure[f.row] |= f.squares
		}
	}
}
