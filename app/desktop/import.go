package desktop

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

func (w *window) chooseImport() {
	w.pickFile(w.usualFolder(), func(path string) { w.importFiles(solverctl.ImportOptions{}, path) })
}

func (w *window) chooseImportFolder() {
	w.pickFolder(w.usualFolder(), func(path string) { w.importFiles(solverctl.ImportOptions{}, path) })
}

func (w *window) dropped(_ fyne.Position, files []fyne.URI) {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = filepath.FromSlash(file.Path())
	}
	w.importFiles(solverctl.ImportOptions{}, paths...)
}

// importFiles goes on past a file that is refused.
func (w *window) importFiles(options solverctl.ImportOptions, paths ...string) {
	if len(paths) == 0 {
		return
	}
	title, start := "Importing "+phrase.Counted(len(paths), "file"), w.cursor.line.Start
	if len(paths) == 1 {
		title = "Importing " + filepath.Base(paths[0])
	}
	options.Variant = start.Variant()
	startChore(w, title, func(ctx context.Context, bench *solverctl.Workbench, stands func(string)) (arrivals []solverctl.Arrival, _ error) {
		options.Progress = func(stage string, positions board.Positions) {
			stands(stage + " " + phrase.Counted(positions, "position"))
		}
		for _, path := range paths {
			imported, err := bench.Import(ctx, path, options)
			if err != nil && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			arrivals = append(arrivals, solverctl.Arrival{Imported: imported, Err: err})
		}
		return arrivals, nil
	}, func(arrivals []solverctl.Arrival, _ error) {
		if len(arrivals) == 1 && errors.Is(arrivals[0].Err, solverctl.ErrNoRoot) {
			w.askForRoot(paths[0])
			return
		}
		notice := w.noteArrivals(arrivals...)
		w.deliverReport(notice, importReport(arrivals))
	})
}

func (w *window) askForRoot(path string) {
	moves := w.newField(w.cursor.played().String(), "1. e3 b6")
	about := paragraph("A book does not say where it starts, and the name " + filepath.Base(path) + " does not tell. Give the moves that lead there.")
	w.form("Import a book", "Import", container.NewVBox(about, widget.NewForm(widget.NewFormItem("Moves", moves))), func() error {
		root, err := board.ParseLine(board.Start(board.Antichess), moves.Text)
		if err == nil {
			w.importFiles(solverctl.ImportOptions{Root: &root}, path)
		}
		return err
	}, moves)
}

// noteArrivals logs each file, shows what has come, and gives the last line.
func (w *window) noteArrivals(arrivals ...solverctl.Arrival) (text string) {
	for _, arrival := range arrivals {
		target := w.cursor.root()
		if len(arrival.Solutions) > 0 {
			target = arrival.Solutions[0].Target
		}
		text = arrivalText(arrival)
		w.tabs.log.note(target, text)
	}
	w.reload()
	return text
}

func arrivalText(arrival solverctl.Arrival) string {
	name := filepath.Base(arrival.File)
	if arrival.Err != nil {
		return name + " was not imported. " + explain(errors.New(strings.TrimPrefix(arrival.Err.Error(), arrival.File+": ")))
	}
	return name + ": " + arrival.String() + "."
}

func gameTarget(game solverctl.ImportedGame) *solverctl.Target {
	if game.Parting == solverctl.NeverMet {
		return nil
	}
	return &solverctl.Target{Line: game.Line, Winner: game.Winner, Solution: game.Solution}
}

func importReport(arrivals []solverctl.Arrival) report {
	r := report{title: "Import", summary: phrase.Counted(len(arrivals), "file"), columns: []sheet.Column{{}}}
	add := func(cell sheet.Cell, target *solverctl.Target) {
		cell.Text = oneLine(cell.Text)
		r.items = append(r.items, reportItem{[]sheet.Cell{cell}, cell.Text, target})
	}
	for _, arrival := range arrivals {
		switch text := arrivalText(arrival); {
		case len(arrivals) == 1:
			r.summary = text
		case arrival.Err != nil:
			add(sheet.Cell{Text: text, Bold: true, Mark: theme.WarningIcon(), Ink: theme.ColorNameWarning}, nil)
		default:
			add(sheet.Cell{Text: text, Bold: true}, nil)
		}
		// The details are a line for each solution, then the flaws, and then a line for each game.
		details := arrival.Details()
		for i, line := range details {
			if game := i - (len(details) - len(arrival.Games)); game >= 0 {
				add(plain(line), gameTarget(arrival.Games[game]))
			} else if i < len(arrival.Solutions) {
				add(marked(stateCell(arrival.Solutions[i].After).Mark, line), &arrival.Solutions[i].Target)
			} else {
				add(flawed(line), nil)
			}
		}
	}
	return r
}
