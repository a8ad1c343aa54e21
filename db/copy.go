package db

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"lastpiece/internal/periodic"
	"lastpiece/internal/wholefile"
)

// errCopyExists is returned by CopyTo for a name that is taken.
var errCopyExists = errors.New("it exists already, and a backup replaces nothing")

// CopyTo writes a snapshot of the file to a new one, whole or not at all. It holds up no writer.
// written, which may be nil, hears the bytes so far a few times a second, on another goroutine.
func (s *Store) CopyTo(ctx context.Context, path string, written func(bytes uint64)) error {
	if err := s.copyTo(ctx, path, written); err != nil {
		return fmt.Errorf("cannot write the backup %s: %w", path, withCause(err))
	}
	return nil
}

func (s *Store) copyTo(ctx context.Context, path string, written func(uint64)) error {
	if exists(path) {
		return errCopyExists
	}
	if exists(path + "-wal") {
		return fmt.Errorf("%s-wal is the log of an earlier database, and would damage it", path)
	}
	// SQLite would take a relative name that starts with "file:" for an address.
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return err
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	}
	draft := wholefile.NewDraft(filepath.Join(folder, filepath.Base(path)))
	if written != nil {
		defer watchSize(draft.Hidden, written)()
	}
	return s.writeDraft(ctx, draft)
}

// watchSize stands in for progress, of which VACUUM tells nothing. Nothing is reported after stop has returned.
func watchSize(path string, report func(bytes uint64)) (stop func()) {
	return periodic.Every(200*time.Millisecond, func() {
		if info, err := os.Stat(path); err == nil {
			report(uint64(info.Size()))
		}
	})
}

// writeDraft replaces what a killed process has left of the same draft.
func (s *Store) writeDraft(ctx context.Context, draft wholefile.Draft) error {
	discard := func() {
		for _, suffix := range []string{"", "-journal", "-wal", "-shm"} {
			_ = os.Remove(draft.Hidden + suffix)
		}
	}
	discard()
	defer discard()
	if err := s.writeSnapshot(ctx, draft.Hidden); err != nil {
		return err
	}
	return draft.Commit()
}

func (s *Store) writeSnapshot(ctx context.Context, path string) error {
	// The readers' connections refuse VACUUM, and the writer's would keep the solver waiting. FULL flushes the copy.
	source := connect(s.path, "_busy_timeout=120000&_synchronous=FULL")
	_, err := source.ExecContext(ctx, "VACUUM INTO ?", path)
	if err := errors.Join(err, source.Close()); err != nil {
		return err
	}
	// VACUUM does not carry the journal mode over, and without a log the copy's readers and solver would block each other.
	snapshot := connect(path, "_synchronous=FULL")
	_, err = snapshot.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	return errors.Join(err, snapshot.Close())
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// CopyName is a free name beside the file, as in "e3-backup-20260131-184502.db" for the label "backup".
func (s *Store) CopyName(label string) string {
	extension := filepath.Ext(s.path)
	stem := fmt.Sprintf("%s-%s-%s", strings.TrimSuffix(s.path, extension), label, time.Now().Format("20060102-150405"))
	name := stem + extension
	for number := 2; exists(name); number++ {
		name = fmt.Sprintf("%s-%d%s", stem, number, extension)
	}
	return name
}
