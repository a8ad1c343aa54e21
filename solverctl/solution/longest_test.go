package solution_test

import (
	"testing"

	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/search"
)

func TestLongLinesPartEarly(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e4")
	result := b.Prove(target, search.SolveOptions{})
	lines, err := b.Solutions.LongestLines(t.Context(), target, 5)
	if err != nil || len(lines) != 5 || lines[0].Plies != result.Plies {
		t.Fatalf("got %v, %v", lines, err)
	}
	for i, long := range lines {
		for _, earlier := range lines[:i] {
			moves, shared := long.Target.Line.Moves, 0
			for moves[shared] == earlier.Target.Line.Moves[shared] {
				shared++
			}
			if own := len(moves) - shared; own < 8 {
				t.Errorf("%s has only %d plies that %s has not", long.Target.Line, own, earlier.Target.Line)
			}
		}
	}
}
