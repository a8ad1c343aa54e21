package db

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"lastpiece/db/record"
)

func addNote(t testing.TB, s *Store, text string) {
	t.Helper()
	update(t, s, func(tx *Tx) {
		tx.Decisions().AddDecision(record.Decision{Action: record.Note, Line: lineOf(t, "e3"), Text: text})
	})
}

func notesIn(t testing.TB, s *Store) (notes []string) {
	t.Helper()
	must(t, s.View(t.Context(), func(tx *Tx) error {
		for _, decision := range tx.Decisions().All() {
			notes = append(notes, decision.Text)
		}
		return nil
	}))
	return notes
}

func TestACopyHoldsWhatIsCommittedAndWaitsForNoWriter(t *testing.T) {
	s, path := newStore(t), filepath.Join(t.TempDir(), "it's 100% a copy.db")
	addNote(t, s, "still in the log")
	update(t, s, func(tx *Tx) {
		tx.Decisions().AddDecision(record.Decision{Action: record.Note, Line: lineOf(t, "e4"), Text: "under way"})
		must(t, s.CopyTo(t.Context(), path, nil))
	})
	if files := folderContents(t, filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the copy is %d files", len(files))
	}
	copied := openAt(t, path)
	var mode string
	must(t, copied.write.QueryRow("PRAGMA journal_mode").Scan(&mode))
	if notes := notesIn(t, copied); mode != "wal" || !cmp.Equal(notes, []string{"still in the log"}) {
		t.Errorf("the copy has the journal mode %q and the notes %q", mode, notes)
	}
}

func TestAGrowingCopyIsReported(t *testing.T) {
	path, sizes := filepath.Join(t.TempDir(), "draft"), make(chan uint64, 1000)
	defer watchSize(path, func(bytes uint64) { sizes <- bytes })()
	for _, want := range []uint64{3, 5000} {
		must(t, os.WriteFile(path, make([]byte, want), 0o600))
		for got, late := uint64(0), time.After(time.Minute); got != want; {
			select {
			case got = <-sizes:
			case <-late:
				t.Fatalf("%d bytes were never reported", want)
			}
		}
	}
}

func TestAFailedCopyChangesNothing(t *testing.T) {
	s, folder := newStore(t), t.TempDir()
	for _, name := range []string{"taken.db", "gone.db-wal"} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte("earlier"), 0o644))
	}
	before := folderContents(t, folder)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := s.CopyTo(stopped, filepath.Join(folder, "new.db"), func(uint64) {}); !errors.Is(err, context.Canceled) {
		t.Errorf("when stopped: got %v", err)
	}
	for path, want := range map[string]string{
		s.Path():                              "exists already",
		filepath.Join(folder, "taken.db"):     "exists already",
		filepath.Join(folder, "gone.db"):      "log of an earlier database",
		filepath.Join(folder, "no", "new.db"): "no folder",
	} {
		if err := s.CopyTo(t.Context(), path, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	if !cmp.Equal(before, folderContents(t, folder)) {
		t.Error("the folder changed")
	}
}

// withNextMigration is the migrations of a later release.
func withNextMigration(t *testing.T, statements string) fs.FS {
	next := fstest.MapFS{fmt.Sprintf("%04d_next.sql", schemaVersion+1): {Data: []byte("-- +goose Up\n" + statements)}}
	known, err := migrations.ReadDir("migrations")
	must(t, err)
	for _, file := range known {
		content, err := migrations.ReadFile("migrations/" + file.Name())
		must(t, err)
		next[file.Name()] = &fstest.MapFile{Data: content}
	}
	return next
}

func TestAMigrationFirstKeepsACopyThatThisReleaseOpens(t *testing.T) {
	s := newStore(t)
	copies := func() []string {
		names, err := filepath.Glob(filepath.Join(filepath.Dir(s.Path()), "test-schema*.db"))
		must(t, err)
		return names
	}
	if len(copies()) > 0 {
		t.Fatal("a new file was copied")
	}
	addNote(t, s, "months of work")

	if err := upgrade(t.Context(), s, schemaVersion, withNextMigration(t, "DROP TABLE decisions; DROP TABLE no_such;")); err == nil {
		t.Fatal("a faulty migration passed")
	}
	if notes := notesIn(t, s); len(notes) != 1 {
		t.Errorf("a faulty migration left the notes %q", notes)
	}
	must(t, upgrade(t.Context(), s, schemaVersion, withNextMigration(t, "DROP TABLE decisions;")))
	if _, err := Open(s.Path()); !errors.Is(err, ErrNewer) || !strings.Contains(err.Error(), "update Lastpiece") {
		t.Errorf("the upgraded file gives %v", err)
	}
	if len(copies()) != 1 {
		t.Fatalf("two attempts left the copies %q", copies())
	}
	for _, name := range copies() {
		if notes := notesIn(t, openAt(t, name)); len(notes) != 1 {
			t.Errorf("%s has the notes %q", name, notes)
		}
	}
}

func TestAFullDiskLosesOnlyTheWriteThatMeetsIt(t *testing.T) {
	s := newStore(t)
	addNote(t, s, "before")
	limitPages := func(pages int) {
		_, err := s.write.Exec(fmt.Sprint("PRAGMA max_page_count = ", pages))
		must(t, err)
	}
	limitPages(1) // SQLite raises that to the present size
	err := s.Update(t.Context(), func(tx *Tx) error {
		tx.Decisions().AddDecision(record.Decision{Action: record.Note, Line: lineOf(t, "e3"), Text: "small"})
		tx.Decisions().AddDecision(record.Decision{Action: record.Note, Line: lineOf(t, "e3"), Text: strings.Repeat("large ", 10_000)})
		return nil
	})
	if !errors.Is(err, ErrDiskFull) || !strings.Contains(err.Error(), "make room") {
		t.Errorf("got %v", err)
	}
	limitPages(1 << 20)
	addNote(t, s, "after")
	if notes := notesIn(t, s); !cmp.Equal(notes, []string{"before", "after"}) {
		t.Errorf("got %q", notes)
	}
}

func TestADamagedPageIsFoundAndNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	s, err := Open(path)
	must(t, err)
	addNote(t, s, "a note")
	if flaws, err := s.Integrity(t.Context()); len(flaws) > 0 || err != nil {
		t.Fatalf("a sound file has %q, %v", flaws, err)
	}
	var offset int
	must(t, s.read.QueryRow("SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE name = 'decisions'").Scan(&offset))
	must(t, s.Close())
	content, err := os.ReadFile(path)
	must(t, err)
	clear(content[offset : offset+100])
	must(t, os.WriteFile(path, content, 0o644))

	s, err = Open(path)
	must(t, err)
	defer s.Close()
	if flaws, err := s.Integrity(t.Context()); len(flaws) == 0 || err != nil {
		t.Errorf("got %q, %v", flaws, err)
	}
	err = s.View(t.Context(), func(tx *Tx) error { tx.Decisions().All(); return nil })
	if !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "backup") {
		t.Errorf("reading gives %v", err)
	}
}
