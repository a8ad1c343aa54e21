package solverctl

import (
	"context"
	"errors"
	"fmt"
	"math"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/solverctl/verify"
)

const (
	// quickCount is the most positions that are counted while someone waits: a third of a second's worth.
	quickCount = 40_000
	fullCount  = math.MaxInt64
)

// A measurement is a size that has not been stored yet.
type measurement struct {
	position board.Position
	winner   board.Color
	solution SolutionID
	size     db.Size
}

func (s *scope) measurementOf(proof *verify.Proof) *measurement {
	return &measurement{proof.Root(), s.winner, s.solution.ID, db.Size{
		Stamp: s.stamp(), Move: proof.Move, Plies: proof.Plies, Positions: proof.Positions, Stored: proof.Stored,
	}}
}

var errTooLarge = errors.New("too large to count now")

// measure walks the solution below a position. It gives nil if the position is not proven, its size is current,
// its tables are missing, or it has more than limit positions.
func (s *scope) measure(ctx context.Context, position *board.Position, limit board.Positions) (*measurement, error) {
	last, counted := s.tx.Size(position, s.winner, s.solution.ID)
	if counted && (last.Stamp == s.stamp() || last.Positions > limit) {
		return nil, nil
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	proof, err := s.replay(ctx, position, func(positions board.Positions) {
		if positions > limit {
			stop(errTooLarge)
		}
	})
	switch {
	case err == nil:
		return s.measurementOf(proof), nil
	case errors.Is(err, ErrNotProven), errors.Is(err, ErrTablesMissing), errors.Is(context.Cause(ctx), errTooLarge):
		return nil, nil
	case ctx.Err() != nil:
		return nil, err
	}
	return nil, fmt.Errorf("the stored proof does not hold: %w", err)
}

// keep stores a measurement, which may be nil.
func (w *Workbench) keep(ctx context.Context, m *measurement) error {
	if m == nil {
		return nil
	}
	return w.store.Update(lasting(ctx), func(tx *db.Tx) error {
		tx.PutSize(&m.position, m.winner, m.solution, m.size)
		return nil
	})
}

// count measures one position in a snapshot of its own, keeps the size, and reports whether there was a new one.
func (w *Workbench) count(ctx context.Context, target Target, position board.Position) (bool, error) {
	var m *measurement
	err := w.within(ctx, target, func(s *scope) (err error) {
		m, err = s.measure(ctx, &position, fullCount)
		return err
	})
	if err != nil {
		return false, err
	}
	return m != nil, w.keep(ctx, m)
}

// Count walks the solution below a position and below each of its proven moves, and keeps their sizes for Look.
// It returns at once when they are current, and reports whether it counted anything.
func (w *Workbench) Count(ctx context.Context, target Target) (bool, error) {
	position, changed := target.Line.End(), false
	for _, counted := range append([]board.Position{position}, successors(&position)...) {
		fresh, err := w.count(ctx, target, counted)
		if changed = changed || fresh; err != nil {
			return changed, err
		}
	}
	return changed, nil
}

// within runs body on a snapshot of the target's solution.
func (w *Workbench) within(ctx context.Context, target Target, body func(*scope) error) error {
	return w.read(ctx, func(l *ledger) error {
		s, err := l.scopeOf(target)
		if err != nil {
			return err
		}
		return body(s)
	})
}
