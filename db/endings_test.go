package db

import (
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
)

func TestAnUpgradeListsTheEndingsOfEarlierWinsAsAnyMaterial(t *testing.T) {
	migration, err := migrations.ReadFile("migrations/0007_endings.sql")
	must(t, err)
	for variant := range board.Variant(2) {
		s := newStore(t)
		ending, err := board.ParseFEN(variant, "7k/7p/8/8/8/8/8/KRR5 b")
		must(t, err)
		opening, win := board.Start(1-variant), []proof.Win{{Plies: 2, DTZ: 1, Trust: proof.Proven}}
		update(t, s, func(tx *Tx) {
			tx.exec("CREATE TABLE facts (position, wins)")
			tx.exec("INSERT INTO facts VALUES (?1, ?3), (?2, ?3)", packed(ending.Key()), packed(opening.Key()), encodeWins(win))
			tx.exec("DROP TABLE endings")
			tx.exec(string(migration))
			if got, other := tx.Facts().Endings(variant, StoredEnding), tx.Facts().Endings(1-variant, StoredEnding); !slices.Equal(got, []string{AnyMaterial}) || other != nil {
				t.Errorf("%v: got %q, and %q for the other variant", variant, got, other)
			}
		})
	}
}
