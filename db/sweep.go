package db

import (
	"context"
	"fmt"
	"slices"

	"lastpiece/board"
)

// A Table is one of those in the first schema.
type Table string

// HasMoreRows reports whether a table has more rows than the limit. It reads no further than that.
func (t *Tx) HasMoreRows(table Table, limit int) bool {
	return t.row(fmt.Sprintf("SELECT 1 FROM %s LIMIT 1 OFFSET ?", table), params{limit}, new(int))
}

// EachPin calls found for every pin of a solution.
func (t *Tx) EachPin(solution SolutionID, found func(board.Key, board.Move)) {
	var key board.Key
	var move board.Move
	t.rows("SELECT position, move FROM pins WHERE solution = ?", params{solution}, func() { found(key, move) }, keyColumn(&key), &move)
}

// WorkedOn lists the positions that have open work or a counted size in a solution.
func (t *Tx) WorkedOn(solution SolutionID) (keys []board.Key) {
	var key board.Key
	t.rows("SELECT position FROM work WHERE solution = ?1 UNION SELECT position FROM sizes WHERE solution = ?1", params{solution},
		func() { keys = append(keys, key) }, keyColumn(&key))
	return keys
}

// Unwanted lists the positions with a win that are not wanted, and counts the others.
func (t *Tx) Unwanted(wanted func(board.Key) bool) (unwanted []board.Key, kept board.Positions) {
	return t.unwantedIn("facts", "position", wanted)
}

func (t *Tx) unwantedIn(table, column string, wanted func(board.Key) bool) (unwanted []board.Key, kept board.Positions) {
	var key board.Key
	t.rows("SELECT DISTINCT "+column+" FROM "+table, nil, func() {
		if wanted(key) {
			kept++
		} else {
			unwanted = append(unwanted, key)
		}
	}, keyColumn(&key))
	return unwanted, kept
}

// Sweep removes the wins of the positions that are not wanted, with their edges, sources, tries and sizes,
// and the pins of deleted solutions. Bounds stay: they are few, and dear to find again.
func (t *Tx) Sweep(wanted func(board.Key) bool) {
	for _, rows := range [][2]string{
		{"facts", "position"}, {"sources", "position"}, {"tries", "position"}, {"sizes", "position"}, {"edges", "child"}, {"edges", "parent"},
	} {
		unwanted, _ := t.unwantedIn(rows[0], rows[1], wanted)
		// Edges have no index by parent, so each statement reads them all: the fewer the better.
		t.exec("CREATE TEMP TABLE unwanted (position BLOB PRIMARY KEY) WITHOUT ROWID")
		for batch := range slices.Chunk(unwanted, 1<<16) {
			if t.Err() != nil {
				return
			}
			keys := make([]params, len(batch))
			for i, key := range batch {
				keys[i] = params{packed(key)}
			}
			t.insert("INSERT INTO unwanted VALUES %s", keys)
		}
		t.execUntil(t.ctx, "DELETE FROM "+rows[0]+" WHERE "+rows[1]+" IN unwanted")
		t.exec("DROP TABLE unwanted")
	}
	t.exec("DELETE FROM pins WHERE solution IN (SELECT id FROM solutions WHERE deleted)")
	t.Advance(Extended)
	t.Advance(Revised)
}

// Bytes is the size of the file, once its log has been written into it.
func (t *Tx) Bytes() (size uint64) {
	t.row("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", nil, &size)
	return size
}

// Compact gives the file's free space back to the system. It makes one copy in the temporary folder, and one in the log.
func (s *Store) Compact(ctx context.Context) error {
	if err := s.execPatiently(ctx, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"); err != nil {
		return s.named(err)
	}
	return nil
}
