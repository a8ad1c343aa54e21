package tablebase

import (
	"context"

	"lastpiece/board"
	"lastpiece/enginepool"
)

// shelfLimit is the memory that the rows of other tables may take between two phases. Only tables of five pieces reach it.
const shelfLimit enginepool.Bytes = 256 << 20

// A worker builds or checks one table at a time.
type worker struct {
	shelf      *shelf
	retrograde retrograde
}

// solve fills a grid from the tables that it depends on.
func (w *worker) solve(ctx context.Context, g *grid) error {
	if g.allPawns() {
		return w.solvePawns(ctx, g)
	}
	for p := range g.phases() {
		if err := w.solvePhase(ctx, g, p); err != nil {
			return err
		}
		w.makeRoom(g)
	}
	return nil
}

func (w *worker) makeRoom(g *grid) {
	if g.material.Pieces() > StandardPieces {
		w.shelf.release(StandardPieces, g, shelfLimit)
	}
}

var drawnRow = func() (values row) {
	for s := range values {
		values[s] = drawn
	}
	return values
}()

func (w *worker) solvePhase(ctx context.Context, g *grid, p phase) error {
	var at placement
	for index := p.first; index < p.first+p.rows; index++ {
		if g.place(index, &at) != 0 {
			*g.newRow(board.White, index), *g.newRow(board.Black, index) = drawnRow, drawnRow
		}
	}
	var longest board.Plies
	err := w.retrograde.solve(ctx, g.exits, p, 0, drawScore-2, func(level board.Plies, findings []finding) {
		longest = level
		for _, found := range findings {
			v, values := lossIn(level), g.byTurn[found.turn][p.first+found.offset]
			if found.won {
				v = winIn(level)
			}
			for squares := found.squares; squares != 0; squares = squares.Rest() {
				values[squares.First()&63] = v
			}
		}
	})
	if err != nil || longest <= board.ClockLimit {
		return err
	}
	return w.eachHeldByRule(ctx, g, p, func(turn board.Color, index rowIndex, held board.Bitboard) {
		values := g.row(turn, index)
		for s := range held.Squares() {
			values[s] = values[s].cursed()
		}
	})
}

// eachHeldByRule visits every row of a phase with the positions that neither side wins under the 50-move rule.
func (w *worker) eachHeldByRule(ctx context.Context, g *grid, p phase, visit func(board.Color, rowIndex, board.Bitboard)) error {
	err := w.retrograde.solve(ctx, &exits{grid: g, byRule: true}, p, endlessSlack, board.ClockLimit, func(board.Plies, []finding) {})
	if err != nil {
		return err
	}
	var at placement
	for offset := range p.rows {
		if g.place(p.first+offset, &at) == 0 {
			continue
		}
		for turn := range board.Color(2) {
			visit(turn, p.first+offset, w.retrograde.sides[turn].rows[offset].open)
		}
	}
	return nil
}

// solvePawns needs no retrograde analysis: with pawns alone, no position can come back.
func (w *worker) solvePawns(ctx context.Context, g *grid) error {
	var at placement
	for index := range g.rows() {
		if g.place(index, &at) != 0 {
			g.newRow(board.White, index)
			g.newRow(board.Black, index)
		}
	}
	solved := 0
	for index, at := range g.storedRows() {
		for turn := range board.Color(2) {
			for s := range g.survey(turn, at).quiet.Squares() {
				position := g.position(turn, at, s)
				g.row(turn, index)[s] = g.solvePawnPosition(&position)
			}
		}
		solved++
		if solved%1024 == 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
			w.makeRoom(g)
		}
	}
	return w.shelf.err
}

// solvePawnPosition values a position with as many pieces as the grid, and remembers those that are the grid's own.
func (g *grid) solvePawnPosition(position *board.Position) value {
	if position.Occupied() != position.Role(board.Pawn) {
		return g.shelf.value(position)
	}
	if _, captures := position.CountAntichessMoves(); captures {
		return g.shelf.bestMove(position)
	}
	at, turn := g.read(position, false)
	index, y := g.locate(&at)
	known := &g.row(turn, index)[y.square(at[g.runner])]
	if *known == noValue {
		var buffer [32]board.Move
		for _, move := range position.AppendMoves(buffer[:0]) {
			next := position.After(move)
			*known = known.or(g.solvePawnPosition(&next).before())
		}
	}
	if *known == noValue {
		*known = winIn(0)
	}
	return *known
}
