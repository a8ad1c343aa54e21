package db

import (
	"context"
	"errors"
	"strings"

	"lastpiece/board"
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
