package db

import (
	"path/filepath"
	"testing"
)

func TestTheLogGrowsWithTheFile(t *testing.T) {
	s := openAt(t, filepath.Join(t.TempDir(), "large.db"))
	for _, step := range []struct{ addedBytes, logPages int }{{0, 1000}, {20 << 20, 2048}, {20 << 20, 4096}} {
		var logPages int
		must(t, s.Update(t.Context(), func(tx *Tx) error {
			tx.exec("CREATE TABLE IF NOT EXISTS ballast (weight BLOB)")
			tx.exec("INSERT INTO ballast VALUES (zeroblob(?))", step.addedBytes)
			tx.Facts().PutWins(nil)
			tx.row("PRAGMA wal_autocheckpoint", nil, &logPages)
			return nil
		}))
		if logPages != step.logPages {
			t.Errorf("the log may hold %d pages, not %d", logPages, step.logPages)
		}
	}
}
