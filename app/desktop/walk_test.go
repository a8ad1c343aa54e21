package desktop

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/board"
	"lastpiece/solverctl/solution"
)

// rookEnding is won at once by Ra2.
const rookEnding = "8/8/8/8/8/1p6/8/R7 w - - 0 1"

func TestFirstLaunchSolvesAnOpeningToClickOn(t *testing.T) {
	u := launchWith(t, model.Options{DefaultDatabase: filepath.Join(t.TempDir(), "solutions.db")})
	u.until("1.e4 is proven", func() bool { return strings.HasPrefix(u.toolbar.Headline.String(), "1.e4 Black wins by move") })
	if len(u.Solutions.All) != len(model.FirstOpenings) {
		t.Errorf("the list has %d solutions, want %d", len(u.Solutions.All), len(model.FirstOpenings))
	}
	u.Runs.Stop()
	u.press(fyne.KeyEnd)
	u.until("the game is over", func() bool { return u.verdict.Result.String() == "Black has won" })

	if again := u.restart(); again.Runs.Busy() || len(again.Solutions.All) != len(model.FirstOpenings) {
		t.Error("the second launch started on the openings again")
	}
}

func TestPanelsAgreeWhateverIsPressed(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	dice := rand.New(rand.NewPCG(1, 2))
	keys := []fyne.KeyName{fyne.KeyRight, fyne.KeyRight, fyne.KeyRight, fyne.KeySpace, fyne.KeyLeft, fyne.KeyDown, fyne.KeyUp, fyne.KeyL, fyne.KeyF}
	deepest := 0
	// The solution differs from run to run, so random keys may leave it at once: the first steps go straight down.
	const straight = 5
	for step := range straight + 25 {
		if step < straight {
			u.press(fyne.KeyRight)
		} else {
			for range 1 + dice.IntN(4) {
				u.press(keys[dice.IntN(len(keys))])
			}
		}
		u.settle()
		position := u.Nav.Cursor.Position()
		var want, got []string
		for _, move := range position.Moves() {
			if position.Outcome() == board.Ongoing {
				want = append(want, position.SAN(move))
			}
		}
		for _, row := range u.moves.Sheet.Rows() {
			got = append(got, row.Cells[model.MoveColumn].Text)
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("after %s the table has %v, want %v", u.Nav.Cursor.Played(), got, want)
		}
		if u.Nav.Cursor.InSolution() && u.Nav.Cursor.Ply > 1 && u.treeCovers() {
			deepest = max(deepest, u.Nav.Cursor.Ply)
		}
	}
	if deepest < 4 {
		t.Errorf("the tree followed the board to ply %d only", deepest)
	}
}

// treeCovers fails the test unless the tree's selected row leads through the board's position.
func (u *user) treeCovers() bool {
	at := slices.IndexFunc(u.tree.Sheet.Rows(), func(row sheet.Row) bool { return row.Selected })
	if at < 0 || !board.StartsWith(u.tree.Branches[at].Line, u.Nav.Cursor.Played()) {
		u.t.Errorf("the tree does not show %s:\n%s", u.Nav.Cursor.Played(), sheetText(u.tree.Sheet))
		return false
	}
	return true
}

// Fyne lays a widget out again when it meets a new object in it. If that made new objects, an idle window would never rest.
func TestALayoutAtTheSameSizeMakesNothingNew(t *testing.T) {
	u := launch(t, t.TempDir())
	u.pasteText("1. e4 b5")
	u.settle()
	u.tabs.Content.Select(u.progress.Item)
	for _, w := range []fyne.Widget{u.verdict.Result, u.board.Line, u.board.View, u.progress.Open} {
		renderer := test.WidgetRenderer(w)
		before := slices.Clone(renderer.Objects())
		renderer.Layout(w.Size())
		if len(before) == 0 || !slices.Equal(before, renderer.Objects()) {
			t.Errorf("%T had %d objects, and has others now", w, len(before))
		}
	}
}

func TestKeysPressedAheadOfTheStoreAllCount(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	u.press(fyne.KeyRight, fyne.KeyRight, fyne.KeyRight, fyne.KeyRight, fyne.KeyLeft)
	u.settle()
	if u.Nav.Cursor.Ply != 4 || len(u.Nav.Cursor.Line.Moves) != 5 {
		t.Fatalf("the board is at ply %d of %s, want 4 of 5", u.Nav.Cursor.Ply, u.Nav.Cursor.Line)
	}
	u.press(fyne.KeyHome)
	u.wantLine("1.e4")
	u.press(fyne.KeyHome)
	u.wantLine("")

	summary, _ := u.Solutions.Current()
	u.press(fyne.KeyEnd)
	u.until("the game is over", func() bool { return u.verdict.Result.String() == "Black has won" })
	if want := 1 + int(summary.Result.Plies); u.Nav.Cursor.Ply != want {
		t.Errorf("End went to ply %d, but the longest game has %d", u.Nav.Cursor.Ply, want)
	}
}

func TestAMoveOffTheSolutionIsShownAndCanBeSolved(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved(rookEnding)
	u.move("Rh1")
	u.wantLine("1.Rh1")
	if !strings.Contains(u.verdict.Detail.String(), "Rh1 is off the solution") || !u.verdict.Try.Visible() || !u.verdict.Override.Visible() {
		t.Errorf("the verdict says %q, and offers trying %t, overriding %t", u.verdict.Detail, u.verdict.Try.Visible(), u.verdict.Override.Visible())
	}
	u.treeCovers()
	u.press(fyne.KeyF6)
	u.until("it is settled", func() bool { return u.Nav.Lookup.View.State != solution.Open })
	if len(u.Solutions.All) != 1 {
		t.Errorf("solving below the root made %d solutions", len(u.Solutions.All))
	}
}

func TestPlayingIntoAnotherSolutionChoosesIt(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	u.solved("1. e3 d5")
	u.press(fyne.KeyHome)
	u.move("e4")
	if u.Nav.Cursor.Solution.Name != "1.e4" || u.Nav.Cursor.Winner != board.Black {
		t.Errorf("after 1.e4 the solution is %q, for %s", u.Nav.Cursor.Solution.Name, u.Nav.Cursor.Winner)
	}
	u.press(fyne.KeyHome)
	u.move("a3")
	if u.Nav.Cursor.InSolution() {
		t.Errorf("1.a3 lies in %q", u.Nav.Cursor.Solution.Name)
	}
	u.settle()
	u.move("a6")
	if u.Nav.Cursor.Winner != board.White {
		t.Error("on a free board the winner does not follow the side to move")
	}
	u.Nav.SwitchWinner()
	u.press(fyne.KeyHome)
	if u.Nav.Cursor.Winner != board.Black {
		t.Error("the winner that was asked for did not stay")
	}
}

func TestTheTableSorts(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved(rookEnding)
	first := func() string { return u.moves.Sheet.Rows()[0].Cells[model.MoveColumn].Text }
	best := first()
	for _, step := range []struct {
		column int
		want   string
	}{{model.MoveColumn, "Ra2"}, {model.MoveColumn, "Rh1"}, {model.LengthColumn, best}} {
		u.moves.Sheet.OnSort(step.column)
		if first() != step.want {
			t.Errorf("sorted by column %d, the table starts with %s, want %s", step.column, first(), step.want)
		}
	}
	u.moves.Sheet.OnTap(0)
	u.wantLine("1." + best)
}

func TestNextOpenGoesRoundTheOpenDefences(t *testing.T) {
	u := launch(t, t.TempDir())
	u.show.NewSolution()
	u.fill("1. e3")
	u.pick("White")
	u.confirm("Create")
	u.until("the solution is there", u.hasSolution)
	u.Runs.Stop()
	u.until("the run has stopped", func() bool { return !u.Runs.Busy() })
	seen := map[string]bool{}
	for range 3 {
		before := u.Nav.Cursor.Played()
		u.press(fyne.KeyO)
		u.until("the board moves", func() bool { return !board.SameLine(before, u.Nav.Cursor.Played()) })
		u.settle()
		if seen[u.Nav.Cursor.Played().String()] || !u.Nav.Cursor.WinnerToMove() || u.Nav.Lookup.View.State != solution.Open {
			t.Fatalf("went to %s, which is %s, after %v", u.Nav.Cursor.Played(), u.Nav.Lookup.View.State, seen)
		}
		seen[u.Nav.Cursor.Played().String()] = true
	}
}

func (u *user) hasSolution() bool { return u.Nav.Cursor.InSolution() }

func TestThePlaceComesBackAfterARestart(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e3 d5")
	u.solved("1. e4")
	u.press(fyne.KeyRight, fyne.KeyRight, fyne.KeyRight, fyne.KeyLeft, fyne.KeyF)
	u.settle()
	line, played := u.Nav.Cursor.Line, u.Nav.Cursor.Played().String()

	u = u.restart()
	u.wantLine(played)
	if !board.SameLine(u.Nav.Cursor.Line, line) || u.Nav.Cursor.Solution.Name != "1.e4" || u.board.View.Bottom() != board.White {
		t.Errorf("came back to %s in %q with %s at the bottom", u.Nav.Cursor.Line, u.Nav.Cursor.Solution.Name, u.board.View.Bottom())
	}
}
