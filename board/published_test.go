package board_test

import (
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/shareddata"
)

func positionOf(t *testing.T, row shareddata.Row) board.Position {
	t.Helper()
	variant, err := board.ParseVariant(row["variant"])
	if err != nil {
		t.Fatal(err)
	}
	return mustFEN(t, variant, row["fen"])
}

func TestPublishedPerft(t *testing.T) {
	for _, row := range shareddata.Table(t, "data/perft.tsv") {
		p := positionOf(t, row)
		if got := board.Perft(&p, board.Plies(row.Int(t, "depth"))); got != uint64(row.Int(t, "nodes")) {
			t.Errorf("%v: got %d", row, got)
		}
	}
}

func TestPublishedEndRules(t *testing.T) {
	for _, row := range shareddata.Table(t, "data/end-rules.tsv") {
		p := positionOf(t, row)
		if got := p.Outcome().String(); got != row["outcome"] {
			t.Errorf("%v: got %s", row, got)
		}
	}
}

func TestKnownTraps(t *testing.T) {
	for _, row := range shareddata.Table(t, "data/known-traps.tsv") {
		p := positionOf(t, row)
		if board.Perft(&p, 1) != uint64(row.Int(t, "perft1")) || board.Perft(&p, 3) != uint64(row.Int(t, "perft3")) ||
			p.Outcome().String() != row["outcome"] || sortedSAN(&p) != row["moves"] {
			t.Errorf("%v: got %d, %d, %s, %q", row, board.Perft(&p, 1), board.Perft(&p, 3), p.Outcome(), sortedSAN(&p))
		}
	}
}

func sortedSAN(p *board.Position) string {
	var names []string
	for _, move := range p.Moves() {
		names = append(names, p.SAN(move))
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}
