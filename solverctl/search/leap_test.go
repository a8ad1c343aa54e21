package search_test

import (
	"slices"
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

func TestALeapFindsAFarShorterWinAfreshAndAimsAgain(t *testing.T) {
	b, target, _ := provenAtLength(t)
	before := b.View(target).Plies
	leap, err := b.Solver.Leap(t.Context(), target, nil, job.BudgetsFor(0), 100)
	workbenchtest.Must(t, err)
	if after := b.Certificate(target).Plies; leap.Aim > before-6 || after > leap.Aim || leap.Next >= after || leap.Led > 0 {
		t.Errorf("from %d plies to %d: %+v", before, after, leap)
	}
}

func TestALeapWaitsWhereAGuideShowsItToBeDear(t *testing.T) {
	b, defending := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 Nf6 Ba6")
	defending.Winner = board.White
	b.AskProver(defending, enginepool.Question{})
	path := writeGuide(t, "Nf6.txt", strings.Repeat("e2e3 g8f6 f1a6 b7a6 d1h5\ne2e3 g8f6 f1a6 b8a6 d1h5\n", 100))
	for _, target := range []solution.Target{defending, defending.Then(workbenchtest.MoveIn(t, defending, "bxa6"))} {
		guides, err := b.Solver.OpenGuides(t.Context(), target, []string{path})
		workbenchtest.Must(t, err)
		guided, err := b.Solver.Leap(t.Context(), target, guides, job.BudgetsFor(0), 1)
		guides.Close()
		workbenchtest.Must(t, err)
		unguided, err := b.Solver.Leap(t.Context(), target, nil, job.BudgetsFor(0), 1)
		workbenchtest.Must(t, err)
		if len(guided.Lines) > 0 || len(unguided.Lines) == 0 {
			t.Errorf("after %s, with the guide %+v, and without it %+v", target.Line, guided, unguided)
		}
	}
}

func TestALeapKeepsToAnOverrideAndTakesItsLongestDefenceFirst(t *testing.T) {
	b, target, move := provenAtLength(t)
	b.Decide(target, review.Ruling{Action: record.Override, Move: move})
	rows := b.View(target.Then(move)).Rows
	leap, err := b.Solver.Leap(t.Context(), target, nil, job.BudgetsFor(0), 3)
	workbenchtest.Must(t, err)
	if len(leap.Lines) == 0 || slices.ContainsFunc(leap.Lines, func(line board.Line) bool { return len(line.Moves) < 2 || line.Moves[0] != move }) {
		t.Fatalf("%+v", leap)
	}
	first := rows[slices.IndexFunc(rows, func(row solution.Row) bool { return row.Move == leap.Lines[0].Moves[1] })]
	if slices.ContainsFunc(rows, func(row solution.Row) bool { return row.After.Plies > first.After.Plies }) {
		t.Errorf("it starts with %s, which is not the longest defence", first.SAN)
	}
}

func TestShorteningSearchesNoLineThatRepeats(t *testing.T) {
	fixture.SkipIfRacing(t)
	b, target := workbenchtest.NewBenchWith(t, job.Options{Threads: 1}), workbenchtest.Ending(t, "8/8/8/8/8/2k5/8/7R w - - 0 1")
	b.AskProver(target, enginepool.Question{})
	// So little patience takes the tree deep into the moves that go back and forth.
	leap, err := b.Solver.Leap(t.Context(), target, nil, job.BudgetsFor(1<<10), 400)
	workbenchtest.Must(t, err)
	deepest := 0
	for _, line := range leap.Lines {
		position, met := line.Start, map[board.Key]bool{}
		for _, move := range line.Moves {
			met[position.Key()] = true
			if position.Play(move); met[position.Key()] {
				t.Fatalf("it searches %s", line)
			}
		}
		deepest = max(deepest, len(line.Moves))
	}
	if deepest < 6 {
		t.Errorf("its longest line has %d plies", deepest)
	}
}
