package tablebase

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lastpiece/board"
)

// A span is the plies until the phase ends, and until the game does.
type span struct{ phase, game board.Plies }

func (s span) within(limit span) bool { return s.phase <= limit.phase && s.game <= limit.game }

// afterMove is what is left of a limit after a move that does not end the phase.
func (s span) afterMove() span {
	if s.game == everyLevel {
		return span{s.phase - 1, s.game}
	}
	return span{s.phase - 1, s.game - 1}
}

// spanBounds is what searches have shown of a position: a span that the winner can keep, and one that is too tight.
// Either is zero if none is known.
type spanBounds struct{ kept, missed span }

// A clockSearch follows the moves of one table until the rest of the win fits the clock. The stored lengths guide and
// prune it, so it mostly visits no more than the win's own positions.
type clockSearch struct {
	ctx    context.Context
	set    *Set
	layout *layout
	// swapped is set if the colours of the positions are not the table's.
	swapped bool
	known   map[positionIndex]spanBounds
	// nodes is how many more positions it may expand.
	nodes int
}

var errSearchTooLong = errors.New("the search would take longer than solving the phase")

// A positionIndex numbers the positions of a table.
type positionIndex uint32

func (c *clockSearch) index(position *board.Position) positionIndex {
	at, turn := c.layout.read(position, c.swapped)
	runner := c.layout.normalise(&at).square(at[c.layout.runner])
	return positionIndex(c.layout.rowUnder(0, &at))<<7 | positionIndex(runner)<<1 | positionIndex(turn)
}

// recall answers from the stored value, which is a real win or loss, and from earlier searches.
func (c *clockSearch) recall(position *board.Position, v value, limit span) (kept span, fits, sure bool) {
	switch {
	case v.plies() > limit.game:
		return span{}, false, true
	case v.plies() <= limit.phase:
		return span{v.plies(), v.plies()}, true, true
	}
	bounds := c.known[c.index(position)]
	if bounds.kept != (span{}) && bounds.kept.within(limit) {
		return bounds.kept, true, true
	}
	return span{}, false, limit.phase == 0 || limit.within(bounds.missed)
}

// search reports whether the winner can keep within a limit, and if so with what span.
func (c *clockSearch) search(position *board.Position, v value, limit span) (kept span, fits bool, err error) {
	if kept, fits, sure := c.recall(position, v, limit); sure {
		return kept, fits, nil
	}
	if err := c.ctx.Err(); err != nil {
		return span{}, false, err
	}
	c.nodes--
	if c.nodes < 0 {
		return span{}, false, errSearchTooLong
	}
	if kept, fits, err = c.expand(position, v.wins(), limit); err != nil {
		return span{}, false, err
	}
	index := c.index(position)
	bounds := c.known[index]
	if fits {
		bounds.kept = kept
	} else {
		bounds.missed = limit
	}
	c.known[index] = bounds
	return kept, fits, nil
}

type valuedMove struct {
	move  board.Move
	reply value
}

// expand needs one move that fits for the winner, and all for the loser. It searches a move only when none that is
// answered at once decides.
func (c *clockSearch) expand(position *board.Position, winning bool, limit span) (worst span, fits bool, err error) {
	var buffer board.MoveBuffer
	var room [32]valuedMove
	unsure := room[:0]
	decides := func(after span, fits bool) bool {
		worst = span{max(worst.phase, after.phase+1), max(worst.game, after.game+1)}
		if winning {
			worst = span{after.phase + 1, after.game + 1}
		}
		return fits == winning
	}
	for _, move := range position.AppendMoves(buffer[:0]) {
		next := position.After(move)
		reply, err := c.set.value(&next)
		if err != nil {
			return span{}, false, err
		}
		after, fits, sure := span{0, reply.plies()}, reply.plies() < limit.game, true
		if reply.heldByRule() || reply.wins() == winning {
			fits = false
		} else if !position.IsZeroing(move) {
			after, fits, sure = c.recall(&next, reply, limit.afterMove())
		}
		if !sure {
			unsure = append(unsure, valuedMove{move, reply})
		} else if decides(after, fits) {
			return worst, winning, nil
		}
	}
	// The lowest reply is the best move for either side.
	slices.SortStableFunc(unsure, func(a, b valuedMove) int { return cmp.Compare(a.reply, b.reply) })
	for _, m := range unsure {
		next := position.After(m.move)
		after, fits, err := c.search(&next, m.reply, limit.afterMove())
		if err != nil || decides(after, fits) {
			return worst, winning, err
		}
	}
	return worst, !winning, nil
}
