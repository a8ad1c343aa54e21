package search_test

import (
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/internal/fixture"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
)

func TestALeapAimsFarLowerAtOneOfFewLengths(t *testing.T) {
	for variant, needed := range map[board.Variant]board.Plies{board.Antichess: 32, board.Atomic: 0} {
		root, aims := board.Start(variant), map[board.Plies]bool{}
		for plies := board.Plies(1); plies < 200; plies++ {
			aim, spare := search.LeapLength(&root, board.White, plies, 0), plies-plies%2-needed
			if saved := plies - aim; aim == 0 && spare >= 12 || aim > 0 && (saved%2 != 0 || 10*saved < 3*spare || 10*saved > 6*spare) {
				t.Errorf("%s: from %d plies it aims at %d", variant, plies, aim)
			}
			aims[aim-aim%2] = true
		}
		if len(aims) > 10 {
			t.Errorf("%s has the aims %v", variant, aims)
		}
	}
	for enough, want := range map[board.Plies]board.Plies{60: 80, 100: 100, 101: 100} {
		if aim := search.LeapLength(new(board.Start(board.Antichess)), board.White, 120, enough); aim != want {
			t.Errorf("where %d plies are enough it aims at %d, want %d", enough, aim, want)
		}
	}
}

// provenAtLength is a bench with the first win that the prover finds by a quiet move, which is far longer than need be.
func provenAtLength(t *testing.T) (*workbenchtest.Bench, solution.Target, board.Move) {
	fixture.SkipIfRacing(t)
	b := workbenchtest.NewBenchWith(t, job.Options{Threads: 1})
	target := workbenchtest.Ending(t, "2b1q3/1r1ppp2/1p6/8/5P2/3P4/P3NKPP/4R2R w - - 1 17")
	move := workbenchtest.MoveIn(t, target, "f5")
	b.AskProver(target, enginepool.Question{Moves: []board.Move{move}})
	return b, target, move
}

func TestALeapSearchesTheRootAfreshUnlessAGuideShowsThatToBeDear(t *testing.T) {
	b, target, _ := provenAtLength(t)
	line, q, due, err := b.Solver.FirstLeap(t.Context(), target, nil)
	workbenchtest.Must(t, err)
	if plies := b.View(target).Plies; !due || len(line.Moves) > 0 || q.Within > plies-6 || q.Exhaustive || len(q.Moves) > 0 {
		t.Errorf("beside %d plies it asks %+v after %s", plies, q, line)
	}

	b, target = workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 Nf6")
	b.AskProver(target, enginepool.Question{})
	guides, err := b.Solver.OpenGuides(t.Context(), target, []string{writeGuide(t, "Nf6.txt", strings.Repeat("e2e3 g8f6 f1a6\n", 100))})
	workbenchtest.Must(t, err)
	defer guides.Close()
	_, _, unguided, err := b.Solver.FirstLeap(t.Context(), target, nil)
	workbenchtest.Must(t, err)
	_, _, guided, err := b.Solver.FirstLeap(t.Context(), target, guides)
	workbenchtest.Must(t, err)
	if !unguided || guided {
		t.Errorf("a leap is due without the guide: %t, and with it: %t", unguided, guided)
	}
}

func TestALeapKeepsToAnOverrideAndTakesItsLongestDefenceFirst(t *testing.T) {
	b, target, move := provenAtLength(t)
	b.Decide(target, review.Ruling{Action: record.Override, Move: move})
	line, _, due, err := b.Solver.FirstLeap(t.Context(), target, nil)
	workbenchtest.Must(t, err)
	before := b.View(target).Plies
	if !due || len(line.Moves) != 2 || line.Moves[0] != move || b.View(target.Then(move).Then(line.Moves[1])).Plies != before-2 {
		t.Fatalf("it starts after %s", line)
	}
	if done := b.ShortenUntil(target, shorten.Options{}, func(p job.Progress) bool { return p.Nodes > 1<<19 }); done.Move != move || done.Plies >= before {
		t.Errorf("from %d plies to %+v", before, done.Result)
	}
}
