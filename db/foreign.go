package db

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"lastpiece/db/lsm"
)

// ViewForeign runs read on a snapshot of someone else's file, which it neither migrates nor changes in any way.
// The file may be of an older release, so read must keep to EachFact and the other tables of the first
// schema. Errors do not name the file.
func ViewForeign(ctx context.Context, path string, read func(*Tx) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	if IsLog(path) {
		return ErrNotOurs
	}
	// Even a reader makes a log and its index beside a file that has none, unless it is told that the file is at rest.
	settings := readSettings + "&mode=ro"
	if _, err := os.Stat(path + "-wal"); errors.Is(err, os.ErrNotExist) {
		settings += "&immutable=1"
	}
	s := &Store{path: path, read: connect(path, settings), cache: lsm.NewCache()}
	openStores.Store(s, nil)
	defer openStores.Delete(s)
	var cause error
	err = s.View(ctx, func(tx *Tx) error {
		if cause = tx.checkForeign(); cause == nil {
			cause = read(tx)
		}
		return cause
	})
	if cause != nil {
		err = cause
	}
	if errors.Is(causeOf(err), ErrDamaged) {
		err = fmt.Errorf("%w or cut short: %w", ErrDamaged, err)
	}
	return errors.Join(err, s.read.Close())
}

func (t *Tx) checkForeign() error {
	var id int64
	t.row("PRAGMA application_id", nil, &id)
	if t.err == nil && id != applicationID {
		return ErrNotOurs
	}
	// A view could stand in for a table, and compute rows without end.
	if t.exists("SELECT 1 FROM sqlite_schema WHERE type = 'view'") {
		return fmt.Errorf("%w: it holds a view", ErrDamaged)
	}
	if versionIn(t) > schemaVersion {
		return ErrNewer
	}
	t.hasOldFacts = t.exists("SELECT 1 FROM sqlite_schema WHERE name = 'facts'")
	return t.err
}
