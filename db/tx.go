package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/lsm"

	"github.com/mattn/go-sqlite3"
)

// A Tx is a transaction. It is for one goroutine, and ends with the function that was given it.
type Tx struct {
	// Passing, if set, hears now and then how far a pass over all facts has come. Each pass counts from 0.
	Passing func(board.Positions)

	// A sql.Tx would start a goroutine for every query, which costs as much as the query.
	connection connection
	ctx        context.Context
	err        error
	// overrides holds those of each solution that has been asked for, until a decision is stored.
	overrides map[overridesKey]map[board.Key]board.Move

	// tree holds the wins and edges. It is nil until they are first needed.
	tree  *lsm.Tree
	cache *lsm.Cache
	// hasOldFacts marks someone else's file that keeps them as rows.
	hasOldFacts bool
	// latestOf is set in ViewLatest.
	latestOf *Store
}

type connection interface {
	ExecContext(ctx context.Context, statement string, values ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, values ...any) (*sql.Rows, error)
}

// View runs read on a snapshot of the file. It never waits for a writer.
func (s *Store) View(ctx context.Context, read func(*Tx) error) error {
	return s.transact(ctx, s.read, "BEGIN", read)
}

// ViewLatest runs read without a snapshot: each call sees the file as it is then. Wins and WinsAt are RecentWins, and
// any other use of the wins or edges fails.
func (s *Store) ViewLatest(ctx context.Context, read func(*Tx) error) error {
	tx := &Tx{connection: s.read, ctx: ctx, latestOf: s}
	err := read(tx)
	if tx.Err() != nil {
		return cmp.Or(ctx.Err(), s.named(tx.err))
	}
	return err
}

// Update runs write alone among writers, and commits unless it or one of its calls failed.
func (s *Store) Update(ctx context.Context, write func(*Tx) error) error {
	return s.transact(ctx, s.write, "BEGIN IMMEDIATE", write)
}

// RecentWins is Wins without the cost of a transaction. It knows of all that this Store has written or read, but may
// miss what another process has changed since.
func (s *Store) RecentWins(key board.Key) ([]proof.Win, error) { return s.recentWins(treeKey(key)) }

func (s *Store) recentWins(key lsm.Key) (wins []proof.Win, err error) {
	if tree := lsm.Latest(blocks{&Tx{connection: s.read, ctx: context.Background()}}, s.cache); tree != nil {
		if wins, err := winsIn(tree, key); err == nil {
			return wins, nil
		}
	}
	err = s.View(context.Background(), func(tx *Tx) error {
		wins = tx.Facts().wins(key)
		return nil
	})
	return wins, err
}

// transact fails with ctx's error, and stores nothing, if ctx ends before the commit. From then on each call of the Tx
// returns at once, so long work needs no checks of its own.
func (s *Store) transact(ctx context.Context, pool *sql.DB, begin string, body func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	connection, err := connectionOf(ctx, pool)
	if err != nil {
		return cmp.Or(ctx.Err(), s.named(err))
	}
	tx, committed := &Tx{connection: connection, ctx: ctx, cache: s.cache}, false
	defer func() {
		if !committed {
			// This fails only if there is no transaction left, as when SQLite has rolled back by itself.
			_, _ = connection.ExecContext(context.Background(), "ROLLBACK")
		}
		_ = connection.Close()
	}()
	tx.fail(whenFree(ctx, connection, begin))
	if tx.err == nil {
		err = body(tx)
	}
	if err == nil {
		tx.flushTree()
		tx.exec("COMMIT")
	}
	// The body's own error may be only a consequence of finding nothing.
	switch {
	case err == nil && tx.err == nil:
		committed = true
		if tx.tree != nil {
			tx.tree.Committed()
		}
	case tx.Err() == nil:
	case errors.Is(tx.err, ctx.Err()):
		err = ctx.Err()
	default:
		err = s.named(tx.err)
	}
	return err
}

// A namedError says which file has failed.
type namedError struct {
	error
	path string
}

func (e namedError) Error() string { return fmt.Sprintf("database %s: %v", e.path, e.error) }

func (e namedError) Unwrap() error { return e.error }

func (s *Store) named(err error) error {
	if errors.As(err, new(namedError)) {
		return err
	}
	return namedError{withRemedy(err), s.path}
}

// openTree reports whether the tree can be used.
func (t *Tx) openTree() bool {
	if t.latestOf != nil {
		t.fail(errors.New("edges and lists of wins need a snapshot"))
	}
	if t.Err() == nil && t.tree == nil {
		var err error
		t.tree, err = lsm.Open(blocks{t}, t.cache)
		t.fail(err)
	}
	return t.err == nil
}

func (t *Tx) flushTree() {
	if t.tree != nil && t.Err() == nil {
		t.fail(t.tree.Flush(lsm.DefaultPace))
	}
}

// Err is the first failure so far. The end of the transaction's context is one.
func (t *Tx) Err() error {
	t.fail(t.ctx.Err())
	return t.err
}

func (t *Tx) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// params are the values of a statement's placeholders.
type params = []any

// exec runs a statement, and returns the number of rows that it changed.
func (t *Tx) exec(statement string, values ...any) int64 {
	if t.Err() != nil {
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
	if t.Err() != nil {
		return
	}
	rows, err := t.connection.QueryContext(context.Background(), query, values...)
	if err != nil {
		t.fail(err)
		return
	}
	for t.Err() == nil && rows.Next() {
		t.fail(rows.Scan(columns...))
		if t.err == nil {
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

// writerPatience outlasts another writer's longest transaction, such as a repair.
const writerPatience = 2 * time.Minute

// whenFree runs a statement as soon as no other process writes, unless ctx ends first.
func whenFree(ctx context.Context, connection *sql.Conn, statement string) error {
	for started := time.Now(); ctx.Err() == nil; time.Sleep(time.Millisecond) {
		_, err := connection.ExecContext(context.Background(), statement)
		if failure, _ := errors.AsType[sqlite3.Error](err); failure.Code != sqlite3.ErrBusy || time.Since(started) > writerPatience {
			return err
		}
	}
	return ctx.Err()
}

// connectionOf waits for a connection. Opening one reads the file, which another process may hold for a moment.
func connectionOf(ctx context.Context, pool *sql.DB) (*sql.Conn, error) {
	for started := time.Now(); ; time.Sleep(time.Millisecond) {
		connection, err := pool.Conn(ctx)
		if failure, _ := errors.AsType[sqlite3.Error](err); failure.Code != sqlite3.ErrBusy || time.Since(started) > writerPatience {
			return connection, err
		}
	}
}

// A Tx reaches each group of tables through a type of its own.
type (
	// FactTables hold wins, the edges between them, and the sources of unproven ones. Only package facts writes them.
	FactTables struct{ *Tx }
	// BoundTables hold lower bounds and refutations. Only package facts writes them.
	BoundTables struct{ *Tx }
	// SolutionTables hold solutions with their pins, sizes and times.
	SolutionTables struct{ *Tx }
	// DecisionTables hold people's decisions.
	DecisionTables struct{ *Tx }
	// ReviewTables hold the review queue and its suggestions.
	ReviewTables struct{ *Tx }
	// RequestTables hold people's requests for analysis.
	RequestTables struct{ *Tx }
	// SearchTables hold what only orders the work: open positions, tries at shortening and engine analyses.
	SearchTables struct{ *Tx }
	// TeamTables hold tokens, credits and receipts.
	TeamTables struct{ *Tx }
)

// Facts gives the FactTables.
func (t *Tx) Facts() FactTables { return FactTables{t} }

// Bounds gives the BoundTables.
func (t *Tx) Bounds() BoundTables { return BoundTables{t} }

// Solutions gives the SolutionTables.
func (t *Tx) Solutions() SolutionTables { return SolutionTables{t} }

// Decisions gives the DecisionTables.
func (t *Tx) Decisions() DecisionTables { return DecisionTables{t} }

// Reviews gives the ReviewTables.
func (t *Tx) Reviews() ReviewTables { return ReviewTables{t} }

// Requests gives the RequestTables.
func (t *Tx) Requests() RequestTables { return RequestTables{t} }

// Search gives the SearchTables.
func (t *Tx) Search() SearchTables { return SearchTables{t} }

// Team gives the TeamTables.
func (t *Tx) Team() TeamTables { return TeamTables{t} }
