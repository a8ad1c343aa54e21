package search_test

import (
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

func TestEachReplyHasItsOwnTime(t *testing.T) {
	b := workbenchtest.NewBench(t)
	// The rook wins against either move of the pawn.
	target := workbenchtest.Ending(t, "8/1p6/8/8/8/8/8/7R b - - 0 1")
	target.Winner = target.Winner.Other()
	result := b.Prove(target, search.SolveOptions{})
	b.Restart()
	times := map[board.Move]time.Duration{}
	workbenchtest.Must(t, b.Solutions.Within(t.Context(), target, func(s *solution.Scope) error {
		for _, move := range new(target.Line.End()).Moves() {
			times[move] = s.Tx.Solutions().ReplyTime(s.Solution.ID, new(target.Line.Then(move).End()).Key())
		}
		return nil
	}))
	var total time.Duration
	for move, spent := range times {
		total += spent
		if spent <= 0 {
			t.Errorf("%s has no time", move)
		}
	}
	if len(times) != 2 || total > result.Elapsed {
		t.Errorf("the replies took %v of a run of %s", times, result.Elapsed)
	}
}

func TestAReplyIsTheDefendersFirstChoice(t *testing.T) {
	root := workbenchtest.Opening(t, "e3 g6")
	solution := record.Solution{ID: 1, Root: root.Line, Winner: root.Winner}
	for line, want := range map[string]string{
		"e3 g6 Ba6":            "",
		"e3 g6 Ba6 Nxa6 Qh5":   "e3 g6 Ba6 Nxa6",
		"e3 g6 Qh5 gxh5 g4":    "",
		"e3 g6 Qh5 gxh5 a3 a6": "e3 g6 Qh5 gxh5 a3 a6",
		"e3 b6 a3 a6":          "",
	} {
		reply, found := search.ReplyOn(workbenchtest.Opening(t, line).Line, solution)
		if end := workbenchtest.Opening(t, want).Line.End(); found != (want != "") || found && reply != end.Key() {
			t.Errorf("on %s: found %t, want the reply of %q", line, found, want)
		}
	}
}
