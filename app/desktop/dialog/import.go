package dialog

import (
	"context"
	"errors"
	"path/filepath"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/solution"
)

// Import goes on past a file that is refused.
func Import(h *Host, nav *model.Navigator, tasks *model.Tasks, log *model.Log, options importer.Options, paths ...string) {
	if len(paths) == 0 {
		return
	}
	title, start := "Importing "+display.Counted(len(paths), "file"), nav.Cursor.Line.Start
	if len(paths) == 1 {
		title = "Importing " + filepath.Base(paths[0])
	}
	options.Variant = start.Variant()
	model.StartTask(tasks, title, func(ctx context.Context, bench *solverctl.Workbench, stands func(string)) (arrivals []importer.Arrival, _ error) {
		options.Progress = func(stage string, positions board.Positions) {
			stands(stage + " " + display.Counted(positions, "position"))
		}
		for _, path := range paths {
			imported, err := bench.Importer.Import(ctx, path, options)
			if err != nil && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			arrivals = append(arrivals, importer.Arrival{Imported: imported, Err: err})
		}
		return arrivals, nil
	}, func(arrivals []importer.Arrival, _ error) {
		if len(arrivals) == 1 && errors.Is(arrivals[0].Err, importer.ErrNoRoot) {
			askForRoot(h, nav, tasks, log, paths[0])
			return
		}
		notice := log.NoteArrivals(arrivals...)
		deliverReport(h, nav, notice, importReport(arrivals))
	})
}

func askForRoot(h *Host, nav *model.Navigator, tasks *model.Tasks, log *model.Log, path string) {
	moves := h.newField(nav.Cursor.Played().String(), "1. e3 b6")
	about := widgets.Paragraph("A book does not say where it starts, and the name " + filepath.Base(path) + " does not tell. Give the moves that lead there.")
	h.form("Import a book", "Import", container.NewVBox(about, widget.NewForm(widget.NewFormItem("Moves", moves))), func() error {
		root, err := board.ParseLine(board.Start(board.Antichess), moves.Text)
		if err == nil {
			Import(h, nav, tasks, log, importer.Options{Root: &root}, path)
		}
		return err
	}, moves)
}

func gameTarget(game importer.ImportedGame) *solution.Target {
	if game.Parting == importer.NeverMet {
		return nil
	}
	return &solution.Target{Line: game.Line, Winner: game.Winner, Solution: game.Solution}
}

func importReport(arrivals []importer.Arrival) report {
	r := report{title: "Import", summary: display.Counted(len(arrivals), "file"), columns: []sheet.Column{{}}}
	add := func(cell sheet.Cell, target *solution.Target) {
		cell.Text = display.OneLine(cell.Text)
		r.items = append(r.items, reportItem{[]sheet.Cell{cell}, cell.Text, target})
	}
	for _, arrival := range arrivals {
		switch text := model.ArrivalText(arrival); {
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
				add(widgets.Plain(line), gameTarget(arrival.Games[game]))
			} else if i < len(arrival.Solutions) {
				add(widgets.Marked(widgets.StateCell(arrival.Solutions[i].After).Mark, line), &arrival.Solutions[i].Target)
			} else {
				add(widgets.Flawed(line), nil)
			}
		}
	}
	return r
}

// ImportReport reports on files that have come in.
func ImportReport(h *Host, nav *model.Navigator, arrivals []importer.Arrival) {
	showReport(h, nav, importReport(arrivals))
}
