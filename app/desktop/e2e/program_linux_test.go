package e2e

import (
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/solverctl"
)

// patience only ends a test that hangs. No test asserts on speed.
const patience = 3 * time.Minute

// A program is Lastpiece on a screen and in a home folder of its own.
type program struct {
	*screen
	binary, home string
	process      *exec.Cmd
	board        image.Rectangle
	// store reads the program's database, as any second process may.
	store *solverctl.Workbench
}

func install(t testing.TB, scale int, settings string) *program {
	t.Helper()
	p := &program{screen: newScreen(t, scale), binary: os.Getenv("LASTPIECE_BIN"), home: t.TempDir()}
	if p.binary == "" {
		p.binary = filepath.Join(p.home, "program")
		if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", p.binary, "lastpiece").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	var err error
	if p.store, err = solverctl.OpenWorkbench(p.data("solutions.db"), solverctl.Options{}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.check(p.store.Close()) })
	p.check(os.WriteFile(p.data("window.toml"), []byte(settings), 0o600))
	return p
}

func (p *program) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *program) data(name string) string { return filepath.Join(p.home, "lastpiece", name) }

func (p *program) launch(arguments ...string) {
	p.t.Helper()
	process := exec.CommandContext(p.t.Context(), p.binary, append([]string{"--memory", "256MiB", "--tablebase", "none"}, arguments...)...)
	// Without a session bus of its own, the program would send its notifications to the tester's desktop.
	process.Env = append(os.Environ(), "DISPLAY="+p.display, "HOME="+p.home, "XDG_DATA_HOME="+p.home, "XDG_CONFIG_HOME="+p.home,
		"XDG_CACHE_HOME="+p.home, "FYNE_SCALE="+strconv.Itoa(p.scale), "LC_ALL=en_US.UTF-8", "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(p.home, "no-bus"))
	process.Stderr = p.t.Output()
	p.check(process.Start())
	p.process = process
	p.t.Cleanup(func() { _ = process.Wait() }) // quit has judged it, or the test has failed already

	var window string
	p.until("the window has opened its file", func() bool {
		var err error
		window, err = p.try("search", "--onlyvisible", "--name", `\.db`)
		return err == nil
	})
	p.do("windowmove", window, "0", "0", "windowfocus", "--sync", window)
	p.until("the board is drawn", func() bool {
		p.board = p.boardArea()
		return p.board.Dx() > 400 && p.board.Dx() == p.board.Dy()
	})
}

func (p *program) quit() {
	p.t.Helper()
	p.press("ctrl+q")
	defer time.AfterFunc(patience, func() { _ = p.process.Process.Kill() }).Stop() // Wait reports it
	p.check(p.process.Wait())
}

func (p *program) until(what string, holds func() bool) {
	p.t.Helper()
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > patience {
			path := filepath.Join(p.t.ArtifactDir(), "screen.png")
			p.save(path, p.picture(), png.BestSpeed)
			p.t.Fatalf("gave up waiting until %s; with -artifacts the screen is kept as %s", what, path)
		}
	}
}

func (p *program) save(path string, picture image.Image, level png.CompressionLevel) {
	file, err := os.Create(path)
	p.check(err)
	p.check((&png.Encoder{CompressionLevel: level}).Encode(file, picture))
	p.check(file.Close())
}

// square is its middle, with White at the bottom.
func (p *program) square(square board.Square) image.Point {
	cell := p.board.Dx() / 8
	return p.board.Min.Add(image.Pt(int(square.File())*cell+cell/2, (7-int(square.Rank()))*cell+cell/2))
}

func (p *program) clickMove(move board.Move) {
	p.click(p.square(move.From()))
	p.click(p.square(move.To()))
}

func (p *program) dragMove(move board.Move) {
	from, to := p.square(move.From()), p.square(move.To())
	p.point(from)
	p.do("mousedown", "1")
	p.point(from.Add(to).Div(2))
	p.point(to)
	p.do("mouseup", "1")
}

// summary has a zero ID while there is no such solution.
func (p *program) summary(name string) solverctl.Summary {
	solutions, err := p.store.Solutions(p.t.Context())
	p.check(err)
	for _, summary := range solutions {
		if summary.Name == name {
			return summary
		}
	}
	return solverctl.Summary{}
}

func (p *program) look(target solverctl.Target) solverctl.View {
	view, err := p.store.Look(p.t.Context(), target)
	p.check(err)
	return view
}

func (p *program) decisions() []solverctl.Decision {
	decisions, err := p.store.Decisions(p.t.Context())
	p.check(err)
	return decisions
}

// newSolution starts one through the dialog, for the side to move.
func (p *program) newSolution(moves string) {
	p.press("ctrl+n")
	p.write(moves)
	p.press("Return")
}
