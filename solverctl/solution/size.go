package solution

import (
	"context"
	"errors"
	"fmt"
	"math"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/tables"
	"lastpiece/solverctl/verify"
)

// QuickCount is the most positions that are counted while someone waits: a third of a second's worth.
const QuickCount = 40_000

// A measurement is a size that has not been stored yet.
type measurement struct {
	position board.Position
	winner   board.Color
	solution record.SolutionID
	size     db.Size
}

func (s *Scope) measurementOf(proof *verify.Proof) *measurement {
	return &measurement{proof.Root(), s.Winner, s.Solution.ID, db.Size{
		Stamp: s.stamp(), Move: proof.Move, Plies: proof.Plies, Positions: proof.Positions, Stored: proof.Stored,
	}}
}

var errTooLarge = errors.New("too large to count now")

// measure walks the solution below a position. It gives nil if the position is not proven, its size is current,
// its tables are missing, or it has more than limit positions.
func (s *Scope) measure(ctx context.Context, position *board.Position, limit board.Positions) (*measurement, error) {
	last, counted := s.Tx.Solutions().Size(position, s.Winner, s.Solution.ID)
	if counted && (last.Stamp == s.stamp() || last.Positions > limit) {
		return nil, nil
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	space := spill.NewSpace(s.Limits)
	defer space.Close()
	proof, err := s.replay(ctx, position, space, limit, func(positions board.Positions) {
		if positions > limit {
			stop(errTooLarge)
		}
	})
	switch {
	case err == nil:
		return s.measurementOf(proof), nil
	case errors.Is(err, ErrNotProven), errors.Is(err, tables.ErrMissing), errors.Is(context.Cause(ctx), errTooLarge):
		return nil, nil
	case ctx.Err() != nil, space.Err() != nil:
		return nil, err
	}
	return nil, fmt.Errorf("the stored proof does not hold: %w", err)
}

// Keep stores a measurement, which may be nil.
func (w *Service) Keep(ctx context.Context, m *measurement) error {
	if m == nil {
		return nil
	}
	return w.Facts.DB.Update(deadline.Lasting(ctx), func(tx *db.Tx) error {
		tx.Solutions().PutSize(&m.position, m.winner, m.solution, m.size)
		return nil
	})
}

// countOne measures one position in a snapshot of its own, keeps the size, and reports whether there was a new one.
func (w *Service) countOne(ctx context.Context, target Target, position board.Position, limit board.Positions) (bool, error) {
	var m *measurement
	err := w.Within(ctx, target, func(s *Scope) (err error) {
		m, err = s.measure(ctx, &position, limit)
		return err
	})
	if err != nil {
		return false, err
	}
	return m != nil, w.Keep(ctx, m)
}

// Count walks the solution below a position and below each of its proven moves, and keeps their sizes for Look.
// It returns at once when they are current, and reports whether it counted anything.
func (w *Service) Count(ctx context.Context, target Target) (bool, error) {
	return w.countUpTo(ctx, target, math.MaxInt64)
}

func (w *Service) countUpTo(ctx context.Context, target Target, limit board.Positions) (bool, error) {
	position, changed := target.Line.End(), false
	for _, counted := range append([]board.Position{position}, board.Successors(&position)...) {
		fresh, err := w.countOne(ctx, target, counted, limit)
		changed = changed || fresh
		if err != nil {
			return changed, err
		}
	}
	return changed, nil
}

// Within runs body on a snapshot of the target's solution.
func (w *Service) Within(ctx context.Context, target Target, body func(*Scope) error) error {
	return w.Facts.Read(ctx, func(l *facts.Ledger) error {
		s, err := ScopeOf(l, target)
		if err != nil {
			return err
		}
		return body(s)
	})
}
