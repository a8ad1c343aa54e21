package db

import (
	"math"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// A Method is a way to look for a better win. Its values are stored in users' files.
type Method uint8

const (
	// AnyWin looks for a win of any length after an override.
	AnyWin Method = iota
	// ShorterWin looks for a win within a length, and ends in a bound if there is none.
	ShorterWin
	// SmallerProofs looks for a solution with fewer positions. Its effort is per position.
	SmallerProofs
)

// A Try is a search to better a solution that is proven. It only orders the work: no result rests on it.
type Try struct {
	Position board.Key
	Within   board.Plies
	Method   Method
}

// Exhausted is the effort of a try that has nothing left to search.
const Exhausted proof.Nodes = math.MaxInt64

// PutTry records the effort with which a try has failed, unless a greater one is stored.
func (t SearchTables) PutTry(try Try, effort proof.Nodes) {
	t.exec("INSERT INTO tries VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET effort = max(effort, excluded.effort)",
		packed(try.Position), try.Within, try.Method, int64(effort))
}

// TriesAt calls found for each failed try of the positions.
func (t SearchTables) TriesAt(keys []board.Key, found func(Try, proof.Nodes)) {
	var try Try
	var effort proof.Nodes
	t.rowsAt("SELECT position, within, method, effort FROM %s tries ON position = column1", keys,
		func() { found(try, effort) }, keyColumn(&try.Position), &try.Within, &try.Method, &effort)
}
