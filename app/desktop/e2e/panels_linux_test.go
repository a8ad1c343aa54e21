package e2e

import (
	"context"
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/solverctl"
)

var panels = flag.String("panels", "", "write a picture of every panel and dialog into this `folder`, named from the project's root")

// The menus, and those of their items that have no key.
const (
	fileMenu, overviewItem, newDatabaseItem, cleanUpItem = 1, 4, 9, 12
	backUpItem, checkItem                                = 13, 14
	solveMenu, fewestItem, verifyItem, skipItem          = 3, 4, 7, 13
	shareItem                                            = 16
	guideMenu, auditItem                                 = 4, 5
	viewMenu                                             = 5
	helpMenu, aboutItem                                  = 6, 2
)

// sampleDatabase has something to show in every panel: a proven solution, a deleted one, and one that is stuck.
func sampleDatabase(t *testing.T) []byte {
	check := (&program{screen: &screen{t: t}}).check
	path := filepath.Join(t.TempDir(), "sample.db")
	bench, err := solverctl.OpenWorkbench(path, solverctl.Options{Memory: 256 << 20, Engine: "auto", Preset: "quick", Author: "ada"})
	check(err)
	solve := func(moves string, options solverctl.SolveOptions) solverctl.Target {
		line, err := board.ParseLine(board.Start(board.Antichess), moves)
		check(err)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		options.Watcher.Progress = func(progress solverctl.Progress) {
			if progress.Reviews > 0 {
				stop()
			}
		}
		end := line.End()
		target := solverctl.Target{Line: line, Winner: end.Turn()}
		_, err = bench.Solve(ctx, target, options)
		check(err)
		return target
	}
	proven := solve("e3 g6", solverctl.SolveOptions{})
	briefly, stop := context.WithTimeout(t.Context(), 2*time.Second)
	defer stop()
	_, err = bench.Shorten(briefly, proven, solverctl.ShortenOptions{})
	check(err)
	solve("e4", solverctl.SolveOptions{})
	check(bench.DeleteSolution(t.Context(), 2))
	stuck := solve("e3 b6", solverctl.SolveOptions{Patience: 300_000})
	_, err = bench.Decide(t.Context(), stuck, solverctl.Ruling{Action: solverctl.Note, Text: "Try a4 here next."})
	check(err)
	check(bench.Close())
	file, err := os.ReadFile(path)
	check(err)
	return file
}

// sampleProof writes a Watkins proof of 1.e3 g6, alone in its folder.
func sampleProof(t *testing.T) string {
	check := (&program{screen: &screen{t: t}}).check
	bench, err := solverctl.OpenWorkbench(filepath.Join(t.TempDir(), "sample.db"), solverctl.Options{Memory: 256 << 20})
	check(err)
	line, err := board.ParseLine(board.Start(board.Antichess), "e3 g6")
	check(err)
	target, path := solverctl.Target{Line: line, Winner: board.White}, filepath.Join(t.TempDir(), "g6.done")
	_, err = bench.Solve(t.Context(), target, solverctl.SolveOptions{})
	check(err)
	_, err = bench.ExportFile(t.Context(), target, path, solverctl.ExportOptions{Format: solverctl.Watkins})
	check(err)
	check(bench.Close())
	return path
}

// pickOnlyFile answers a file dialog.
func (p *program) pickOnlyFile() {
	p.still()
	p.click(image.Pt(500, 235).Mul(p.scale))
	p.click(image.Pt(988, 602).Mul(p.scale))
	p.point(nowhere.Mul(p.scale))
}

// A tour takes numbered pictures.
type tour struct {
	*program
	prefix string
	taken  int
}

func (t *tour) show(name string, keys ...string) {
	if len(keys) > 0 {
		t.press(keys...)
	}
	t.taken++
	t.save(fmt.Sprintf("%s-%02d-%s.png", t.prefix, t.taken, name), t.still(), png.BestSpeed)
}

func (t *tour) dialog(name string, keys ...string) {
	t.show(name, keys...)
	t.press("Escape")
}

func (t *tour) chosen(name string, menu, item int) {
	t.menu(menu, item)
	t.dialog(name, "Return")
}

// TestPanels asserts nothing of the pictures: they are for a person to look through after a change of layout.
func TestPanels(t *testing.T) {
	if *panels == "" {
		t.Skip("no -panels folder was given")
	}
	sample, proof := sampleDatabase(t), sampleProof(t)
	for _, theme := range []string{"light", "dark"} {
		for _, scale := range []int{1, 2} {
			name := fmt.Sprint(theme, scale)
			t.Run(name, func(t *testing.T) {
				p := install(t, scale, fmt.Sprintf("theme = '%s'\nwelcomed = true\npreset = 'quick'\nexport_folder = '%s'\nworker_address = '127.0.0.1:0'\n",
					theme, filepath.Dir(proof)))
				p.check(os.MkdirAll(fromRoot(*panels), 0o755))
				p.check(os.WriteFile(p.data("sample.db"), sample, 0o600))
				p.launch("--threads", "1", p.data("sample.db"))
				p.point(nowhere.Mul(scale))
				(&tour{program: p, prefix: filepath.Join(fromRoot(*panels), name)}).run()
				p.quit()
			})
		}
	}
}

func (t *tour) run() {
	t.show("tree", "Right", "Right", "Right", "Right", "Right")
	t.show("length", "4")
	t.chosen("overview", fileMenu, overviewItem)
	t.chosen("verify", solveMenu, verifyItem)
	t.chosen("fewest", solveMenu, fewestItem)
	t.chosen("clean-up", fileMenu, cleanUpItem)
	t.chosen("back-up", fileMenu, backUpItem)
	t.chosen("check", fileMenu, checkItem)
	t.chosen("about", helpMenu, aboutItem)
	t.dialog("export", "ctrl+e")
	t.press("ctrl+n")
	t.write("1. e3 Ke7")
	t.dialog("new-refused", "Return")
	t.dialog("rename", "F2")
	t.dialog("settings", "ctrl+comma")
	t.dialog("open", "ctrl+o")
	t.dialog("editor", "e")
	t.dialog("help", "F1")
	t.dialog("failure", "ctrl+v")
	t.press("Home")
	t.still()
	t.dialog("practice", "p", "space")
	for _, menu := range []int{solveMenu, viewMenu} {
		t.menu(menu, 1)
		t.dialog("menu")
	}

	t.press("r")
	t.dialog("note", "n")
	t.chosen("skip", solveMenu, skipItem)
	t.show("decisions", "6")
	t.show("request", "5", "a")
	t.press("F8")
	t.show("review", "2")
	t.show("log", "7")
	t.press("3")
	for _, toggle := range []image.Point{engineToggle, proverToggle} {
		t.click(toggle.Mul(t.scale))
	}
	t.show("analysis")

	t.press("1")
	t.menu(fileMenu, newDatabaseItem)
	t.show("new-database", "Return")
	t.show("empty", "Return")
	for _, panel := range []string{"2", "4", "5"} {
		t.show("empty", panel)
	}
	t.press("1", "ctrl+g")
	t.pickOnlyFile()
	t.still()
	t.show("proof", "Left")
	t.menu(guideMenu, auditItem)
	t.press("Return")
	t.pickOnlyFile()
	t.dialog("audit")
	t.press("ctrl+i")
	t.pickOnlyFile()
	t.dialog("import")
	t.menu(solveMenu, shareItem)
	t.press("Return", "Return")
	t.still()
	t.write("Ada")
	t.dialog("share", "Return")

	t.press("ctrl+n", "BackSpace", "Tab")
	t.write("8/1P6/8/8/8/8/6k1/8 w")
	t.press("Return")
	t.still()
	t.clickMove(board.NewMove(49, 57, board.NoRole))
	t.show("promotion")
}
