package analysis

import (
	"context"
	"errors"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
)

const (
	// visitorsNodes is the search that one call buys: about a second of one core.
	visitorsNodes proof.Nodes = 1 << 20
	// MostVisitorsPositions is how many all visitors' searches together may store, until the file is cleaned up.
	MostVisitorsPositions = 5_000_000
)

// ErrNoRoom is returned by SearchForVisitor once MostVisitorsPositions have been stored.
var ErrNoRoom = errors.New("visitors' searches have stored as much as they may, until the owner runs `lastpiece clean`")

// SearchForVisitor is Search for someone without an account, on one thread. It takes no line, since each proof would be
// backed up along it.
func (a *Analyser) SearchForVisitor(ctx context.Context, position board.Position) (estimates Estimates, _ error) {
	err := a.Facts.DB.View(ctx, func(tx *db.Tx) error {
		if tx.Count(db.VisitorsPositions) >= MostVisitorsPositions {
			return ErrNoRoom
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var stored atomic.Int64
	options := Options{Nodes: visitorsNodes, stored: func(positions board.Positions) { stored.Add(int64(positions)) }}
	err = a.Search(ctx, board.Line{Start: position}, options, func(latest Estimates) { estimates = latest })
	if stored.Load() == 0 {
		return estimates, err
	}
	// The proofs stay when a visitor hangs up, so they count then too.
	return estimates, errors.Join(err, a.Facts.DB.Update(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		tx.AdvanceBy(db.VisitorsPositions, stored.Load())
		return nil
	}))
}
