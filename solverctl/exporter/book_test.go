package exporter

import (
	"testing"

	"lastpiece/board"
	"lastpiece/internal/fixture"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/verify"
)

func TestABookThatTheSolverWouldRejectCarriesAWarning(t *testing.T) {
	win := fixture.Line(t, board.Antichess, "8/8/8/8/8/1p6/8/R7 w", "Ra2")
	proof, err := verify.Check(t.Context(), verify.Task{Root: win.Start, Winner: board.White, Strategy: verify.Moves{win.Start.Key(): win.Moves[0]}})
	if err != nil {
		t.Fatal(err)
	}
	for opening, warns := range map[int]bool{148: false, 149: true} {
		var exported Exported
		source := Source{Target: solution.Target{Line: board.Line{Moves: make([]board.Move, opening)}}}
		if err := source.writeBook(t.Context(), proof, discard, Options{}, &exported); err != nil || (exported.Warning != "") != warns {
			t.Errorf("with %d plies: %q, %v", opening+2, exported.Warning, err)
		}
	}
}
