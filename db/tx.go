package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// A Tx is a transaction. It is for one goroutine, and ends with the function that was given it.
type Tx struct {
	tx  *sql.Tx
	err error
}

// View runs read on a snapshot of the file. It never waits for a writer.
func (s *Store) View(ctx context.Context, read func(*Tx) error) error {
	return s.transact(ctx, s.read, read)
}

// Update runs write alone among writers, and commits unless it or one of its calls failed.
func (s *Store) Update(ctx context.Context, write func(*Tx) error) error {
	return s.transact(ctx, s.write, write)
}

// transact looks at ctx only before it starts: work that is under way is finished, not thrown away.
func (s *Store) transact(ctx context.Context, pool *sql.DB, body func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	begun, err := pool.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return s.named(err)
	}
	defer begun.Rollback() //nolint:errcheck // It fails only after a commit, or when SQLite has rolled back by itself.
	tx := &Tx{tx: begun}
	err = body(tx)
	switch {
	case tx.err != nil:
		// The body's own error may be only a consequence of finding nothing.
		return s.named(tx.err)
	case err != nil:
		return err
	}
	return s.named(begun.Commit())
}

func (s *Store) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("database %s: %w", s.path, err)
}

// Err is the first failure so far.
func (t *Tx) Err() error { return t.err }

func (t *Tx) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// params are the values of a statement's placeholders.
type params = []any

// exec runs a statement, and returns the number of rows that it changed.
func (t *Tx) exec(statement string, values ...any) int64 {
	if t.err != nil {
		return 0
	}
	result, err := t.tx.Exec(statement, values...)
	if err != nil {
		t.fail(err)
		return 0
	}
	changed, err := result.RowsAffected()
	t.fail(err)
	return changed
}

// rows scans each row of a query into columns, and then calls found.
func (t *Tx) rows(query string, values params, found func(), columns ...any) {
	if t.err != nil {
		return
	}
	rows, err := t.tx.Query(query, values...)
	if err != nil {
		t.fail(err)
		return
	}
	for t.err == nil && rows.Next() {
		if t.fail(rows.Scan(columns...)); t.err == nil {
			found()
		}
	}
	t.fail(errors.Join(rows.Err(), rows.Close()))
}

// row scans a query's one row into columns, and reports whether there was one.
func (t *Tx) row(query string, values params, columns ...any) (found bool) {
	t.rows(query, values, func() { found = true }, columns...)
	return found
}

func (t *Tx) exists(query string, values ...any) bool {
	return t.row(query+" LIMIT 1", values, new(int))
}
