package xscreen

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

// patience only ends a test that hangs. No test asserts on speed.
const patience = 3 * time.Minute

// A Program is Lastpiece on a screen and in a home folder of its own.
type Program struct {
	*screen
	Binary, Home string
	Process      *exec.Cmd
	Board        image.Rectangle
	// Store reads the program's database, as any second process may.
	Store *solverctl.Workbench
}

func Install(t Owner, scale int, settings string) *Program {
	p := &Program{screen: newScreen(t, scale), Binary: os.Getenv("LASTPIECE_BIN"), Home: t.TempDir()}
	if p.Binary == "" {
		p.Binary = filepath.Join(p.Home, "program")
		if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", p.Binary, "lastpiece").CombinedOutput(); err != nil {
			t.Fatal(fmt.Sprintf("%v: %s", err, output))
		}
	}
	var err error
	if p.Store, err = solverctl.OpenWorkbench(p.Data("solutions.db"), job.Options{}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Check(p.Store.Close()) })
	p.Check(os.WriteFile(p.Data("window.toml"), []byte(settings), 0o600))
	return p
}

func (p *Program) Check(err error) {
	if err != nil {
		p.T.Fatal(err)
	}
}

func (p *Program) Data(name string) string { return filepath.Join(p.Home, "lastpiece", name) }

func (p *Program) Launch(arguments ...string) {
	process := exec.CommandContext(p.T.Context(), p.Binary, append([]string{"--memory", "256MiB", "--tablebase", "none"}, arguments...)...)
	// Without a session bus of its own, the program would send its notifications to the tester's desktop.
	process.Env = append(os.Environ(), "DISPLAY="+p.display, "HOME="+p.Home, "XDG_DATA_HOME="+p.Home, "XDG_CONFIG_HOME="+p.Home,
		"XDG_CACHE_HOME="+p.Home, "FYNE_SCALE="+strconv.Itoa(p.Scale), "LC_ALL=en_US.UTF-8", "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(p.Home, "no-bus"))
	process.Stderr = os.Stderr
	p.Check(process.Start())
	p.Process = process
	p.T.Cleanup(func() { _ = process.Wait() }) // quit has judged it, or the test has failed already

	var window string
	p.Until("the window has opened its file", func() bool {
		var err error
		window, err = p.try("search", "--onlyvisible", "--name", `\.db`)
		return err == nil
	})
	p.do("windowmove", window, "0", "0", "windowfocus", "--sync", window)
	p.Until("the board is drawn", func() bool {
		p.Board = p.boardArea()
		return p.Board.Dx() > 400 && p.Board.Dx() == p.Board.Dy()
	})
}

func (p *Program) Quit() {
	p.Press("ctrl+q")
	defer time.AfterFunc(patience, func() { _ = p.Process.Process.Kill() }).Stop() // Wait reports it
	p.Check(p.Process.Wait())
}

func (p *Program) Until(what string, holds func() bool) {
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > patience {
			path := filepath.Join(os.TempDir(), "lastpiece-screen.png")
			p.Save(path, p.Picture(), png.BestSpeed)
			p.T.Fatal(fmt.Sprintf("gave up waiting until %s; the screen is kept as %s", what, path))
		}
	}
}

func (p *Program) Save(path string, picture image.Image, level png.CompressionLevel) {
	file, err := os.Create(path)
	p.Check(err)
	p.Check((&png.Encoder{CompressionLevel: level}).Encode(file, picture))
	p.Check(file.Close())
}

// Square is its middle, with White at the bottom.
func (p *Program) Square(square board.Square) image.Point {
	cell := p.Board.Dx() / 8
	return p.Board.Min.Add(image.Pt(int(square.File())*cell+cell/2, (7-int(square.Rank()))*cell+cell/2))
}

func (p *Program) ClickMove(move board.Move) {
	p.Click(p.Square(move.From()))
	p.Click(p.Square(move.To()))
}

func (p *Program) DragMove(move board.Move) {
	from, to := p.Square(move.From()), p.Square(move.To())
	p.Point(from)
	p.do("mousedown", "1")
	p.Point(from.Add(to).Div(2))
	p.Point(to)
	p.do("mouseup", "1")
}

// Summary has a zero ID while there is no such solution.
func (p *Program) Summary(name string) solution.Summary {
	solutions, err := p.Store.Solutions.List(p.T.Context())
	p.Check(err)
	for _, summary := range solutions {
		if summary.Name == name {
			return summary
		}
	}
	return solution.Summary{}
}

func (p *Program) Look(target solution.Target) solution.View {
	view, err := p.Store.Solutions.Look(p.T.Context(), target)
	p.Check(err)
	return view
}

func (p *Program) Decisions() []record.Decision {
	decisions, err := p.Store.Review.Decisions(p.T.Context())
	p.Check(err)
	return decisions
}

// NewSolution starts one through the dialog, for the side to move.
func (p *Program) NewSolution(moves string) {
	p.Press("ctrl+n")
	p.Write(moves)
	p.Press("Return")
}

// PickOnlyFile answers a file dialog, and takes the mouse out of the way.
func (p *Program) PickOnlyFile() {
	p.Still()
	p.Click(image.Pt(500, 235).Mul(p.Scale))
	p.Click(image.Pt(988, 602).Mul(p.Scale))
	p.Point(image.Pt(700, 12).Mul(p.Scale))
}
