package solution_test

import (
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

func TestADoubtAboutTheClockNeedsNoWalkUnlessAMoveChanges(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 d5")
	b.Prove(target, search.SolveOptions{})
	root, want := target.Line.End(), b.Certificate(target).Plies
	exactLength := func() (plies board.Plies, exact bool) {
		workbenchtest.Must(t, b.Solutions.Within(t.Context(), target, func(s *solution.Scope) error {
			plies, exact = s.ExactLength(&root)
			return nil
		}))
		return plies, exact
	}
	honest := map[board.Key][]proof.Win{}
	// The bench audits its facts at the end.
	defer b.Change(func(l *facts.Ledger) { l.Tx.Facts().PutWins(honest) })
	b.Change(func(l *facts.Ledger) {
		doubted := map[board.Key][]proof.Win{}
		l.Tx.Facts().EachFact(func(key board.Key, wins []proof.Win) {
			win := wins[0]
			win.Plies, win.ShortestDTZ = win.Plies+2, proof.UnsafeDTZ
			honest[key], doubted[key] = wins, []proof.Win{win}
		})
		l.Tx.Facts().PutWins(doubted)
	})
	if plies, exact := exactLength(); !exact || plies != want {
		t.Errorf("got %d plies (exact: %t), want %d", plies, exact, want)
	}

	b.Change(func(l *facts.Ledger) {
		played := l.WinsOf(root.Key())[0]
		root = root.WithClock(board.ClockLimit - played.DTZ)
		faster := proof.Win{Move: workbenchtest.MoveIn(t, target, "Nf3"), Plies: played.DTZ + 2, DTZ: played.DTZ + 1, Trust: proof.Proven, Gate: proof.ProofGate}
		l.Tx.Facts().PutWins(map[board.Key][]proof.Win{root.Key(): {faster, played}})
	})
	if _, exact := exactLength(); exact {
		t.Error("a length is called exact, although the clock rules the shortest win out")
	}
}

func TestALargeOrChangingSolutionIsNotWalkedForALength(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 Na6")
	b.Prove(target, search.SolveOptions{})
	move := b.View(target).Move
	// A table that arrives may shorten any win.
	b.RestartWith(workbenchtest.WithTables(t, "KvK"))
	b.Change(func(l *facts.Ledger) {
		doubted := map[board.Key][]proof.Win{}
		l.Tx.Facts().EachFact(func(key board.Key, wins []proof.Win) {
			wins[0].Basis |= proof.OwnEndings
			doubted[key] = slices.Clone(wins)
		})
		l.Tx.Facts().PutWins(doubted)
	})
	// No size is kept below the root.
	target = target.Then(move)
	small, _, err := solution.ExactStatus(b.Solutions, t.Context(), target, 0)
	workbenchtest.Must(t, err)
	if changing, measured, err := b.Solutions.StatusUpTo(t.Context(), target, 0); err != nil || measured != nil || !changing.PliesAsStored || changing.Plies != small.Plies {
		t.Errorf("a solution that is about to change gives %+v, %v", changing.Result, err)
	}
	solution.TakeFilesForLarge(t)
	large, measured, err := solution.ExactStatus(b.Solutions, t.Context(), target, 0)
	workbenchtest.Must(t, err)
	if small.PliesAsStored || !small.PositionsExact || !large.PliesAsStored || measured != nil || large.Plies != small.Plies {
		t.Errorf("a small file gives %+v, and a large one %+v", small.Result, large.Result)
	}
	lines, err := b.Solutions.LongestLines(t.Context(), target, 1)
	if err != nil || len(lines) != 1 || lines[0].Plies != small.Plies {
		t.Errorf("the longest lines are %v, %v", lines, err)
	}
	if counted, _, _ := b.Solutions.StatusUpTo(t.Context(), target, solution.QuickCount); counted.PliesAsStored {
		t.Error("a length that has been counted is still called stored")
	}
}

func TestStatusCountsLessInALargeFile(t *testing.T) {
	b, small, medium := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 d5"), workbenchtest.Opening(t, "e3 Na6")
	b.Prove(medium, search.SolveOptions{})
	b.Prove(small, search.SolveOptions{})
	isCounted := func(target solution.Target) bool {
		view, err := b.Solutions.CountedStatus(t.Context(), target.Then(b.View(target).Move))
		workbenchtest.Must(t, err)
		return view.PositionsExact
	}
	t.Run("large", func(t *testing.T) {
		solution.TakeFilesForLarge(t)
		if small, medium := isCounted(small), isCounted(medium); !small || medium {
			t.Errorf("the small solution is counted: %v, and the medium one: %v", small, medium)
		}
	})
	if !isCounted(medium) {
		t.Error("a small file's solution is not counted")
	}
}
