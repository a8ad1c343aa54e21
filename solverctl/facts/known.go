package facts

import (
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
)

// ProvenWins offers the proven wins of one transaction to the checker. It caches nothing, so a walk of any size fits.
type ProvenWins struct{ Tx *db.Tx }

// ProvenWin implements enginepool.Facts.
func (p ProvenWins) ProvenWin(position *board.Position) (proof.Win, bool) {
	return knownWin(p.Tx.Facts().Wins(position.Key()), position.Clock())
}

// Choose implements verify.Strategy.
func (p ProvenWins) Choose(position *board.Position) (proof.Win, error) {
	win, _ := p.ProvenWin(position)
	return win, p.Tx.Err()
}

// LatestWins offers the proven wins to the prover's threads. Holding one snapshot for a whole search would keep
// SQLite from ever emptying its log.
type LatestWins struct{ Store *db.Store }

// ProvenWin implements enginepool.Facts.
func (f LatestWins) ProvenWin(position *board.Position) (proof.Win, bool) {
	// A failed look-up costs only a search, and the run meets the failure at its next step.
	stored, _ := f.Store.RecentWins(position.Key())
	return knownWin(stored, position.Clock())
}

func knownWin(stored Wins, clock board.Plies) (proof.Win, bool) {
	win, won := stored.Best(proof.Proven, clock)
	return proof.Win{Move: win.Move, Plies: win.Plies, DTZ: win.DTZ}, won
}
