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
	"lastpiece/internal/shareddata"
	"lastpiece/solverctl"
)

// untilPlayed waits until the board marks a move as the last one.
func (p *program) untilPlayed(move board.Move) {
	p.t.Helper()
	offset := p.board.Dx()/16 - 6
	// The mark is a yellowish green, with far less blue than either kind of square. An arrow may cover a corner or two.
	isMarked := func(picture *image.RGBA, square board.Square) bool {
		return slices.ContainsFunc([]image.Point{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}, func(corner image.Point) bool {
			at := p.square(square).Add(corner.Mul(offset))
			pixel := picture.RGBAAt(at.X, at.Y)
			return pixel.R > 150 && int(pixel.G)-int(pixel.B) > 80
		})
	}
	p.until("the board shows "+move.String(), func() bool {
		picture := p.picture()
		return isMarked(picture, move.From()) && isMarked(picture, move.To())
	})
}

// untilWinning waits for a move's green arrow, which also shows that the window has read the position.
func (p *program) untilWinning(move board.Move) {
	p.t.Helper()
	middle := p.square(move.From()).Add(p.square(move.To())).Div(2)
	p.until("a green arrow shows "+move.String(), func() bool {
		pixel := p.picture().RGBAAt(middle.X, middle.Y)
		return int(pixel.G) > int(pixel.R)+30 && int(pixel.G) > int(pixel.B)+30
	})
}

func TestSolveWalkOverrideUndoPractiseExportRestart(t *testing.T) {
	p := install(t, 1, "welcomed = true\nshorten_after_solving = false\n")
	p.launch("--threads", "1", "--engine", "none")

	p.newSolution("1. e3 d5")
	p.until("it is proven", func() bool { return p.summary("1.e3 d5").Result.State == solverctl.Proven })
	summary := p.summary("1.e3 d5")
	root := solverctl.TargetOf(summary.Solution)
	p.untilWinning(summary.Result.Move)

	// Walk: the winner's move with a key, and the defence with the mouse.
	afterMove := root.Then(summary.Result.Move)
	defence := p.look(afterMove).Rows[0].Move
	p.press("Right")
	p.untilPlayed(summary.Result.Move)
	p.clickMove(defence)
	p.untilPlayed(defence)

	here := afterMove.Then(defence)
	rows := p.look(here).Rows
	other := rows[len(rows)-1].Move
	p.press("v")
	p.dragMove(other)
	p.until("the override is stored", func() bool { return len(p.decisions()) == 1 })
	if got := p.decisions()[0]; got.Action != solverctl.Override || got.Move != other || got.Line.UCI() != here.Line.UCI() {
		t.Fatalf("stored %s %s after %s, want an override %s after %s", got.Action, got.Move, got.Line, other, here.Line)
	}
	p.press("ctrl+z")
	p.until("it is undone", func() bool { return p.decisions()[0].Undone })
	p.press("F8", "Home")
	p.untilPlayed(root.Line.Moves[1])
	p.untilWinning(p.look(root).Move)

	// Practice answers the right move with a defence, and counts asking for the next one as a miss.
	p.press("p")
	p.clickMove(p.look(root).Move)
	p.until("the miss is saved", func() bool {
		p.press("space")
		settings, err := os.ReadFile(p.data("window.toml"))
		return err == nil && strings.Contains(string(settings), `"antichess `)
	})
	p.press("Escape", "Home", "Right")
	p.untilPlayed(p.look(root).Move)

	study := filepath.Join(p.home, "study.pgn")
	p.press("ctrl+e")
	p.write(study)
	p.press("Return")
	p.until("the study is saved", func() bool { _, err := os.Stat(study); return err == nil })
	p.quit()

	p.launch("--threads", "1", "--engine", "none")
	p.untilPlayed(p.look(root).Move)
	p.quit()

	if verdict := shareddata.RefereeStudy(t, study); !verdict.OK || verdict.Moves < int(summary.Result.Plies) {
		t.Errorf("the referee says %+v", verdict)
	}
}

func TestACommandPrintsNothingOfTheWindowsInAPlainLocale(t *testing.T) {
	command := exec.CommandContext(t.Context(), install(t, 1, "").binary, "--version")
	command.Env = []string{"LANG=C.UTF-8"}
	if output, err := command.CombinedOutput(); err != nil || strings.Count(string(output), "\n") != 1 {
		t.Errorf("%v: %s", err, output)
	}
}
