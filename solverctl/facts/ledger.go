package facts

import (
	"context"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/tables"
)

// A Store is the facts of one database, with the tables that they may rest on. It is safe for concurrent use.
type Store struct {
	DB     *db.Store
	Tables *tables.Folder
	// Limits hold for each walk over a proof or over all facts.
	Limits spill.Limits
}

// A Ledger is the facts as one transaction sees them. It remembers what it has read, and writes in sorted batches.
// Any process may add facts between two transactions.
type Ledger struct {
	Tx *db.Tx
	// Ctx is the transaction's. Its end cuts slow probes short and fails the transaction, so nothing comes to rest on one.
	Ctx context.Context
	// Endgames may be nil. The figures of its tables are read once, so that they hold for the whole transaction.
	Endgames    enginepool.Endgames
	TablePieces int
	Stock       *tables.Stock
	// Tables explains what is lacking.
	Tables  *tables.Folder
	Endings Endings
	Limits  spill.Limits
	// Merging breaks ties between equally long wins by their order alone, so that imports give the same in any order.
	// Otherwise the move that is played stays: people learn it.
	Merging bool

	cache  map[board.Key]Wins
	bounds map[board.Key][]db.Bound
	// changed holds the wins that are to be stored, and original what they replace, where that is anything.
	changed  map[board.Key][]proof.Win
	original map[board.Key]Wins
	// unsettled lists changed positions whose parents have not heard yet, and newEdges the edges not yet stored.
	unsettled []board.Key
	newEdges  []db.Edge
	// leastTrust is the lowest trust that any stored win can have. It is zero until it has been looked up.
	leastTrust proof.Trust
	probed     board.Position
}

func (w *Store) NewLedger(ctx context.Context, tx *db.Tx) *Ledger {
	l := &Ledger{
		Tx: tx, Ctx: ctx, Endgames: w.Tables.Endgames(), Stock: w.Tables.Stock(), Tables: w.Tables, Limits: w.Limits,
		cache: map[board.Key]Wins{}, bounds: map[board.Key][]db.Bound{},
		changed: map[board.Key][]proof.Win{}, original: map[board.Key]Wins{},
	}
	l.Endings = Endings{tx: tx, stock: l.Stock, folder: w.Tables}
	if l.Endgames != nil {
		if l.Endgames.MaxPieces() > tablebase.StandardPieces && slices.Contains(tx.Facts().Endings(board.Antichess, db.StoredEnding), db.AnyMaterial) {
			l.Endgames = w.Tables.EndgamesWithAllCaptures()
		}
		l.Endgames, l.TablePieces = l.Endgames.WithContext(ctx), l.Endgames.MaxPieces()
	}
	return l
}

// Read runs body on a snapshot of the facts.
func (w *Store) Read(ctx context.Context, body func(*Ledger) error) error {
	return w.DB.View(ctx, func(tx *db.Tx) error { return body(w.NewLedger(ctx, tx)) })
}

// ReadLatest is Read for a body that takes long and only looks wins up. It holds no snapshot, which would keep SQLite
// from emptying its log, so the wins that it finds may be of different moments.
func (w *Store) ReadLatest(ctx context.Context, body func(*Ledger) error) error {
	return w.DB.ViewLatest(ctx, func(tx *db.Tx) error { return body(w.NewLedger(ctx, tx)) })
}

// Write runs body, carries its changes to every ancestor, and stores all of that or nothing.
func (w *Store) Write(ctx context.Context, body func(*Ledger) error) error {
	return w.DB.Update(ctx, func(tx *db.Tx) error {
		l := w.NewLedger(ctx, tx)
		if err := body(l); err != nil {
			return err
		}
		l.commit()
		return nil
	})
}

// expect spares an unused ledger the growing of its maps, before so many positions are changed.
func (l *Ledger) expect(changes int) {
	if len(l.cache) == 0 {
		l.cache, l.changed = make(map[board.Key]Wins, changes+changes/2), make(map[board.Key][]proof.Win, changes)
		l.unsettled, l.newEdges = slices.Grow(l.unsettled, changes), slices.Grow(l.newEdges, changes)
	}
}

// WinsOf gives the stored wins of the side to move.
func (l *Ledger) WinsOf(key board.Key) Wins {
	ws, ok := l.cache[key]
	if !ok {
		ws = l.Tx.Facts().Wins(key)
		l.cache[key] = ws
	}
	return ws
}

// KnownWin is the ProvenWin of ProvenWins, with the ledger's cache.
func (l *Ledger) KnownWin(position *board.Position) (proof.Win, bool) {
	return knownWin(l.WinsOf(position.Key()), position.Clock())
}

// Fetch reads the wins of many positions in the file's order, in which neighbours share a read.
func (l *Ledger) Fetch(keys []board.Key) {
	l.Tx.Facts().WinsAt(MarkRead(l.cache, keys), func(key board.Key, ws []proof.Win) { l.cache[key] = ws })
}

// MarkRead gives the keys that a cache lacks, and enters them as empty.
func MarkRead[Value any](cache map[board.Key]Value, keys []board.Key) (missing []board.Key) {
	for _, key := range keys {
		if _, ok := cache[key]; !ok {
			cache[key] = *new(Value)
			missing = append(missing, key)
		}
	}
	return missing
}

// setWins replaces a position's wins. Its parents hear of it at the next BackUp.
func (l *Ledger) setWins(key board.Key, ws Wins) { l.replaceWins(key, l.WinsOf(key), ws) }

// replaceWins is setWins for a caller that has the old ones at hand.
func (l *Ledger) replaceWins(key board.Key, old, ws Wins) {
	if slices.Equal(old, ws) {
		return
	}
	if len(old) > 0 {
		if _, changed := l.changed[key]; !changed {
			l.original[key] = old
		}
	}
	l.cache[key], l.changed[key] = ws, ws
	l.Endings.note(new(key.Position()), db.StoredEnding)
	l.unsettled = append(l.unsettled, key)
}

// HasUnproven reports whether the file holds any claim or assumption. Most hold none, which saves much looking.
func (l *Ledger) HasUnproven() bool {
	if l.leastTrust == 0 {
		l.leastTrust = proof.Proven
		if l.Tx.Facts().HasSources() {
			l.leastTrust = proof.Assumed
		}
	}
	return l.leastTrust != proof.Proven
}

func (l *Ledger) commit() {
	l.BackUp()
	l.dropContradictions()
	l.BackUp()
	if len(l.changed) == 0 {
		return
	}
	revised := false
	for key, old := range l.original {
		if proven := old.proven(); len(proven) > 0 && !slices.Equal(proven, l.cache[key].proven()) {
			revised = true
		}
		l.forgetSources(key, old)
	}
	l.Endings.save()
	l.Tx.Facts().PutWins(l.changed)
	l.Tx.Advance(db.Extended)
	if revised {
		l.Tx.Advance(db.Revised)
	}
}

// A WinCache keeps what a reader has looked up from one snapshot to the next.
type WinCache struct {
	extended int64
	wins     map[board.Key]Wins
}

// Reuse has an unused ledger that only reads share a cache, which starts afresh if any win has changed.
func (l *Ledger) Reuse(cache *WinCache) {
	if extended := l.Tx.Count(db.Extended); extended != cache.extended || cache.wins == nil {
		*cache = WinCache{extended, l.cache}
	}
	l.cache = cache.wins
	l.Forget()
}

// TakeOver is Reuse for a ledger that writes. It leaves the cache empty, since its changes may yet be rolled back.
func (l *Ledger) TakeOver(cache *WinCache) {
	l.Reuse(cache)
	*cache = WinCache{}
}

// cachedPositions limits what a long walk keeps of its look-ups.
const cachedPositions = 1 << 16

// Forget empties the cache of a ledger that only reads, once that has grown large.
func (l *Ledger) Forget() {
	if len(l.cache) > cachedPositions && len(l.changed) == 0 {
		clear(l.cache)
		clear(l.bounds)
	}
}
