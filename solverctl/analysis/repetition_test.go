package analysis_test

import (
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/workbenchtest"
)

func TestAFifthOccurrenceEndsTheGameInADraw(t *testing.T) {
	b := workbenchtest.NewBenchWith(t, workbenchtest.WithTables(t, "KvR"))
	// The rook wins throughout, by the tables.
	for _, game := range []struct {
		fen, round string
		lastOfRook int
	}{
		{"7k/8/8/8/8/8/8/R7 w", "Rb1 Kg8 Ra1 Kh8 ", 15},
		{"7k/8/8/8/8/8/8/R7 b", "Kg8 Rb1 Kh8 Ra1 ", 16},
	} {
		line := workbenchtest.TargetAfter(t, workbenchtest.Ending(t, game.fen).Line.Start, strings.Repeat(game.round, 5)).Line
		review := reviewed(b, line)
		for ply, verdict := range review.Verdicts {
			if verdict.Wins(board.White) != (ply < game.lastOfRook) || (verdict.Outcome == board.Draw) != (ply >= game.lastOfRook) {
				t.Errorf("%s: after ply %d: %s", game.round, ply, verdict.Words())
			}
		}
		if marks := review.Blunders; len(marks) != 1 || marks[0].Ply != game.lastOfRook || marks[0].Better.Move == marks[0].Played.Move {
			t.Errorf("%s: the marks are %+v", game.round, marks)
		}
		if sooner := reviewed(b, board.Prefix(line, 15)); len(sooner.Blunders) > 0 || !sooner.Verdicts[15].Wins(board.White) {
			t.Errorf("%s: four occurrences give %+v", game.round, sooner)
		}
	}
}
