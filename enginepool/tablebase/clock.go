package tablebase

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/semaphore"

	"lastpiece/board"
	"lastpiece/enginepool"
)

// A clockSolver answers for positions whose fastest win may break the 50-move rule at their clock.
// Files hold nothing for them: their phase is solved again, with slack, when it is asked for.
type clockSolver struct {
	// lock is a semaphore, so that a probe can stop waiting for another.
	lock   *semaphore.Weighted
	worker *worker
	// charts has the most recently used last.
	charts []*chart
	// lacking is the table that kept a phase from being solved. A search asks for the same phase again and again.
	lacking map[tablePhase]*TableError
}

type tablePhase struct {
	material Material
	phase    phase
}

// A chart holds the levels of a phase for one slack.
type chart struct {
	tablePhase
	slack board.Plies
	// spare is, for each position, how many plies its level leaves below the clock's limit, plus one; or 0 for none.
	spare [2][][64]uint8
}

const (
	chartsLimit enginepool.Bytes = 192 << 20
	// fewestCharts are kept whatever their size, since one probe can need that many.
	fewestCharts = 2
)

func (c *chart) bytes() enginepool.Bytes { return enginepool.Bytes(c.phase.rows) * 2 * 64 }

// underClock is the worth at its own clock of a position that is won or lost at clock 0.
func underClock(ctx context.Context, s *Set, position *board.Position, v value) (value, error) {
	if position.Clock() >= board.ClockLimit {
		return v.cursed(), nil
	}
	if _, captures := position.CountAntichessMoves(); captures || position.Occupied() == position.Role(board.Pawn) {
		return v, nil
	}
	// Acquire alone would refuse an ended context what is known already.
	if !s.clocks.lock.TryAcquire(1) {
		if err := s.clocks.lock.Acquire(ctx, 1); err != nil {
			return noValue, err
		}
	}
	defer s.clocks.lock.Release(1)
	if s.clocks.worker == nil {
		s.clocks.worker, s.clocks.lacking = &worker{shelf: newShelf(s)}, map[tablePhase]*TableError{}
	}
	return s.clocks.fastest(ctx, position, v)
}

func (c *clockSolver) fastest(ctx context.Context, position *board.Position, v value) (value, error) {
	left := board.ClockLimit - position.Clock()
	for plies := v.plies(); ; plies += 2 {
		inTime, err := c.endsInTime(ctx, position, plies-left)
		switch {
		case err != nil:
			return noValue, err
		case inTime && v.wins():
			return winIn(plies), nil
		case inTime:
			return lossIn(plies), nil
		case plies == v.plies():
			if ever, err := c.endsInTime(ctx, position, endlessSlack); !ever {
				return v.cursed(), err
			}
		}
	}
}

// endsInTime reports whether the winner can end the phase before the clock runs out, and the game at most slack plies later.
func (c *clockSolver) endsInTime(ctx context.Context, position *board.Position, slack board.Plies) (bool, error) {
	material, swapped := materialOf(armyOf(position, board.White), armyOf(position, board.Black))
	g := c.worker.shelf.grid(material)
	at, turn := g.read(position, swapped)
	index, y := g.locate(&at)
	levels, err := c.chart(ctx, g, g.phaseOf(index), slack)
	if err != nil {
		return false, err
	}
	return board.Plies(levels.spare[turn][index-levels.phase.first][y.square(at[g.runner])]) > position.Clock(), nil
}

func (c *clockSolver) chart(ctx context.Context, g *grid, p phase, slack board.Plies) (*chart, error) {
	wanted, set := tablePhase{g.material, p}, g.shelf.source
	if lack := c.lacking[wanted]; lack != nil && set.slot(lack.Material).err != nil {
		return nil, lack
	}
	for i, known := range slices.Backward(c.charts) {
		if known.tablePhase == wanted && known.slack == slack {
			c.charts = append(slices.Delete(c.charts, i, i+1), known)
			return known, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	made := &chart{wanted, slack, [2][][64]uint8{make([][64]uint8, p.rows), make([][64]uint8, p.rows)}}
	byRule := &exits{grid: g, byRule: true}
	err := c.worker.retrograde.solve(ctx, byRule, p, slack, board.ClockLimit, func(level board.Plies, findings []finding) {
		for _, found := range findings {
			for s := range found.squares.Squares() {
				made.spare[found.turn][found.offset][s] = uint8(board.ClockLimit - level + 1)
			}
		}
	})
	if err != nil {
		c.lacking[wanted], _ = errors.AsType[*TableError](err)
		c.worker.shelf = newShelf(set)
		return nil, err
	}
	c.worker.shelf.release(0, nil, shelfLimit)
	c.remember(made)
	return made, nil
}

func (c *clockSolver) remember(made *chart) {
	c.charts = append(c.charts, made)
	var held enginepool.Bytes
	for _, known := range c.charts {
		held += known.bytes()
	}
	for held > chartsLimit && len(c.charts) > fewestCharts {
		held -= c.charts[0].bytes()
		c.charts = slices.Delete(c.charts, 0, 1)
	}
}
