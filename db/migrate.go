package db

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/pressly/goose/v3"

	"lastpiece/internal/wholefile"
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
		if err != nil {
			return err
		}
		if found == schemaVersion {
			// A kill may have come just after the commit. The copy is safe under either name.
			_ = keepCopies(s, found)
			return nil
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

// NeedsUpgrade reports whether Open would first copy and upgrade the file, which takes long for a large one.
func NeedsUpgrade(ctx context.Context, path string) bool {
	var found version
	return IsDatabase(path) && ViewForeign(ctx, path, func(tx *Tx) error {
		found = versionIn(tx)
		return nil
	}) == nil && found > 0 && found < schemaVersion
}

// upgrade changes no file that holds work unless a copy of it is safe. Earlier releases can still open that.
// The copy gets its own name only once the file has moved on, so attempts that fail do not pile copies up.
func upgrade(ctx context.Context, s *Store, found version, folder fs.FS) error {
	if found == 0 {
		return runMigrations(ctx, s, folder)
	}
	// The file may have been worked on since an earlier attempt.
	pending := pendingCopy(s, found)
	_ = os.Remove(pending)
	draft := wholefile.NewDraft(pending)
	draft.Hidden = pending + ".part"
	if err := s.writeDraft(ctx, draft); err != nil {
		return fmt.Errorf("this release must upgrade the file, and cannot first keep a copy beside it: %w", err)
	}
	err := runMigrations(ctx, s, folder)
	now, readErr := versionOf(ctx, s)
	if readErr == nil && now == found {
		_ = os.Remove(pending)
	}
	return errors.Join(err, keepCopies(s, now))
}

func pendingCopy(s *Store, of version) string { return fmt.Sprint(s.path, "-upgrading-from-", of) }

// keepCopies names the copies of the versions that the file has left behind. Another process may be doing the same.
func keepCopies(s *Store, now version) error {
	for old := version(1); old < now; old++ {
		if pending := pendingCopy(s, old); exists(pending) {
			if err := os.Rename(pending, s.CopyName(fmt.Sprint("schema", old))); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

func runMigrations(ctx context.Context, s *Store, folder fs.FS) error {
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
