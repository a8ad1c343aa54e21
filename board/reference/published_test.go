package reference_test

import (
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/board/reference"
	"lastpiece/internal/shareddata"
)

func positionOf(t *testing.T, row shareddata.Row) (board.Position, reference.Position) {
	t.Helper()
	variant, err := board.ParseVariant(row["variant"])
	if err != nil {
		t.Fatal(err)
	}
	named, err := board.ParseFEN(variant, row["fen"])
	if err != nil {
		t.Fatal(err)
	}
	return named, reference.From(&named)
}

func perft(p *reference.Position, depth int) int {
	var room board.MoveBuffer
	moves := p.AppendMoves(room[:0])
	if depth == 1 {
		return len(moves)
	}
	nodes := 0
	for _, move := range moves {
		next := *p
		next.Play(move)
		nodes += perft(&next, depth-1)
	}
	return nodes
}

func TestPublishedPerft(t *testing.T) {
	for _, row := range shareddata.Table(t, "data/perft.tsv") {
		want := row.Int(t, "nodes")
		if want > 5_000_000 {
			continue // too slow under the race detector
		}
		if _, p := positionOf(t, row); perft(&p, row.Int(t, "depth")) != want {
			t.Errorf("%v: got %d", row, perft(&p, row.Int(t, "depth")))
		}
	}
}

func TestPublishedEndRules(t *testing.T) {
	for _, row := range shareddata.Table(t, "data/end-rules.tsv") {
		if _, p := positionOf(t, row); p.Outcome().String() != row["outcome"] {
			t.Errorf("%v: got %s", row, p.Outcome())
		}
	}
}

func TestKnownTraps(t *testing.T) {
	for _, row := range shareddata.Table(t, "data/known-traps.tsv") {
		named, p := positionOf(t, row)
		var names []string
		for _, move := range p.AppendMoves(nil) {
			names = append(names, named.SAN(move))
		}
		slices.Sort(names)
		if perft(&p, 1) != row.Int(t, "perft1") || perft(&p, 3) != row.Int(t, "perft3") ||
			p.Outcome().String() != row["outcome"] || strings.Join(names, " ") != row["moves"] {
			t.Errorf("%v: got %d, %d, %s, %q", row, perft(&p, 1), perft(&p, 3), p.Outcome(), names)
		}
	}
}
