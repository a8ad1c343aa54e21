package main

import (
	"context"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"time"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/internal/xscreen"
	"lastpiece/solverctl"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
)

// The menus, and those of their items that have no key.
const (
	fileMenu, newDatabaseItem, cleanUpItem      = 1, 8, 11
	backUpItem, checkItem                       = 12, 13
	solveMenu, fewestItem, verifyItem, skipItem = 3, 6, 9, 16
	shareItem                                   = 19
	gameMenu, listItem, annotatedItem           = 4, 2, 7
	guideMenu, auditItem                        = 5, 5
	viewMenu                                    = 6
	helpMenu, aboutItem                         = 7, 2
)

// fillSample makes a database with something to show in every panel: a proven solution, a deleted one, and one that is stuck.
func fillSample(t xscreen.Owner, path string) {
	bench, err := solverctl.OpenWorkbench(path, job.Options{Memory: 256 << 20, Engine: "auto", Preset: "quick", Author: "ada"})
	check(err)
	solve := func(moves string, options search.SolveOptions) solution.Target {
		line, err := board.ParseLine(board.Start(board.Antichess), moves)
		check(err)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		options.Watcher.Progress = func(progress job.Progress) {
			if progress.Reviews > 0 {
				stop()
			}
		}
		end := line.End()
		target := solution.Target{Line: line, Winner: end.Turn()}
		_, err = bench.Solver.Solve(ctx, target, options)
		check(err)
		return target
	}
	proven := solve("e3 g6", search.SolveOptions{})
	briefly, stop := context.WithTimeout(t.Context(), 2*time.Second)
	defer stop()
	_, err = bench.Shortener.Shorten(briefly, proven, shorten.Options{})
	check(err)
	solve("e4", search.SolveOptions{})
	check(bench.Solutions.Delete(t.Context(), 2))
	stuck := solve("e3 b6", search.SolveOptions{Budgets: job.BudgetsFor(300_000)})
	_, err = bench.Review.Decide(t.Context(), stuck, review.Ruling{Action: record.Note, Text: "Try a4 here next."})
	check(err)
	check(bench.Close())
}

// sampleProof writes a Watkins proof of 1.e3 g6, alone in its folder.
func sampleProof(t xscreen.Owner) string {
	bench, err := solverctl.OpenWorkbench(filepath.Join(t.TempDir(), "sample.db"), job.Options{Memory: 256 << 20})
	check(err)
	line, err := board.ParseLine(board.Start(board.Antichess), "e3 g6")
	check(err)
	target, path := solution.Target{Line: line, Winner: board.White}, filepath.Join(t.TempDir(), "g6.done")
	_, err = bench.Solver.Solve(t.Context(), target, search.SolveOptions{})
	check(err)
	_, err = bench.Exporter.ExportFile(t.Context(), target, path, exporter.Options{Format: format.Watkins})
	check(err)
	check(bench.Close())
	return path
}

// A tour takes numbered pictures.
type tour struct {
	*xscreen.Program
	prefix string
	taken  int
}

func (t *tour) show(name string, keys ...string) {
	if len(keys) > 0 {
		t.Press(keys...)
	}
	t.taken++
	t.Save(fmt.Sprintf("%s-%02d-%s.png", t.prefix, t.taken, name), t.Still(), png.BestSpeed)
}

func (t *tour) dialog(name string, keys ...string) {
	t.show(name, keys...)
	t.Press("Escape")
}

func (t *tour) chosen(name string, menu, item int) {
	t.Menu(menu, item)
	t.dialog(name, "Return")
}

// everyPanel takes pictures for a person to look through after a change of layout.
func everyPanel(theme string, scale int) {
	scene(func(t xscreen.Owner) {
		proof := sampleProof(t)
		p := xscreen.Install(t, scale, fmt.Sprintf("theme = '%s'\nwelcomed = true\npreset = 'quick'\nexport_folder = '%s'\nworker_address = '127.0.0.1:0'\n", theme, filepath.Dir(proof)))
		fillSample(t, p.Data("sample.db"))
		p.Launch("--threads", "1", p.Data("sample.db"))
		p.Point(nowhere.Mul(scale))
		(&tour{Program: p, prefix: filepath.Join(*folder, fmt.Sprint(theme, scale))}).run()
		p.Quit()
	})
}

func (t *tour) run() {
	t.show("tree", "Right", "Right", "Right", "Right", "Right")
	t.show("length", "4")
	t.show("replies", "t")
	t.show("game", "8")
	t.chosen("games", gameMenu, listItem)
	t.chosen("annotated", gameMenu, annotatedItem)
	t.chosen("verify", solveMenu, verifyItem)
	t.chosen("fewest", solveMenu, fewestItem)
	t.chosen("clean-up", fileMenu, cleanUpItem)
	t.chosen("back-up", fileMenu, backUpItem)
	t.chosen("check", fileMenu, checkItem)
	t.chosen("about", helpMenu, aboutItem)
	t.dialog("export", "ctrl+e")
	t.Press("ctrl+n")
	t.Write("1. e3 Ke7")
	t.dialog("new-refused", "Return")
	t.dialog("rename", "F2")
	t.dialog("settings", "ctrl+comma")
	t.dialog("open", "ctrl+o")
	t.dialog("editor", "e")
	t.dialog("help", "F1")
	t.dialog("failure", "ctrl+v")
	t.Press("Home")
	t.Still()
	t.dialog("practice", "p", "space")
	for _, menu := range []int{solveMenu, gameMenu, viewMenu} {
		t.Menu(menu, 1)
		t.dialog("menu")
	}

	t.Press("r")
	t.dialog("note", "n")
	t.chosen("skip", solveMenu, skipItem)
	t.show("decisions", "6")
	t.show("request", "5", "a")
	t.Press("F8")
	t.show("review", "2")
	t.show("log", "7")
	t.Press("3")
	for _, toggle := range []image.Point{engineToggle, proverToggle} {
		t.Click(toggle.Mul(t.Scale))
	}
	t.show("analysis")

	t.Press("1")
	t.Menu(fileMenu, newDatabaseItem)
	t.show("new-database", "Return")
	t.show("empty", "Return")
	for _, panel := range []string{"2", "4", "5"} {
		t.show("empty", panel)
	}
	t.Press("1", "ctrl+g")
	t.PickOnlyFile()
	t.Still()
	t.show("proof", "Left")
	t.Menu(guideMenu, auditItem)
	t.Press("Return")
	t.PickOnlyFile()
	t.dialog("audit")
	t.Press("ctrl+i")
	t.PickOnlyFile()
	t.dialog("import")
	t.Menu(solveMenu, shareItem)
	t.Press("Return", "Return")
	t.Still()
	t.Write("Ada")
	t.dialog("share", "Return")

	t.Press("ctrl+n", "BackSpace", "Tab")
	t.Write("8/1P6/8/8/8/8/6k1/8 w")
	t.Press("Return")
	t.Still()
	t.ClickMove(board.NewMove(49, 57, board.NoRole))
	t.show("promotion")
}
