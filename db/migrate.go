package db

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// A version is the number of a migration. A file that is not set up yet has version 0.
type version int64

// schemaVersion is the last migration.
const schemaVersion version = 10

// setUpPatience is how long another process may take to set a new file up.
const setUpPatience = time.Minute

// migrate takes the solver's lock only if there is something to do, so that a file being solved can be opened.
func migrate(ctx context.Context, s *Store) error {
	for started, locked := time.Now(), false; ; locked = true {
		// The holder of the lock may have set the file up and gone on to solve it.
		found, err := versionOf(ctx, s)
		if found == schemaVersion || err != nil {
			return err
		}
		// Nobody solves a new file, so its lock is about to be released.
		if locked && (found > 0 || time.Since(started) > setUpPatience) {
			return ErrLocked
		}
		if unlock, err := s.Lock(ctx); err == nil {
			return errors.Join(applyMigrations(ctx, s), unlock())
		} else if !errors.Is(err, ErrLocked) {
			return err
		}
	}
}

func versionOf(ctx context.Context, s *Store) (found version, err error) {
	err = s.View(ctx, func(tx *Tx) error {
		found = versionIn(tx)
		return nil
	})
	if found > schemaVersion {
		return found, ErrNewer
	}
	return found, err
}

func versionIn(t *Tx) (found version) {
	if t.exists("SELECT 1 FROM sqlite_schema WHERE name = 'goose_db_version'") {
		t.row("SELECT coalesce(max(version_id), 0) FROM goose_db_version", nil, &found)
	}
	return found
}

// applyMigrations needs the lock.
func applyMigrations(ctx context.Context, s *Store) error {
	// Another process may have done the work while this one waited.
	found, err := versionOf(ctx, s)
	if found == schemaVersion || err != nil {
		return err
	}
	// The mark comes first, so that a file is never seen with content but without it.
	if err := s.execPatiently(ctx, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA journal_mode = WAL", applicationID)); err != nil {
		return err
	}
	folder, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	return upgrade(ctx, s, found, folder)
}

// upgrade changes no file that holds work unless a copy of it is safe. Earlier releases can still open that.
func upgrade(ctx context.Context, s *Store, found version, folder fs.FS) error {
	if found > 0 {
		if err := s.CopyTo(ctx, s.CopyName(fmt.Sprint("schema", found))); err != nil {
			return fmt.Errorf("this release must upgrade the file, and first keeps a copy: %w", err)
		}
	}
	pool := connect(s.path, patientSettings)
	defer pool.Close()
	provider, err := goose.NewProvider(goose.DialectSQLite3, pool, folder, goose.WithGoMigrations(
		goose.NewGoMigration(movesOldFacts, &goose.GoFunc{RunTx: moveOldFacts}, nil)))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
