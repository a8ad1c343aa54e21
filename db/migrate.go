package db

import (
	"context"
	"embed"
	"errors"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// schemaVersion is the number of the last migration.
const schemaVersion = 1

// migrate takes the solver's lock only if there is something to do, so that a file being solved can be opened.
func (s *Store) migrate(ctx context.Context) error {
	if current, err := s.isCurrent(ctx); current || err != nil {
		return err
	}
	unlock, err := s.Lock(ctx)
	if errors.Is(err, ErrLocked) {
		// Another process may have set the file up and gone on to solve it.
		if current, _ := s.isCurrent(ctx); current {
			return nil
		}
	}
	if err != nil {
		return err
	}
	return errors.Join(s.applyMigrations(ctx), unlock())
}

func (s *Store) isCurrent(ctx context.Context) (bool, error) {
	var version int64
	err := s.View(ctx, func(tx *Tx) error {
		if tx.exists("SELECT 1 FROM sqlite_schema WHERE name = 'goose_db_version'") {
			tx.row("SELECT coalesce(max(version_id), 0) FROM goose_db_version", nil, &version)
		}
		return nil
	})
	if version > schemaVersion {
		return false, ErrNewer
	}
	return version == schemaVersion, err
}

func (s *Store) applyMigrations(ctx context.Context) error {
	if _, err := s.write.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	folder, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.write, folder)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
