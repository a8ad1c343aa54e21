package db

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/pressly/goose/v3"
	"golang.org/x/sync/errgroup"

	"lastpiece/board"
	"lastpiece/db/record"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openAt opens a store that is checked and closed when the test ends.
func openAt(t testing.TB, path string) *Store {
	t.Helper()
	s, err := Open(path)
	must(t, err)
	t.Cleanup(func() {
		var verdict string
		must(t, s.write.QueryRow("PRAGMA integrity_check").Scan(&verdict))
		if verdict != "ok" {
			t.Errorf("integrity check: %s", verdict)
		}
		must(t, s.Close())
	})
	return s
}

func newStore(t testing.TB) *Store { return openAt(t, filepath.Join(t.TempDir(), "test.db")) }

func update(t testing.TB, s *Store, write func(*Tx)) {
	t.Helper()
	must(t, s.Update(t.Context(), func(tx *Tx) error { write(tx); return nil }))
}

func lineOf(t testing.TB, moves string) board.Line {
	t.Helper()
	line, err := board.ParseLine(board.Start(board.Antichess), moves)
	must(t, err)
	return line
}

func keyOf(t testing.TB, moves string) board.Key {
	end := lineOf(t, moves).End()
	return end.Key()
}

func folderContents(t *testing.T, folder string) map[string]string {
	entries, err := os.ReadDir(folder)
	must(t, err)
	contents := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		must(t, err)
		contents[entry.Name()] = string(data)
	}
	return contents
}

func TestFilesThatAreNotOursAreRefusedUntouched(t *testing.T) {
	run := func(path, statements string) {
		file := connect(path, "")
		_, err := file.Exec(statements)
		must(t, errors.Join(err, file.Close()))
	}
	text := func(content string) func(string) {
		return func(path string) { must(t, os.WriteFile(path, []byte(content), 0o644)) }
	}
	for name, c := range map[string]struct {
		create func(path string)
		want   error
	}{
		"text":            {text("1. e3 g6 2. Ba6 *\n"), ErrNotOurs},
		"one byte":        {text("\n"), ErrNotOurs},
		"another program": {func(path string) { run(path, "PRAGMA journal_mode = WAL; CREATE TABLE notes (text)") }, ErrNotOurs},
		"newer release": {func(path string) {
			s, err := Open(path)
			must(t, err)
			must(t, s.Close())
			run(path, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (1000, true)")
		}, ErrNewer},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			path := filepath.Join(folder, "file.db")
			c.create(path)
			before := folderContents(t, folder)
			if _, err := Open(path); !errors.Is(err, c.want) {
				t.Fatalf("got %v, want %v", err, c.want)
			}
			if !cmp.Equal(before, folderContents(t, folder)) {
				t.Error("the folder changed")
			}
		})
	}
	if _, err := Open(t.TempDir()); !errors.Is(err, ErrNotOurs) {
		t.Errorf("a folder: got %v", err)
	}
}

func TestSchemaVersionIsTheLastMigration(t *testing.T) {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	must(t, err)
	last := version(movesOldFacts)
	for _, file := range files {
		number, err := goose.NumericComponent(file)
		must(t, err)
		last = max(last, version(number))
	}
	if last != schemaVersion {
		t.Errorf("the last migration is %d, but the version is %d", last, schemaVersion)
	}
}

func TestOddNamesAndNewFolders(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "100% #1 & é.db")
	var mode string
	must(t, openAt(t, path).write.QueryRow("PRAGMA journal_mode").Scan(&mode))
	if _, err := os.Stat(path); err != nil || mode != "wal" {
		t.Errorf("journal mode %q, %v", mode, err)
	}
}

func TestManyCanCreateOneFileAtOnce(t *testing.T) {
	for range 5 {
		path := filepath.Join(t.TempDir(), "test.db")
		var group errgroup.Group
		for range 4 {
			group.Go(func() error {
				s, err := Open(path)
				if err != nil {
					return err
				}
				return s.Close()
			})
		}
		must(t, group.Wait())
	}
}

func TestSyncCommitsEvenWhileAReaderHoldsTheLog(t *testing.T) {
	s := newStore(t)
	logSize := func() int64 {
		log, err := os.Stat(s.Path() + "-wal")
		must(t, err)
		return log.Size()
	}
	must(t, s.View(t.Context(), func(reader *Tx) error {
		reader.Solutions().All()
		update(t, s, func(tx *Tx) { tx.Advance(Steered) })
		for range 2 {
			before := logSize()
			must(t, s.Sync(t.Context()))
			if logSize() == before {
				t.Error("nothing was committed, so nothing was flushed")
			}
		}
		return nil
	}))
	const normal = 1
	var level int
	must(t, s.write.QueryRow("PRAGMA synchronous").Scan(&level))
	if level != normal {
		t.Errorf("every later commit waits for the disk, at level %d", level)
	}
}

func TestOneSolverAtATime(t *testing.T) {
	first := newStore(t)
	unlock, err := first.Lock(t.Context())
	must(t, err)
	second := openAt(t, first.Path())
	if _, err := second.Lock(t.Context()); !errors.Is(err, ErrLocked) {
		t.Fatalf("got %v, want ErrLocked", err)
	}
	update(t, second, func(tx *Tx) { tx.Decisions().AddDecision(record.Decision{Action: record.Note, Line: lineOf(t, "e3")}) })
	must(t, unlock())
	unlock, err = second.Lock(t.Context())
	must(t, err)
	must(t, unlock())
}

func TestAFailedCallUndoesItsTransaction(t *testing.T) {
	s := newStore(t)
	err := s.Update(t.Context(), func(tx *Tx) error {
		tx.Solutions().AddSolution(record.Solution{Name: "twice", Root: lineOf(t, "e3")})
		tx.Solutions().AddSolution(record.Solution{Name: "twice", Root: lineOf(t, "e4")})
		return nil
	})
	if err == nil {
		t.Error("two solutions took one name")
	}
	update(t, s, func(tx *Tx) {
		if left := tx.Solutions().All(); len(left) != 0 {
			t.Errorf("left %v", left)
		}
	})
}

func TestWatchHearsAnotherWriter(t *testing.T) {
	watched := newStore(t)
	ctx, cancel := context.WithCancel(t.Context())
	changes, ended := make(chan struct{}, 2), make(chan error)
	go func() { ended <- watched.Watch(ctx, time.Millisecond, func() { changes <- struct{}{} }) }()
	<-changes
	update(t, openAt(t, watched.Path()), func(tx *Tx) { tx.Advance(Steered) })
	<-changes
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestAFileOpensWhileItsCheckpointIsHalfDone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "half.db")
	s := openAt(t, path)
	write := func(statement string) {
		_, err := s.write.ExecContext(t.Context(), statement)
		must(t, err)
	}
	write("CREATE TABLE padding (n)")
	write("INSERT INTO padding VALUES (1)")
	// The reader keeps the last page out of the checkpoint, while the header that counts it goes in.
	reader, err := s.read.BeginTx(t.Context(), nil)
	must(t, err)
	defer func() { must(t, reader.Rollback()) }()
	var n int
	must(t, reader.QueryRow("SELECT n FROM padding").Scan(&n))
	write("UPDATE padding SET n = 2")
	write("PRAGMA wal_checkpoint(PASSIVE)")

	second, err := Open(path)
	must(t, err)
	must(t, second.Close())
	if !IsDatabase(path) {
		t.Error("the file is not known for a database")
	}
}
