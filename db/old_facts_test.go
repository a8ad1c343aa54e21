package db

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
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

func TestAnUpgradeKeepsEveryWinAndEdge(t *testing.T) {
	path, random := filepath.Join(t.TempDir(), "old.db"), rand.New(rand.NewPCG(1, 1))
	old := connect(path, "_synchronous=OFF")
	run := func(statement string, values ...any) {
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
