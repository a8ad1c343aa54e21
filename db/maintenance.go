package db

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lastpiece/board"
	"lastpiece/db/record"
)

// Integrity lists the first flaws that SQLite finds in the file's pages, indexes and constraints.
func (s *Store) Integrity(ctx context.Context) (flaws []string, err error) {
	// Unlike a Tx, this can be interrupted: it reads the whole file.
	rows, err := s.read.QueryContext(ctx, "PRAGMA integrity_check(20)")
	if err == nil {
		for rows.Next() && err == nil {
			var report string
			if err = rows.Scan(&report); err == nil && report != "ok" {
				flaws = append(flaws, strings.Split(strings.TrimPrefix(report, "*** in database main ***\n"), "\n")...)
			}
		}
		err = errors.Join(err, rows.Err(), rows.Close())
	}
	switch {
	case errors.Is(causeOf(err), ErrDamaged):
		return append(flaws, err.Error()), nil
	case err != nil:
		return nil, s.named(err)
	}
	return flaws, nil
}

// An UnreadableFact is a row of facts that no release can have written. Any look-up that meets it fails.
type UnreadableFact struct {
	// Position is the zero Key if that is the part that cannot be read.
	Position board.Key
	stored   []byte
}

// UnreadableFacts reads every row of facts.
func (t *Tx) UnreadableFacts() (unreadable []UnreadableFact) {
	var position, wins []byte
	t.rows("SELECT position, wins FROM facts", nil, func() {
		key, keyErr := board.Unpack(position)
		if _, winsErr := decodeWins(wins); keyErr != nil || winsErr != nil {
			unreadable = append(unreadable, UnreadableFact{key, position})
		}
	}, &position, &wins)
	return unreadable
}

// DeleteUnreadable removes such a row.
func (t *Tx) DeleteUnreadable(fact UnreadableFact) {
	t.exec("DELETE FROM facts WHERE position = ?", fact.stored)
}

// A Table is one of those in the first schema.
type Table string

// HasMoreRows reports whether a table has more rows than the limit. It reads no further than that.
func (t *Tx) HasMoreRows(table Table, limit int) bool {
	return t.row(fmt.Sprintf("SELECT 1 FROM %s LIMIT 1 OFFSET ?", table), params{limit}, new(int))
}

// EachPin calls found for every pin of a solution.
func (t *Tx) EachPin(solution record.SolutionID, found func(board.Key, board.Move)) {
	var key board.Key
	var move board.Move
	t.rows("SELECT position, move FROM pins WHERE solution = ?", params{solution}, func() { found(key, move) }, keyColumn(&key), &move)
}

// WorkedOn lists the positions that have open work or a counted size in a solution.
func (t *Tx) WorkedOn(solution record.SolutionID) (keys []board.Key) {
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
	t.exec("DELETE FROM counters WHERE name = ?", VisitorsPositions)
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
