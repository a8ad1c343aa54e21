package tablebase

import (
	"context"

	"lastpiece/board"
	"lastpiece/enginepool"
)

var _ enginepool.Endgames = (*Set)(nil)

// A prober is a Set whose slow probes end with a context.
type prober struct {
	*Set
	ctx context.Context
}

// WithContext implements enginepool.Endgames.
func (s *Set) WithContext(ctx context.Context) enginepool.Endgames { return &prober{s, ctx} }

// Probe is Lookup without an end or a reason.
func (s *Set) Probe(position *board.Position) enginepool.Ending {
	return (&prober{s, context.Background()}).Probe(position)
}

func (p *prober) Probe(position *board.Position) enginepool.Ending {
	ending, _ := p.Lookup(p.ctx, position)
	return ending
}

// Lookup gives the value of a position for the side to move, at the position's clock. An error is the reason for an
// unknown result: a *TableError, or that of ctx.
//
// It takes a fraction of a microsecond at clock 0, and whenever the fastest win ends within the 50-move rule. Otherwise
// it solves the position's phase again for that clock, which can take seconds, and remembers the result. Only that
// looks at ctx.
func (s *Set) Lookup(ctx context.Context, position *board.Position) (enginepool.Ending, error) {
	if position.Variant() != board.Antichess || position.Occupied().Count() > MostPieces || position.Side(position.Turn().Other()) == 0 {
		return enginepool.Ending{}, nil
	}
	v, err := s.value(position)
	if err == nil && position.Clock() > 0 && !v.heldByRule() && v.plies() > 0 && position.Clock()+v.plies() > board.ClockLimit {
		v, err = underClock(ctx, s, position, v)
	}
	// With up to four pieces, the rule never lengthens a win from clock 0. With more, that is not established.
	if err != nil || !v.heldByRule() && v.plies() > board.ClockLimit && position.Occupied().Count() > StandardPieces {
		return enginepool.Ending{}, err
	}
	return v.ending(), nil
}

// value is a position's worth at clock 0. Files leave out the positions with a capture, so those are searched.
func (s *Set) value(position *board.Position) (v value, err error) {
	moves, captures := position.CountAntichessMoves()
	if moves == 0 {
		return winIn(0), nil
	}
	if captures {
		return s.bestCapture(position)
	}
	material, swapped := materialOf(armyOf(position, board.White), armyOf(position, board.Black))
	err = s.withTable(material, func(t *table) (err error) {
		v, err = t.lookUp(position, swapped)
		return err
	})
	return v, err
}

func (s *Set) bestCapture(position *board.Position) (value, error) {
	if position.Side(position.Turn().Other()).Rest() == 0 {
		return lossIn(1), nil
	}
	var buffer [16]board.Move
	best := noValue
	for _, move := range position.AppendMoves(buffer[:0]) {
		next := position.After(move)
		v, err := s.value(&next)
		if err != nil {
			return noValue, err
		}
		best = best.or(v.before())
	}
	return best, nil
}

// WinningMoves lists the moves that keep the fastest win that the position's clock allows.
// It is empty unless Probe says EndingWin and the game goes on, and also when the tables of all those moves are missing.
//
// A move that wins at one clock wins at every lower one, but not at every higher one. Where lines meet, a strategy of one
// move a position must therefore ask at the highest clock at which it gets there.
func (s *Set) WinningMoves(position *board.Position) []board.Move {
	return s.WithContext(context.Background()).WinningMoves(position)
}

func (p *prober) WinningMoves(position *board.Position) []board.Move {
	ending := p.Probe(position)
	if ending.Result != enginepool.EndingWin {
		return nil
	}
	wanted := enginepool.Ending{Result: enginepool.EndingLoss, Plies: ending.Plies - 1}
	var buffer board.MoveBuffer
	var winning []board.Move
	for _, move := range position.AppendMoves(buffer[:0]) {
		next := position.After(move)
		// The clock can only slow a win down, so most moves are ruled out without solving for it.
		v, err := p.value(&next)
		if err != nil || v.wins() || v.heldByRule() || v.plies() > wanted.Plies {
			continue
		}
		reply, err := p.Lookup(p.ctx, &next)
		if err != nil && p.ctx.Err() != nil {
			return nil
		}
		if reply == wanted {
			winning = append(winning, move)
		}
	}
	return winning
}
