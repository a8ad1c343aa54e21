package solverctl

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
)

func (b *bench) solutionNames() (names []string) {
	summaries, err := b.Solutions(b.t.Context())
	must(b.t, err)
	for _, summary := range summaries {
		names = append(names, summary.Name)
	}
	return names
}

func TestSolutionsAreNamedRenamedDeletedAndRestored(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	first, err := b.CreateSolution(ctx, opening(t, "e4"))
	must(t, err)
	second, err := b.CreateSolution(ctx, unsolvable(t))
	must(t, err)
	for _, name := range []string{first.Name, " ", "two\nlines"} {
		if err := b.RenameSolution(ctx, second.ID, name, nil); !errors.Is(err, ErrBadName) {
			t.Errorf("renaming to %q: got %v", name, err)
		}
	}
	must(t, b.DeleteSolution(ctx, first.ID))
	if _, err := b.Look(ctx, TargetOf(first)); !errors.Is(err, ErrNoSolution) {
		t.Errorf("got %v", err)
	}
	must(t, b.RenameSolution(ctx, second.ID, first.Name, []string{"record"}))
	must(t, b.RestoreSolution(ctx, first.ID))
	if names := b.solutionNames(); !slices.Equal(names, []string{"1.e4 (2)", "1.e4"}) {
		t.Errorf("%q", names)
	}
}

func TestAPositionIsFoundInItsSolutionByItsLineOrItsFEN(t *testing.T) {
	b, root := newBench(t), opening(t, "e4")
	inner := root.Then(b.prove(root, SolveOptions{}).Move)
	inner = inner.Then(b.view(inner).Rows[0].Move)
	for _, target := range []Target{inner, atClock(inner, 0)} {
		if b.prove(target, SolveOptions{}); b.view(target).Solution != "1.e4" {
			t.Errorf("%s lies in %q", describe(target), b.view(target).Solution)
		}
	}
	summaries, err := b.Solutions(t.Context())
	if must(t, err); len(summaries) != 1 || summaries[0].Result.State != Proven || summaries[0].Closed != summaries[0].Replies {
		t.Errorf("%+v", summaries)
	}
}

func TestCountFillsTheRowsOnce(t *testing.T) {
	b, root := newBench(t), opening(t, "d4")
	target := root.Then(b.prove(root, SolveOptions{}).Move)
	for _, want := range []bool{true, false} {
		if counted, err := b.Count(t.Context(), target); err != nil || counted != want {
			t.Errorf("counted: %t, %v", counted, err)
		}
	}
	view, err := b.Look(t.Context(), target)
	must(t, err)
	for _, row := range view.Rows {
		if want := b.certificate(target.Then(row.Move)); !row.After.PositionsExact || row.After.Positions != want.Positions {
			t.Errorf("%+v, want %d positions", row, want.Positions)
		}
	}
}

func TestWinsDoNotDependOnTheirOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		added := make([]db.Win, 1+random.IntN(6))
		for i := range added {
			added[i] = db.Win{Move: board.Move(1 + random.IntN(3)), Plies: board.Plies(4 + random.IntN(4)),
				Quiet: board.Plies(1 + random.IntN(4)), Trust: db.Assumed + db.Trust(random.IntN(3)), Gate: db.MinimaxGate}
			if added[i].Trust != db.Proven && random.IntN(2) == 0 {
				added[i].Gate = db.MateLineGate
			}
		}
		var one, other wins
		for i, j := range random.Perm(len(added)) {
			one, other = one.with(added[i]), other.with(added[j]).with(added[j])
		}
		if !slices.Equal(one, other) {
			t.Fatalf("%+v gave\n%+v and\n%+v", added, one, other)
		}
		for _, win := range added {
			if best, ok := one.best(win.Trust, board.ClockLimit-win.Quiet); win.Trust == db.Proven && (!ok || best.Plies > win.Plies) {
				t.Fatalf("%+v was lost from %+v", win, one)
			}
		}
	}
}
