package solverctl

import (
	"context"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
)

// provenWins offers the proven wins of one transaction to the checker. It caches nothing, so a walk of any size fits.
type provenWins struct{ tx *db.Tx }

// ProvenWin implements enginepool.Facts.
func (p provenWins) ProvenWin(position *board.Position) (enginepool.Win, bool) {
	win, won := wins(p.tx.Wins(position.Key())).best(db.Proven, position.Clock())
	return enginepool.Win{Move: win.Move, Plies: win.Plies, Quiet: win.Quiet}, won
}

// Choose implements verify.Strategy.
func (p provenWins) Choose(position *board.Position) (enginepool.Win, error) {
	win, _ := p.ProvenWin(position)
	return win, p.tx.Err()
}

// latestWins offers the proven wins to the prover's threads. Holding one snapshot for a whole search would keep
// SQLite from ever emptying its log.
type latestWins struct{ store *db.Store }

// ProvenWin implements enginepool.Facts.
func (f latestWins) ProvenWin(position *board.Position) (win enginepool.Win, won bool) {
	// A failed look-up costs only a search, and the run meets the failure at its next step.
	_ = f.store.View(context.Background(), func(tx *db.Tx) error {
		win, won = provenWins{tx}.ProvenWin(position)
		return nil
	})
	return win, won
}
