package tables

import (
	"context"
	"maps"
	"sync"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
)

// A Usage stands between a search and its tables, and counts the positions for which it finds none. Each of those is a
// node that a table would have settled.
type Usage struct {
	enginepool.Endgames
	*counts
}

type counts struct {
	mutex  sync.Mutex
	missed map[tablebase.Material]proof.Nodes
}

// CountUsage wraps tables, which must not be nil.
func CountUsage(endgames enginepool.Endgames) Usage {
	return Usage{endgames, &counts{missed: map[tablebase.Material]proof.Nodes{}}}
}

// MaxPieces makes a search ask about every position that a table could hold.
func (Usage) MaxPieces() int { return tablebase.MostPieces }

// WithContext implements enginepool.Endgames.
func (u Usage) WithContext(ctx context.Context) enginepool.Endgames {
	return Usage{u.Endgames.WithContext(ctx), u.counts}
}

// Probe implements enginepool.Endgames.
func (u Usage) Probe(position *board.Position) (ending enginepool.Ending) {
	// The checker of the search's proof gets the tables unwrapped, and asks no further than this.
	if position.Occupied().Count() <= u.Endgames.MaxPieces() {
		ending = u.Endgames.Probe(position)
	}
	if ending.Result != enginepool.EndingUnknown {
		return ending
	}
	if material, fits := tablebase.MaterialOf(position); fits {
		u.mutex.Lock()
		defer u.mutex.Unlock()
		u.missed[material]++
	}
	return ending
}

// Missed gives the nodes so far in each material.
func (u Usage) Missed() map[tablebase.Material]proof.Nodes {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	return maps.Clone(u.missed)
}
