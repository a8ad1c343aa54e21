//go:build !race

package tablebase

import (
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/internal/shareddata"
)

// cheapestLarge is the table of five pieces that is the quickest to build.
const cheapestLarge = "QQQQvQ"

func TestATableOfFivePiecesIsBuiltAndChecked(t *testing.T) {
	set, wanted := copiedSet(t, "QQvQ"), materials(cheapestLarge)
	capture := parse(t, "7q/8/8/8/8/8/8/QQQQ4 b")
	if got := set.Probe(&capture); got != (enginepool.Ending{}) {
		t.Errorf("without its table, a position with a capture probes as %v", got)
	}
	var fractions []float64
	_, err := set.Generate(t.Context(), wanted, Options{Threads: 2, Progress: func(progress Progress) {
		if progress.Last == wanted[0] {
			fractions = append(fractions, progress.Fraction)
		}
	}})
	must(t, err)
	if len(fractions) < 3 || !slices.IsSorted(fractions) || fractions[len(fractions)-1] != 1 {
		t.Errorf("got the progress %v", fractions)
	}
	if checked, err := set.Check(t.Context(), wanted, Options{}); err != nil || checked.Sound != 1 {
		t.Errorf("got %+v, %v", checked, err)
	}
	expect(t, set, capture, "win", "2")
	t.Run("published values", func(t *testing.T) { holdToPublishedFives(t, set) })
}

func TestPublishedValuesOfFivePieces(t *testing.T) {
	set := sharedSet(t)
	if set.MaxPieces() < MostPieces {
		t.Skipf("%s names no folder with tables of five pieces", wholeSetVariable)
	}
	holdToPublishedFives(t, set)
}

// quickDTZ is the longest that a search confirms at once.
const quickDTZ = 12

// The rows give a DTZ, which may be one ply short. So a win holds until that clock or the one before, and no later.
func holdToPublishedFives(t *testing.T, set *Set) {
	present, seen := set.Materials(), 0
	for _, row := range shareddata.Table(t, "data/endgame/five-pieces.tsv") {
		if !slices.Contains(present, materials(row["material"])[0]) {
			continue
		}
		seen++
		position, dtz := parse(t, row["fen"]), board.Plies(row.Int(t, "dtz"))
		got := set.Probe(&position)
		if got.Result.String() != row["result"] {
			t.Errorf("%v: got %v", row, got)
		}
		if dtz > board.ClockLimit || dtz > quickDTZ {
			continue
		}
		v, err := set.value(&position)
		must(t, err)
		for left, want := range map[board.Plies]bool{min(dtz+1, board.ClockLimit): true, dtz - 2: false} {
			late := position.WithClock(board.ClockLimit - left)
			if holds, err := set.clocks.endsInTime(t.Context(), &late, v, everyLevel); err != nil || holds != want {
				t.Errorf("%v: with %d plies left, got %t, %v", row, left, holds, err)
			}
		}
	}
	t.Logf("%d rows", seen)
	if seen == 0 {
		t.Error("no row was tested")
	}
}
