package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// A Tx is a transaction. It is for one goroutine, and ends with the function that was given it.
type Tx struct {
	// A sql.Tx would start a goroutine for every query, which costs as much as the query.
	connection *sql.Conn
	err        error
}

// View runs read on a snapshot of the file. It never waits for a writer.
func (s *Store) View(ctx context.Context, read func(*Tx) error) error {
	return s.transact(ctx, s.read, "BEGIN", read)
}

// Update runs write alone among writers, and commits unless it or one of its calls failed.
func (s *Store) Update(ctx context.Context, write func(*Tx) error) error {
	return s.transact(ctx, s.write, "BEGIN IMMEDIATE", write)
}

// transact looks at ctx only before it starts: work that is under way is finished, not thrown away.
func (s *Store) transact(ctx context.Context, pool *sql.DB, begin string, body func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	connection, err := pool.Conn(context.Background())
	if err != nil {
		return s.named(err)
	}
	tx, committed := &Tx{connection: connection}, false
	defer func() {
		if !committed {
			// This fails only if there is no transaction left, as when SQLite has rolled back by itself.
			_, _ = connection.ExecContext(context.Background(), "ROLLBACK")
		}
		_ = connection.Close()
	}()
	if tx.exec(begin); tx.err == nil {
		err = body(tx)
	}
	if err == nil {
		tx.exec("COMMIT")
	}
	if tx.err != nil {
		// The body's own error may be only a consequence of finding nothing.
		return s.named(tx.err)
	}
	committed = err == nil
	return err
}

// A namedError says which file has failed.
type namedError struct {
	error
	path string
}

func (e namedError) Error() string { return fmt.Sprintf("database %s: %v", e.path, e.error) }

func (e namedError) Unwrap() error { return e.error }

func (s *Store) named(err error) error { return namedError{withRemedy(err), s.path} }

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
	result, err := t.connection.ExecContext(context.Background(), statement, values...)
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
	rows, err := t.connection.QueryContext(context.Background(), query, values...)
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

// Stop ends the listing in progress, and fails the transaction.
func (t *Tx) Stop(cause error) { t.fail(cause) }
