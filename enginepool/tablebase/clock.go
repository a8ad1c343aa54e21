package tablebase

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/semaphore"

	"lastpiece/board"
	"lastpiece/enginepool"
)

// A clockSolver answers for positions whose fastest win may break the 50-move rule at their clock. Files hold nothing
// for them. It searches, and where that takes too long it solves the phase again, with slack.
type clockSolver struct {
	// lock is a semaphore, so that a probe can stop waiting for another.
	lock  *semaphore.Weighted
	shelf *shelf
	// searchNodes is how many positions a search may expand in a phase before a chart is the cheaper way.
	searchNodes func(Material, phase) int
	searched    map[Material]map[positionIndex]spanBounds
	// charts has the most recently used last.
	charts []*chart
	// lacking is the table that kept a phase from being solved. A search asks for the same phase again and again.
	lacking map[tablePhase]*TableError
}

func newClockSolver(s *Set) clockSolver {
	return clockSolver{
		lock: semaphore.NewWeighted(1), shelf: newShelf(s), searchNodes: nodesWorthAChart,
		searched: map[Material]map[positionIndex]spanBounds{}, lacking: map[tablePhase]*TableError{},
	}
}

// mostSearched is the positions that are remembered, at about 30 bytes each.
const mostSearched = 4 << 20

func nodesWorthAChart(material Material, p phase) int {
	if material.IsLarge() {
		// Even a small phase may need gigabytes of other tables.
		return mostSearched
	}
	return int(p.rows)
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

// fastest is the worth at its own clock of a position that is won or lost at clock 0.
func (c *clockSolver) fastest(ctx context.Context, position *board.Position, v value) (value, error) {
	for plies := v.plies(); ; plies += 2 {
		inTime, err := c.endsInTime(ctx, position, v, plies)
		switch {
		case err != nil:
			return noValue, err
		case inTime:
			return decidedIn(v.wins(), plies), nil
		case plies == v.plies():
			if ever, err := c.endsInTime(ctx, position, v, everyLevel); !ever {
				return v.cursed(), err
			}
		}
	}
}

var errLateEnPassant = errors.New("no game has an en passant square while the clock runs")

// endsInTime reports whether the winner can end the phase before the clock runs out, and the game within so many plies.
// v is the position's worth at clock 0, a real win or loss.
func (c *clockSolver) endsInTime(ctx context.Context, position *board.Position, v value, plies board.Plies) (bool, error) {
	limit := span{max(0, board.ClockLimit-position.Clock()), plies}
	switch {
	case v.plies() > plies:
		return false, nil
	case v.plies() <= limit.phase || position.Clock() == 0:
		return true, nil
	case limit.phase == 0:
		return false, nil
	case mustEndPhase(position):
		return true, nil
	case position.EnPassant() != board.NoSquare:
		return false, errLateEnPassant
	}
	// Acquire alone would refuse an ended context what is known already.
	if !c.lock.TryAcquire(1) {
		if err := c.lock.Acquire(ctx, 1); err != nil {
			return false, err
		}
	}
	defer c.lock.Release(1)
	return c.keeps(ctx, position, v, limit)
}

func mustEndPhase(position *board.Position) bool {
	if position.Variant() == board.Atomic {
		return false
	}
	_, captures := position.CountAntichessMoves()
	return captures || position.Occupied() == position.Role(board.Pawn)
}

func (c *clockSolver) keeps(ctx context.Context, position *board.Position, v value, limit span) (bool, error) {
	material, swapped := materialIn(position)
	g := c.shelf.grid(material)
	at, turn := g.read(position, swapped)
	runner := g.normalise(&at).square(at[g.runner])
	index := g.rowUnder(0, &at)
	wanted, slack := tablePhase{material, g.phaseOf(index)}, limit.game-limit.phase
	if limit.game == everyLevel {
		slack = endlessSlack
	}
	if lack := c.lacking[wanted]; lack != nil && c.shelf.source.slot(lack.Material).err != nil {
		return false, lack
	}
	levels := c.recall(wanted, slack)
	if levels == nil {
		search := clockSearch{ctx, c.shelf.source, &g.layout, swapped, c.searchedIn(material), c.searchNodes(material, wanted.phase)}
		_, fits, err := search.search(position, v, limit)
		if !errors.Is(err, errSearchTooLong) {
			return fits, err
		}
		if levels, err = c.chart(ctx, g, wanted.phase, slack); err != nil {
			c.lacking[wanted], _ = errors.AsType[*TableError](err)
			c.shelf = newShelf(c.shelf.source)
			return false, err
		}
	}
	return board.Plies(levels.spare[turn][index-levels.phase.first][runner]) > position.Clock(), nil
}

func (c *clockSolver) searchedIn(material Material) map[positionIndex]spanBounds {
	positions := 0
	for _, known := range c.searched {
		positions += len(known)
	}
	if positions > mostSearched {
		clear(c.searched)
	}
	if c.searched[material] == nil {
		c.searched[material] = map[positionIndex]spanBounds{}
	}
	return c.searched[material]
}

func (c *clockSolver) recall(wanted tablePhase, slack board.Plies) *chart {
	for i, known := range slices.Backward(c.charts) {
		if known.tablePhase == wanted && known.slack == slack {
			c.charts = append(slices.Delete(c.charts, i, i+1), known)
			return known
		}
	}
	return nil
}

func (c *clockSolver) chart(ctx context.Context, g *grid, p phase, slack board.Plies) (*chart, error) {
	var analysis retrograde
	if g.material.IsLarge() {
		analysis.threads.threads = runtime.GOMAXPROCS(0)
		c.shelf.reset(nil, shelfBytes(g.material))
		defer c.shelf.reset(nil, smallGridsBytes)
	}
	if err := analysis.prepare(ctx, g, p); err != nil {
		return nil, err
	}
	made := &chart{tablePhase{g.material, p}, slack, [2][][64]uint8{make([][64]uint8, p.rows), make([][64]uint8, p.rows)}}
	_, err := analysis.solve(ctx, pass{byRule: true, slack: slack, last: board.ClockLimit, report: func(found batch) {
		rows := made.spare[found.turn][found.slice.first:]
		for _, f := range found.findings {
			for s := range f.squares.Squares() {
				rows[f.row][s] = uint8(board.ClockLimit - found.level + 1)
			}
		}
	}})
	if err != nil {
		return nil, err
	}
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
