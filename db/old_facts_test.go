package db

import (
	"database/sql"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pressly/goose/v3"

	"lastpiece/board"
	"lastpiece/board/proof"
)

func allFacts(tx *Tx) map[board.Key][]proof.Win {
	facts := map[board.Key][]proof.Win{}
	tx.Facts().EachFact(func(key board.Key, wins []proof.Win) { facts[key] = wins })
	return facts
}

// schema8 makes a file as the last release with rows of facts did, and runs statements on it.
func schema8(t *testing.T) (path string, old *sql.DB, run func(statement string, values ...any)) {
	path = filepath.Join(t.TempDir(), "old.db")
	old = connect(path, "_synchronous=OFF")
	t.Cleanup(func() { must(t, old.Close()) })
	run = func(statement string, values ...any) {
		_, err := old.Exec(statement, values...)
		must(t, err)
	}
	run(fmt.Sprintf("PRAGMA application_id = %d", applicationID))
	folder, err := fs.Sub(migrations, "migrations")
	must(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, old, folder)
	must(t, err)
	_, err = provider.UpTo(t.Context(), 8)
	must(t, err)
	return path, old, run
}

func TestAnUpgradeThatIsCutShortLeavesSchema8AndNoPileOfCopies(t *testing.T) {
	path, old, run := schema8(t)
	copies := func() []string {
		names, err := filepath.Glob(filepath.Join(filepath.Dir(path), "old*-[su][cp]*"))
		must(t, err)
		return names
	}
	run("CREATE TRIGGER cut BEFORE INSERT ON goose_db_version WHEN new.version_id = 10 BEGIN SELECT raise(ABORT, 'cut'); END")
	if _, err := Open(path); err == nil {
		t.Fatal("the upgrade was not cut short")
	}
	var found, blocks int
	must(t, old.QueryRow("SELECT max(version_id), (SELECT count(*) FROM sqlite_schema WHERE name = 'blocks') FROM goose_db_version").Scan(&found, &blocks))
	if found != 8 || blocks != 0 || len(copies()) > 0 || !NeedsUpgrade(t.Context(), path) {
		t.Fatalf("left are schema %d, %d tables of blocks, and the copies %q", found, blocks, copies())
	}
	run("DROP TRIGGER cut")
	// A kill leaves one of these.
	pending := path + "-upgrading-from-8"
	must(t, os.WriteFile(pending, []byte("out of date"), 0o644))
	must(t, os.WriteFile(pending+".part", []byte("half"), 0o644))
	for range 2 {
		openAt(t, path)
		kept := copies()
		if len(kept) != 1 || !strings.Contains(kept[0], "old-schema8-") || !NeedsUpgrade(t.Context(), kept[0]) || NeedsUpgrade(t.Context(), path) {
			t.Fatalf("the copies are %q", kept)
		}
		// So does a kill just after the commit.
		must(t, os.Rename(kept[0], pending))
	}
}

func TestAnUpgradeKeepsEveryWinAndEdge(t *testing.T) {
	path, old, run := schema8(t)
	random := rand.New(rand.NewPCG(1, 1))
	keys, facts, edges := randomKeys(random, 200), map[board.Key][]proof.Win{}, map[Edge]bool{}
	for _, key := range keys[:150] {
		facts[key] = []proof.Win{randomWin(random), randomWin(random)}[random.IntN(2):]
		run("INSERT INTO facts VALUES (?, ?)", packed(key), encodeWins(facts[key]))
		edge := Edge{keys[100+random.IntN(100)], key, board.Move(random.IntN(1 << 15))}
		edges[edge] = true
		run("INSERT INTO edges VALUES (?, ?, ?)", packed(edge.Child), packed(edge.Parent), edge.Move)
	}
	must(t, ViewForeign(t.Context(), path, func(tx *Tx) error {
		if !maps.EqualFunc(allFacts(tx), facts, slices.Equal) {
			t.Error("an import would find other facts")
		}
		return nil
	}))
	unreadable := keys[199]
	run("INSERT INTO facts VALUES (x'01', x'02'), (?, x'03')", packed(unreadable))
	must(t, old.Close())

	update(t, openAt(t, path), func(tx *Tx) {
		found := tx.UnreadableFacts()
		if len(found) != 1 || found[0].Position != unreadable {
			t.Fatalf("unreadable are %+v", found)
		}
		tx.DeleteUnreadable(found[0])
		if !maps.EqualFunc(allFacts(tx), facts, slices.Equal) {
			t.Error("the facts have changed")
		}
		if got := tx.Facts().EdgesTo(keys...); len(got) != len(edges) || slices.ContainsFunc(got, func(e Edge) bool { return !edges[e] }) {
			t.Errorf("got %d edges, want %d", len(got), len(edges))
		}
	})
}
