package tablebase

import (
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/enginepool"
)

var _ enginepool.Endgames = (*Set)(nil)

// A prober is a Set whose slow probes end with a context.
type prober struct {
	*Set
	ctx context.Context
	// allCaptures answers a position of five pieces with a capture even without its table.
	allCaptures bool
}

// WithContext implements enginepool.Endgames.
func (s *Set) WithContext(ctx context.Context) enginepool.Endgames { return &prober{Set: s, ctx: ctx} }

func (p *prober) WithContext(ctx context.Context) enginepool.Endgames {
	return &prober{p.Set, ctx, p.allCaptures}
}

// WithAllCaptures also answers the five-piece positions of other materials that have a capture, as earlier releases did.
// Wins that those stored may stop at one.
func (s *Set) WithAllCaptures() enginepool.Endgames { return &prober{s, context.Background(), true} }

// Probe is Lookup without an end or a reason. With five pieces, it answers only if their table is at hand.
func (s *Set) Probe(position *board.Position) enginepool.Ending {
	return (&prober{Set: s, ctx: context.Background()}).Probe(position)
}

func (p *prober) Probe(position *board.Position) enginepool.Ending {
	// A position with a capture needs only smaller tables. But a win that stopped there would rest on there being some
	// large table, whichever it is, and so on none that could be named.
	if pieces := position.Occupied().Count(); pieces > StandardPieces && pieces <= MostPieces && !p.allCaptures {
		if material, _ := materialIn(position); p.slot(material).table == nil {
			return enginepool.Ending{}
		}
	}
	ending, _ := p.Lookup(p.ctx, position)
	return ending
}

// Lack says why a table's file cannot be opened, or returns nil.
func (s *Set) Lack(material Material) *TableError {
	if opened := s.slot(material); opened.table == nil {
		return opened.err
	}
	return nil
}

// Lookup gives the value of a position for the side to move, at the position's clock. An error is the reason for an
// unknown result: a *TableError, or that of ctx.
//
// It takes a fraction of a microsecond at clock 0, and whenever the fastest win ends within the 50-move rule. Otherwise
// it searches or solves the position's phase for that clock, which can take seconds, and remembers the result. Only that
// looks at ctx.
func (s *Set) Lookup(ctx context.Context, position *board.Position) (enginepool.Ending, error) {
	if position.Occupied().Count() > MostPieces || position.Castling() != 0 || position.Side(position.Turn().Other()) == 0 {
		return enginepool.Ending{}, nil
	}
	v, err := s.value(position)
	if err == nil && !v.heldByRule() && position.Clock()+v.plies() > board.ClockLimit {
		v, err = s.clocks.fastest(ctx, position, v)
	}
	if errors.Is(err, errLateEnPassant) {
		return enginepool.Ending{}, nil
	} else if err != nil {
		return enginepool.Ending{}, err
	}
	return v.ending(), nil
}

// value is a position's worth at clock 0. Antichess files leave out the positions with a capture, so those are searched.
func (s *Set) value(position *board.Position) (value, error) {
	if position.Variant() == board.Atomic {
		return s.atomicValue(position)
	}
	moves, captures := position.CountAntichessMoves()
	if moves == 0 {
		return winIn(0), nil
	}
	if captures {
		return s.bestCapture(position)
	}
	return s.stored(position)
}

func (s *Set) stored(position *board.Position) (v value, err error) {
	material, swapped := materialIn(position)
	err = s.withTable(material, func(t *table) (err error) {
		v, err = t.lookUp(position, swapped)
		return err
	})
	return v, err
}

func (s *Set) atomicValue(position *board.Position) (value, error) {
	if position.Role(board.King).Count() < 2 {
		return checkmated, nil
	}
	v, err := s.stored(position)
	if err != nil || position.EnPassant() == board.NoSquare {
		return v, err
	}
	captures, forced := enPassantCaptures(position)
	if forced {
		v = noValue
	}
	for i := range captures {
		reply, err := s.atomicValue(&captures[i])
		if err != nil {
			return noValue, err
		}
		v = v.or(reply.before())
	}
	return v, nil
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
	var buffer board.MoveBuffer
	var winning []board.Move
	onlyOffers := needsEveryCapture(position, ending.Plies)
	for _, move := range position.AppendMoves(buffer[:0]) {
		next := position.After(move)
		if onlyOffers {
			if _, captures := next.CountAntichessMoves(); !captures {
				continue
			}
		}
		v, err := p.value(&next)
		if err != nil || v.wins() || v.heldByRule() {
			continue
		}
		inTime, err := p.clocks.endsInTime(p.ctx, &next, v, ending.Plies-1)
		if err != nil && p.ctx.Err() != nil {
			return nil
		}
		if inTime && err == nil {
			winning = append(winning, move)
		}
	}
	return winning
}

// needsEveryCapture reports an antichess win that is only so short if each of the defender's moves takes a piece. Most
// played-out endings are such, and moves that offer nothing would each cost the decoding of a row.
func needsEveryCapture(position *board.Position, plies board.Plies) bool {
	// So few pieces can be without a move only if one is a pawn.
	winner := position.Turn()
	return position.Variant() == board.Antichess && position.Pieces(winner, board.Pawn) == 0 && plies == 2*board.Plies(position.Side(winner).Count())
}
