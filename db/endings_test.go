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
			tx.Facts().PutWins(map[board.Key][]proof.Win{ending.Key(): win, opening.Key(): win})
			tx.exec("DROP TABLE endings")
			tx.exec(string(migration))
			if got, other := tx.Facts().Endings(variant, StoredEnding), tx.Facts().Endings(1-variant, StoredEnding); !slices.Equal(got, []string{AnyMaterial}) || other != nil {
				t.Errorf("%v: got %q, and %q for the other variant", variant, got, other)
			}
		})
	}
}
