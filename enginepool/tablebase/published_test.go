package tablebase

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/internal/shareddata"
)

// eachPublished visits the rows of a file whose tables are at hand, which must be all of them with the whole set.
func eachPublished(t *testing.T, file string, visit func(*Set, shareddata.Row, board.Position)) {
	rows, set, seen := shareddata.Table(t, "data/endgame/"+file), sharedSet(t), 0
	present := set.Materials()
	for _, row := range rows {
		if slices.Contains(present, materials(row["material"])[0]) {
			visit(set, row, parse(t, row["fen"]))
			seen++
		}
	}
	t.Logf("%d of %d rows", seen, len(rows))
	if seen == 0 || os.Getenv(wholeSetVariable) != "" && seen < len(rows) {
		t.Error("tables are missing")
	}
}

func expect(t *testing.T, set *Set, position board.Position, result, plies string) {
	t.Helper()
	got := set.Probe(&position)
	if got.Result.String() != result || strconv.Itoa(int(got.Plies)) != cmp.Or(plies, "0") {
		t.Errorf("%s: got %v in %d, want %s in %s", position.FEN(), got.Result, got.Plies, result, plies)
	}
}

func TestPublishedValues(t *testing.T) {
	eachPublished(t, "dtw-sample.tsv", func(set *Set, row shareddata.Row, position board.Position) {
		expect(t, set, position, row["result"], row["plies"])
	})
}

func TestPublishedClocks(t *testing.T) {
	eachPublished(t, "clock.tsv", func(set *Set, row shareddata.Row, position board.Position) {
		expect(t, set, position, row["result"], cmp.Or(row["plies_within_rule"], row["plies"]))
		if fresh := position.WithClock(0); int(set.Probe(&fresh).Plies) != row.Int(t, "plies") {
			t.Errorf("%s: got %v at clock 0, want %s plies", row["fen"], set.Probe(&fresh), row["plies"])
		}
	})
}

func TestPublishedLongestWins(t *testing.T) {
	eachPublished(t, "longest.tsv", func(set *Set, row shareddata.Row, position board.Position) {
		got := set.Probe(&position)
		cursed := got.Result == enginepool.EndingCursedWin || got.Result == enginepool.EndingBlessedLoss
		if int(got.Plies) != row.Int(t, "plies") || cursed != (row["cursed"] == "yes") {
			t.Errorf("%v: got %v", row, got)
		}
		if longest := longestIn(t, set, materials(row["material"])[0]); longest != got.Plies {
			t.Errorf("%v: the table's longest is %d", row, longest)
		}
	})
}

func longestIn(t *testing.T, set *Set, material Material) (longest board.Plies) {
	g := newShelf(set).grid(material)
	for index := range g.storedRows(0, g.rows()) {
		for turn := range board.Color(2) {
			for _, v := range g.row(turn, index) {
				if v != drawn {
					longest = max(longest, v.plies())
				}
			}
		}
	}
	must(t, g.shelf.err())
	return longest
}
