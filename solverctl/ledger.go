package solverctl

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
)

// A ledger is the facts as one transaction sees them. It remembers what it has read, and writes in sorted batches.
// Nothing is cached between transactions, so any process may add facts at any time.
type ledger struct {
	tx *db.Tx
	// ctx is the transaction's. Its end cuts slow probes short and fails the transaction, so nothing comes to rest on one.
	ctx context.Context
	// endgames may be nil. The figures of its tables are read once, so that they hold for the whole transaction.
	endgames    enginepool.Endgames
	tablePieces int
	tableStamp  uint32
	allTables   bool
	// tables explains what is lacking.
	tables *tables

	wins   map[board.Key]wins
	bounds map[board.Key][]db.Bound
	// original holds the stored wins of each position that has been changed.
	original map[board.Key]wins
	// unsettled lists changed positions whose parents have not heard yet, and newEdges the edges not yet stored.
	unsettled []board.Key
	newEdges  []db.Edge
	// overridesIn holds the overrides of each solution that has been looked at.
	overridesIn map[studyScope]map[board.Key]board.Move
	// leastTrust is the lowest trust that any stored win can have. It is zero until it has been looked up.
	leastTrust db.Trust
}

func (w *Workbench) newLedger(ctx context.Context, tx *db.Tx) *ledger {
	l := &ledger{
		tx: tx, ctx: ctx, endgames: w.tables.endgames(), tableStamp: w.tables.stamp(), allTables: w.tables.complete(), tables: w.tables,
		wins: map[board.Key]wins{}, bounds: map[board.Key][]db.Bound{}, original: map[board.Key]wins{},
		overridesIn: map[studyScope]map[board.Key]board.Move{},
	}
	if l.endgames != nil {
		l.endgames, l.tablePieces = l.endgames.WithContext(ctx), l.endgames.MaxPieces()
	}
	return l
}

// read runs body on a snapshot of the facts.
func (w *Workbench) read(ctx context.Context, body func(*ledger) error) error {
	return w.store.View(ctx, func(tx *db.Tx) error { return body(w.newLedger(ctx, tx)) })
}

// write runs body, carries its changes to every ancestor, and stores all of that or nothing.
func (w *Workbench) write(ctx context.Context, body func(*ledger) error) error {
	return w.store.Update(ctx, func(tx *db.Tx) error {
		l := w.newLedger(ctx, tx)
		if err := body(l); err != nil {
			return err
		}
		l.commit()
		return nil
	})
}

// winsOf gives the stored wins of the side to move.
func (l *ledger) winsOf(key board.Key) wins {
	ws, ok := l.wins[key]
	if !ok {
		ws = l.tx.Wins(key)
		l.wins[key] = ws
	}
	return ws
}

// fetch reads the wins of many positions at once, which costs far less than winsOf for each.
func (l *ledger) fetch(keys []board.Key) {
	l.tx.WinsAt(markRead(l.wins, keys), func(key board.Key, ws []db.Win) { l.wins[key] = ws })
}

// fetchPositions is fetch for those of the positions that can have a row.
func (l *ledger) fetchPositions(positions []board.Position) {
	var keys []board.Key
	for i := range positions {
		position := &positions[i]
		if _, cached := l.wins[position.Key()]; !cached && position.Outcome() == board.Ongoing {
			if _, inTables := l.tablebaseGate(position); !inTables {
				keys = append(keys, position.Key())
			}
		}
	}
	l.fetch(keys)
}

// markRead gives the keys that a cache lacks, and enters them as empty.
func markRead[Value any](cache map[board.Key]Value, keys []board.Key) (missing []board.Key) {
	for _, key := range keys {
		if _, ok := cache[key]; !ok {
			cache[key] = *new(Value)
			missing = append(missing, key)
		}
	}
	return missing
}

// setWins replaces a position's wins. Its parents hear of it at the next backUp.
func (l *ledger) setWins(key board.Key, ws wins) {
	old := l.winsOf(key)
	if slices.Equal(old, ws) {
		return
	}
	if _, changed := l.original[key]; !changed {
		l.original[key] = old
	}
	l.wins[key] = ws
	l.unsettled = append(l.unsettled, key)
}

// hasHearsay reports whether the file holds any claim or assumption. Most hold none, which saves much looking.
func (l *ledger) hasHearsay() bool {
	if l.leastTrust == 0 {
		l.leastTrust = db.Proven
		if l.tx.HasSources() {
			l.leastTrust = db.Assumed
		}
	}
	return l.leastTrust != db.Proven
}

func (l *ledger) commit() {
	l.backUp()
	l.dropContradictions()
	l.backUp()
	if len(l.original) == 0 {
		return
	}
	changed, revised := make(map[board.Key][]db.Win, len(l.original)), false
	for key, old := range l.original {
		changed[key] = l.wins[key]
		if proven := old.proven(); len(proven) > 0 && !slices.Equal(proven, l.wins[key].proven()) {
			revised = true
		}
		l.forgetSources(key, old)
	}
	l.tx.PutWins(changed)
	l.tx.Advance(db.Extended)
	if revised {
		l.tx.Advance(db.Revised)
	}
}

// successors lists the positions after each legal move, in the order of Moves.
func successors(position *board.Position) []board.Position {
	var room board.MoveBuffer
	moves := position.AppendMoves(room[:0])
	next := make([]board.Position, len(moves))
	for i, move := range moves {
		next[i] = position.After(move)
	}
	return next
}

func keysOf(positions []board.Position) []board.Key {
	keys := make([]board.Key, len(positions))
	for i := range positions {
		keys[i] = positions[i].Key()
	}
	return keys
}
