package solution_test

import (
	"errors"
	"slices"
	"testing"

	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

func TestSolutionsAreNamedRenamedDeletedAndRestored(t *testing.T) {
	b, ctx := workbenchtest.NewBench(t), t.Context()
	first, err := b.Solutions.Create(ctx, workbenchtest.Opening(t, "e4"))
	workbenchtest.Must(t, err)
	second, err := b.Solutions.Create(ctx, workbenchtest.Unsolvable(t))
	workbenchtest.Must(t, err)
	for _, name := range []string{first.Name, " ", "two\nlines"} {
		if err := b.Solutions.Rename(ctx, second.ID, name, nil); !errors.Is(err, solution.ErrBadName) {
			t.Errorf("renaming to %q: got %v", name, err)
		}
	}
	workbenchtest.Must(t, b.Solutions.Delete(ctx, first.ID))
	if _, err := b.Solutions.Look(ctx, solution.TargetOf(first)); !errors.Is(err, solution.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	workbenchtest.Must(t, b.Solutions.Rename(ctx, second.ID, first.Name, []string{"record"}))
	workbenchtest.Must(t, b.Solutions.Restore(ctx, first.ID))
	if names := b.SolutionNames(); !slices.Equal(names, []string{"1.e4 (2)", "1.e4"}) {
		t.Errorf("%q", names)
	}
}

func TestAPositionIsFoundInItsSolutionByItsLineOrItsFEN(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e4")
	inner := root.Then(b.Prove(root, search.SolveOptions{}).Move)
	inner = inner.Then(b.View(inner).Rows[0].Move)
	for _, target := range []solution.Target{inner, workbenchtest.AtClock(inner, 0)} {
		b.Prove(target, search.SolveOptions{})
		if b.View(target).Solution != "1.e4" {
			t.Errorf("%s lies in %q", workbenchtest.Describe(target), b.View(target).Solution)
		}
	}
	summaries, err := b.Solutions.List(t.Context())
	workbenchtest.Must(t, err)
	if len(summaries) != 1 || summaries[0].Result.State != solution.Proven || summaries[0].Closed != summaries[0].Replies {
		t.Errorf("%+v", summaries)
	}
}

func TestCountFillsTheRowsOnce(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Opening(t, "d4")
	target := root.Then(b.Prove(root, search.SolveOptions{}).Move)
	for _, want := range []bool{true, false} {
		if counted, err := b.Solutions.Count(t.Context(), target); err != nil || counted != want {
			t.Errorf("counted: %t, %v", counted, err)
		}
	}
	view, err := b.Solutions.Look(t.Context(), target)
	workbenchtest.Must(t, err)
	for _, row := range view.Rows {
		if want := b.Certificate(target.Then(row.Move)); !row.After.PositionsExact || row.After.Positions != want.Positions {
			t.Errorf("%+v, want %d positions", row, want.Positions)
		}
	}
}
