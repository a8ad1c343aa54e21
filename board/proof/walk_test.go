package proof

import (
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/fixture"
)

func TestAWalkKeepsTheLineToEachChild(t *testing.T) {
	for _, c := range []struct {
		fen, move string
		want      []string
	}{
		{"8/p7/8/8/8/8/7P/8 w - - 0 1", "h3", []string{"1.h3 a5", "1.h3 a6"}},
		{"8/p7/8/8/8/8/7P/8 b - - 0 1", "", []string{"1...a5", "1...a6"}},
		{"8/p7/8/8/8/8/8/R7 w - - 0 1", "Rxa7", []string{"1.Rxa7#"}},
	} {
		line, move := fixture.Line(t, board.Antichess, c.fen, c.move), board.NoMove
		if len(line.Moves) > 0 {
			move = line.Moves[0]
		}
		walk := NewWalk(board.Line{Start: line.Start})
		var got []string
		for child := range walk.Children(&line.Start, move) {
			if walk.Line.End() != *child {
				t.Errorf("%s does not lead to %s", walk.Line, child.FEN())
			}
			got = append(got, walk.Line.String())
		}
		slices.Sort(got)
		if !slices.Equal(got, c.want) || len(walk.Line.Moves) > 0 {
			t.Errorf("%s: got %q and ended at %q, want %q", c.fen, got, walk.Line, c.want)
		}
	}
}
