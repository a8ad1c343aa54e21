package db

import (
	"math"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// A Method is a way to look for a better win. Its values are stored in users' files.
type Method uint8

const (
	// ShorterWin looks for a win within a length, and ends in a bound if there is none.
	ShorterWin Method = iota + 1
	// SmallerProofs looks for a solution with fewer positions. Its effort is per position.
	SmallerProofs
)

// A Try is a search to better a solution that is proven. It only orders the work: no result rests on it.
type Try struct {
	Position board.Key
	Within   board.Plies
	Method   Method
}

// exhausted is the effort of a try that has nothing left to search.
const exhausted proof.Nodes = math.MaxInt64

// PutTry records the effort with which a try has failed, unless a greater one is stored.
func (t SearchTables) PutTry(try Try, effort proof.Nodes) {
	t.exec("INSERT INTO tries (position, within, method, effort) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET effort = max(effort, excluded.effort)",
		packed(try.Position), try.Within, try.Method, int64(effort))
}

// TriesAt calls found for each failed try of the positions.
func (t SearchTables) TriesAt(keys []board.Key, found func(Try, proof.Nodes)) {
	var try Try
	var effort proof.Nodes
	t.rowsAt("SELECT position, within, method, effort FROM %s tries ON position = column1", keys,
		func() { found(try, effort) }, keyColumn(&try.Position), &try.Within, &try.Method, &effort)
}

// PutBoundedWork stores the work on a win within a length. The parity of the length tells the two winners apart.
func (t SearchTables) PutBoundedWork(key board.Key, within board.Plies, w Work) {
	failed := w.Own
	if w.Exhausted {
		failed = exhausted
	}
	t.exec("INSERT OR REPLACE INTO tries VALUES (?, ?, ?, ?, ?, ?)", packed(key), within, ShorterWin, int64(failed), w.Move, asJSON{w.Progress})
}

// BoundedWork finds the work within the least length from shortest to longest, and gives that length. If there is none,
// it gives no work and a length beyond longest.
func (t SearchTables) BoundedWork(key board.Key, shortest, longest board.Plies) (w Work, within board.Plies) {
	return t.boundedWork(key, shortest, longest, "within")
}

// DearestBoundedWork is BoundedWork for the length that has had the most effort.
func (t SearchTables) DearestBoundedWork(key board.Key, shortest, longest board.Plies) (w Work, within board.Plies) {
	return t.boundedWork(key, shortest, longest, "progress ->> 'effort' DESC, within")
}

func (t SearchTables) boundedWork(key board.Key, shortest, longest board.Plies, order string) (w Work, within board.Plies) {
	var failed proof.Nodes
	within = longest + 1
	t.row("SELECT within, effort, move, progress FROM tries WHERE position = ?1 AND within BETWEEN ?2 AND ?3 AND within % 2 = ?2 % 2 AND method = ?4 ORDER BY "+order+" LIMIT 1",
		params{packed(key), shortest, longest, ShorterWin}, &within, &failed, &w.Move, jsonColumn(&w.Progress))
	if w.Exhausted = failed == exhausted; !w.Exhausted {
		w.Own, w.Effort = max(w.Own, failed), max(w.Effort, failed)
	}
	return w, within
}
