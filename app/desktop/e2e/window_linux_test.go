package e2e

import (
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/internal/shareddata"
	"lastpiece/internal/xscreen"
	"lastpiece/solverctl/solution"
)

// untilPlayed waits until the board marks a move as the last one.
func untilPlayed(p *xscreen.Program, move board.Move) {
	offset := p.Board.Dx()/16 - 6
	// The mark is a yellowish green, with far less blue than either kind of square. An arrow may cover a corner or two.
	isMarked := func(picture *image.RGBA, square board.Square) bool {
		return slices.ContainsFunc([]image.Point{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}, func(corner image.Point) bool {
			at := p.Square(square).Add(corner.Mul(offset))
			pixel := picture.RGBAAt(at.X, at.Y)
			return pixel.R > 150 && int(pixel.G)-int(pixel.B) > 80
		})
	}
	p.Until("the board shows "+move.String(), func() bool {
		picture := p.Picture()
		return isMarked(picture, move.From()) && isMarked(picture, move.To())
	})
}

// untilWinning waits for a move's green arrow, which also shows that the window has read the position.
func untilWinning(p *xscreen.Program, move board.Move) {
	middle := p.Square(move.From()).Add(p.Square(move.To())).Div(2)
	p.Until("a green arrow shows "+move.String(), func() bool {
		pixel := p.Picture().RGBAAt(middle.X, middle.Y)
		return int(pixel.G) > int(pixel.R)+30 && int(pixel.G) > int(pixel.B)+30
	})
}

func TestSolveWalkOverrideUndoPractiseExportRestart(t *testing.T) {
	p := installed(t, 1, "welcomed = true\nshorten_after_solving = false\njudge_moves = false\n")
	p.Launch("--threads", "1", "--engine", "none")

	p.NewSolution("1. e3 d5")
	p.Until("it is proven", func() bool { return p.Summary("1.e3 d5").Result.State == solution.Proven })
	summary := p.Summary("1.e3 d5")
	root := solution.TargetOf(summary.Solution)
	untilWinning(p, summary.Result.Move)

	// Walk: the winner's move with a key, and the defence with the mouse.
	afterMove := root.Then(summary.Result.Move)
	defence := p.Look(afterMove).Rows[0].Move
	p.Press("Right")
	untilPlayed(p, summary.Result.Move)
	p.ClickMove(defence)
	untilPlayed(p, defence)

	here := afterMove.Then(defence)
	rows := p.Look(here).Rows
	other := rows[len(rows)-1].Move
	p.Press("v")
	p.DragMove(other)
	p.Until("the override is stored", func() bool { return len(p.Decisions()) == 1 })
	if got := p.Decisions()[0]; got.Action != record.Override || got.Move != other || got.Line.UCI() != here.Line.UCI() {
		t.Fatalf("stored %s %s after %s, want an override %s after %s", got.Action, got.Move, got.Line, other, here.Line)
	}
	p.Press("ctrl+z")
	p.Until("it is undone", func() bool { return p.Decisions()[0].Undone })
	p.Press("F8", "Home")
	untilPlayed(p, root.Line.Moves[1])
	untilWinning(p, p.Look(root).Move)

	// Practice answers the right move with a defence, and counts asking for the next one as a miss.
	p.Press("p")
	p.ClickMove(p.Look(root).Move)
	p.Until("the miss is saved", func() bool {
		p.Press("space")
		settings, err := os.ReadFile(p.Data("window.toml"))
		return err == nil && strings.Contains(string(settings), `"antichess `)
	})
	p.Press("Escape", "Home", "Right")
	untilPlayed(p, p.Look(root).Move)

	study := filepath.Join(p.Home, "study.pgn")
	p.Press("ctrl+e")
	p.Write(study)
	p.Press("Return")
	p.Until("the study is saved", func() bool { _, err := os.Stat(study); return err == nil })
	p.Quit()

	p.Launch("--threads", "1", "--engine", "none")
	untilPlayed(p, p.Look(root).Move)
	p.Quit()

	if verdict := shareddata.RefereeStudy(t, study); !verdict.OK || verdict.Moves < int(summary.Result.Plies) {
		t.Errorf("the referee says %+v", verdict)
	}
}

func TestACommandPrintsNothingOfTheWindowsInAPlainLocale(t *testing.T) {
	command := exec.CommandContext(t.Context(), installed(t, 1, "").Binary, "--version")
	command.Env = []string{"LANG=C.UTF-8"}
	if output, err := command.CombinedOutput(); err != nil || strings.Count(string(output), "\n") != 1 {
		t.Errorf("%v: %s", err, output)
	}
}

func installed(t testing.TB, scale int, settings string) *xscreen.Program {
	t.Helper()
	for _, tool := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "true" {
			t.Skipf("%s is not installed", tool)
		}
	}
	return xscreen.Install(t, scale, settings)
}
