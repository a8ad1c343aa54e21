package trial_test

import (
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/trial"
)

// rookAndPawn is won at once by Ra3 alone. Rg1 and Rh1 win later.
const rookAndPawn = "8/8/8/8/1p6/8/8/R7 w"

func try(b *workbenchtest.Bench, target solution.Target, move, want string) trial.Outcome {
	b.T.Helper()
	outcome, err := b.Trials.Try(b.T.Context(), target, workbenchtest.MoveIn(b.T, target, move), shorten.Options{})
	workbenchtest.Must(b.T, err)
	if proof := b.Certificate(target); !strings.Contains(outcome.String(), want) || proof.Move != outcome.After.Move || proof.Plies != outcome.After.Plies {
		b.T.Fatalf("%s: %q, with a certificate that plays %s in %d plies; want %q", move, outcome, proof.Move, proof.Plies, want)
	}
	return outcome
}

func TestAMoveIsPlayedOnlyIfItIsShorter(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Ending(t, rookAndPawn)
	try(b, target, "Rh1", "and is played")
	if o := try(b, target, "Ra3", "1. Ra3 is shorter, and is played: #1, where 1. Rh1 took until #"); o.After.Plies != 2 || o.Before.Plies <= 2 {
		t.Errorf("got %+v", o)
	}
	try(b, target, "Rg1", "the solution plays 1. Ra3, #1")

	friend := workbenchtest.NewBench(t)
	if imported := friend.Take(b.Facts.DB.Path(), importer.Options{}); imported.Decisions != 3 {
		t.Errorf("a friend gets %v", imported)
	}
	if _, err := b.Trials.Try(t.Context(), target, board.NewMove(0, 9, board.NoRole), shorten.Options{}); err == nil {
		t.Error("an illegal move was tried")
	}
}

func TestAShorterMoveDisplacesAnOverride(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Ending(t, rookAndPawn)
	b.Prove(target, search.SolveOptions{})
	b.Decide(target, review.Ruling{Action: record.Override, Move: workbenchtest.MoveIn(t, target, "Rh1")})
	b.Prove(target, search.SolveOptions{})
	try(b, target, "Ra3", "is shorter, and is played: #1, where 1. Rh1")
}

func TestAnEquallyLongMoveIsNotPlayed(t *testing.T) {
	// Rb2 and Rd2 both offer the rook to the king at once.
	for _, moves := range [][2]string{{"Rb2", "Rd2"}, {"Rd2", "Rb2"}} {
		b, target := workbenchtest.NewBench(t), workbenchtest.Ending(t, "8/8/8/8/8/2k5/7R/8 w")
		try(b, target, moves[0], "and is played")
		workbenchtest.Must(t, b.Analyser.Search(t.Context(), target.Line, analysis.Options{Nodes: 1 << 14}, nil))
		if o := try(b, target, moves[1], "the solution plays 1. "+moves[0]); o.Tried.After.Plies+1 != o.After.Plies {
			t.Errorf("%s is not as long: %+v", moves[1], o)
		}
	}
}

func TestAMoveIsNotCalledShorterIfThePlayedOneHasCaughtUp(t *testing.T) {
	played, tried := board.NewMove(0, 1, board.NoRole), board.NewMove(0, 2, board.NoRole)
	o := trial.Outcome{
		Tried:  solution.Row{Move: tried, After: solution.Result{State: solution.Proven, Plies: 9}},
		Before: solution.Result{State: solution.Proven, Move: played, Plies: 14},
		After:  solution.Result{State: solution.Proven, Move: played, Plies: 10},
	}
	if o.Shorter() {
		t.Error("it is called shorter")
	}
}
