package tables

import (
	"context"
	"sync/atomic"

	"lastpiece/board"
	"lastpiece/enginepool"
)

const (
	// A quick proof of an opening meets a few endings, each in another table. Opening those files costs more than
	// searching the endings does, so the tables stay shut until a search has asked this often.
	deferredProbes = 2000
	// From this many pieces down, endings are sure to matter.
	endingPieces = 10
)

// deferredTables know nothing until they are sure to be worth opening. To a search, they are tables that arrive late.
type deferredTables struct {
	enginepool.Endgames
	asked *atomic.Int32
}

// ForOneSearch is the tables for a process that searches from one position and ends. used gives what the search's
// strategy may rest on, which is nil if the tables stayed shut.
func (f *Folder) ForOneSearch(root *board.Position) (endgames enginepool.Endgames, used func() enginepool.Endgames) {
	if f.set == nil || root.Occupied().Count() <= endingPieces {
		return f.Endgames(), f.Endgames
	}
	deferred := &deferredTables{f.set, new(atomic.Int32)}
	return deferred, func() enginepool.Endgames {
		if deferred.asked.Load() < deferredProbes {
			return nil
		}
		return f.set
	}
}

// WithContext implements enginepool.Endgames.
func (d *deferredTables) WithContext(ctx context.Context) enginepool.Endgames {
	return &deferredTables{d.Endgames.WithContext(ctx), d.asked}
}

// Probe implements enginepool.Endgames.
func (d *deferredTables) Probe(position *board.Position) enginepool.Ending {
	if d.asked.Load() < deferredProbes {
		d.asked.Add(1)
		return enginepool.Ending{}
	}
	return d.Endgames.Probe(position)
}
