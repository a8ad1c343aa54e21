package desktop

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"lastpiece/app/desktop/sheet"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// rookEnding is won at once by Ra2.
const rookEnding = "8/8/8/8/8/1p6/8/R7 w - - 0 1"

func TestFirstLaunchSolvesAnOpeningToClickOn(t *testing.T) {
	u := launchWith(t, Options{defaultDatabase: filepath.Join(t.TempDir(), "solutions.db")})
	u.until("1.e4 is proven", func() bool { return strings.HasPrefix(u.toolbar.headline.String(), "1.e4 Black wins in") })
	if len(u.solutions.all) != len(firstOpenings) {
		t.Errorf("the list has %d solutions, want %d", len(u.solutions.all), len(firstOpenings))
	}
	u.runs.stop()
	u.press(fyne.KeyEnd)
	u.until("the game is over", func() bool { return u.verdict.result.String() == "Black has won" })

	if again := u.restart(); again.runs.busy() || len(again.solutions.all) != len(firstOpenings) {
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
		position := u.cursor.position()
		var want, got []string
		for _, move := range position.Moves() {
			if position.Outcome() == board.Ongoing {
				want = append(want, position.SAN(move))
			}
		}
		for _, row := range u.moves.sheet.Rows() {
			got = append(got, row.Cells[moveColumn].Text)
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("after %s the table has %v, want %v", u.cursor.played(), got, want)
		}
		if u.cursor.inSolution() && u.cursor.ply > 1 && u.treeCovers() {
			deepest = max(deepest, u.cursor.ply)
		}
	}
	if deepest < 4 {
		t.Errorf("the tree followed the board to ply %d only", deepest)
	}
}

// treeCovers fails the test unless the tree's selected row leads through the board's position.
func (u *user) treeCovers() bool {
	at := slices.IndexFunc(u.tabs.tree.sheet.Rows(), func(row sheet.Row) bool { return row.Selected })
	if at < 0 || !startsWith(u.tabs.tree.branches[at].line, u.cursor.played()) {
		u.t.Errorf("the tree does not show %s:\n%s", u.cursor.played(), sheetText(u.tabs.tree.sheet))
		return false
	}
	return true
}

// Fyne lays a widget out again when it meets a new object in it. If that made new objects, an idle window would never rest.
func TestALayoutAtTheSameSizeMakesNothingNew(t *testing.T) {
	u := launch(t, t.TempDir())
	u.pasteText("1. e4 b5")
	u.settle()
	u.tabs.content.Select(u.tabs.progress.tab)
	for _, w := range []fyne.Widget{u.verdict.result, u.board.line, u.board.view, u.tabs.progress.open} {
		renderer := test.WidgetRenderer(w)
		before := slices.Clone(renderer.Objects())
		if renderer.Layout(w.Size()); len(before) == 0 || !slices.Equal(before, renderer.Objects()) {
			t.Errorf("%T had %d objects, and has others now", w, len(before))
		}
	}
}

func TestKeysPressedAheadOfTheStoreAllCount(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	u.press(fyne.KeyRight, fyne.KeyRight, fyne.KeyRight, fyne.KeyRight, fyne.KeyLeft)
	u.settle()
	if u.cursor.ply != 4 || len(u.cursor.line.Moves) != 5 {
		t.Fatalf("the board is at ply %d of %s, want 4 of 5", u.cursor.ply, u.cursor.line)
	}
	u.press(fyne.KeyHome)
	u.wantLine("1.e4")
	u.press(fyne.KeyHome)
	u.wantLine("")

	summary, _ := u.summary()
	u.press(fyne.KeyEnd)
	u.until("the game is over", func() bool { return u.verdict.result.String() == "Black has won" })
	if want := 1 + int(summary.Result.Plies); u.cursor.ply != want {
		t.Errorf("End went to ply %d, but the longest game has %d", u.cursor.ply, want)
	}
}

func TestAMoveOffTheSolutionIsShownAndCanBeSolved(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved(rookEnding)
	u.move("Rh1")
	u.wantLine("1.Rh1")
	if !strings.Contains(u.verdict.detail.String(), "Rh1 is off the solution") || !u.verdict.solve.Visible() || !u.verdict.override.Visible() {
		t.Errorf("the verdict says %q, and offers solving %t, overriding %t", u.verdict.detail, u.verdict.solve.Visible(), u.verdict.override.Visible())
	}
	u.treeCovers()
	u.verdict.solve.OnTapped()
	u.until("it is settled", func() bool { return u.sight.view.State != solverctl.Open })
	if len(u.solutions.all) != 1 {
		t.Errorf("solving below the root made %d solutions", len(u.solutions.all))
	}
}

func TestPlayingIntoAnotherSolutionChoosesIt(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e4")
	u.solved("1. e3 d5")
	u.press(fyne.KeyHome)
	u.move("e4")
	if u.cursor.solution.Name != "1.e4" || u.cursor.winner != board.Black {
		t.Errorf("after 1.e4 the solution is %q, for %s", u.cursor.solution.Name, u.cursor.winner)
	}
	u.press(fyne.KeyHome)
	u.move("a3")
	if u.cursor.inSolution() {
		t.Errorf("1.a3 lies in %q", u.cursor.solution.Name)
	}
	u.settle()
	u.move("a6")
	if u.cursor.winner != board.White {
		t.Error("on a free board the winner does not follow the side to move")
	}
	u.switchWinner()
	if u.press(fyne.KeyHome); u.cursor.winner != board.Black {
		t.Error("the winner that was asked for did not stay")
	}
}

func TestTheTableSorts(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved(rookEnding)
	first := func() string { return u.moves.sheet.Rows()[0].Cells[moveColumn].Text }
	best := first()
	for _, step := range []struct {
		column int
		want   string
	}{{moveColumn, "Ra2"}, {moveColumn, "Rh1"}, {lengthColumn, best}} {
		if u.moves.sheet.OnSort(step.column); first() != step.want {
			t.Errorf("sorted by column %d, the table starts with %s, want %s", step.column, first(), step.want)
		}
	}
	u.moves.sheet.OnTap(0)
	u.wantLine("1." + best)
}

func TestNextOpenGoesRoundTheOpenDefences(t *testing.T) {
	u := launch(t, t.TempDir())
	u.showNewSolution()
	u.fill("1. e3")
	u.pick("White")
	u.confirm("Create")
	u.until("the solution is there", u.hasSolution)
	u.runs.stop()
	u.until("the run has stopped", func() bool { return !u.runs.busy() })
	seen := map[string]bool{}
	for range 3 {
		before := u.cursor.played()
		u.press(fyne.KeyO)
		u.until("the board moves", func() bool { return !sameLine(before, u.cursor.played()) })
		u.settle()
		if seen[u.cursor.played().String()] || !u.cursor.winnerToMove() || u.sight.view.State != solverctl.Open {
			t.Fatalf("went to %s, which is %s, after %v", u.cursor.played(), u.sight.view.State, seen)
		}
		seen[u.cursor.played().String()] = true
	}
}

func (u *user) hasSolution() bool { return u.cursor.inSolution() }

func TestThePlaceComesBackAfterARestart(t *testing.T) {
	u := launch(t, t.TempDir())
	u.solved("1. e3 d5")
	u.solved("1. e4")
	u.press(fyne.KeyRight, fyne.KeyRight, fyne.KeyRight, fyne.KeyLeft, fyne.KeyF)
	u.settle()
	line, played := u.cursor.line, u.cursor.played().String()

	u = u.restart()
	u.wantLine(played)
	if !sameLine(u.cursor.line, line) || u.cursor.solution.Name != "1.e4" || u.board.view.Bottom() != board.White {
		t.Errorf("came back to %s in %q with %s at the bottom", u.cursor.line, u.cursor.solution.Name, u.board.view.Bottom())
	}
}
