package dialog

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/solution"
)

// An Importer shows what some files would change, and imports them once the user agrees.
type Importer struct {
	*Host
	Nav       *model.Navigator
	Tasks     *model.Tasks
	Log       *model.Log
	Decisions *model.Decisions
	Games     *model.Games
}

func nameOfFiles(paths []string) string {
	if len(paths) == 1 {
		return filepath.Base(paths[0])
	}
	return display.Counted(len(paths), "file")
}

// importAll goes on past a file that is refused.
func importAll(ctx context.Context, bench *solverctl.Workbench, options importer.Options, paths []string, stands func(string)) (arrivals []importer.Arrival, _ error) {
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
}

// Preview imports into a copy of the database, so that it shows exactly what would happen.
func (d Importer) Preview(options importer.Options, paths ...string) {
	if len(paths) == 0 {
		return
	}
	options.Variant = d.Nav.Cursor.Line.Start.Variant()
	model.StartTask(d.Tasks, "Trying "+nameOfFiles(paths), func(ctx context.Context, bench *solverctl.Workbench, stands func(string)) (arrivals []importer.Arrival, err error) {
		err = bench.Rehearse(ctx, func(rehearsal *solverctl.Workbench) (err error) {
			arrivals, err = importAll(ctx, rehearsal, options, paths, stands)
			return err
		})
		return arrivals, cmp.Or(ctx.Err(), err)
	}, func(arrivals []importer.Arrival, err error) {
		switch {
		case err != nil:
			d.form("Import without a preview?", "Import", widgets.Paragraph("A preview needs a copy of the database. "+model.Explain(err)), func() error {
				d.take(options, paths)
				return nil
			})
		case len(arrivals) == 1 && errors.Is(arrivals[0].Err, importer.ErrNoRoot):
			d.askForRoot(paths[0])
		case !slices.ContainsFunc(arrivals, changesFile):
			deliverReport(d.Host, d.Nav, d.Log.NoteArrivals(arrivals...), d.outcome(arrivals))
		default:
			r := importReport(arrivals)
			r.title, r.dismiss, r.summary = "What the import will change", "Cancel", "Nothing has changed yet. "+r.summary
			for i := range r.items {
				r.items[i].target = nil
			}
			r.buttons = append(r.buttons, widgets.PrimaryButton("Import", func() {
				d.Close()
				d.take(options, paths)
			}))
			deliverReport(d.Host, d.Nav, nameOfFiles(paths)+" can be imported.", r)
		}
	})
}

// changesFile is false for a file that is refused, and for plain games.
func changesFile(arrival importer.Arrival) bool {
	return arrival.Err == nil && (len(arrival.Solutions) > 0 || arrival.Decisions > 0 || arrival.Format != format.Study)
}

func (d Importer) take(options importer.Options, paths []string) {
	model.StartTask(d.Tasks, "Importing "+nameOfFiles(paths), func(ctx context.Context, bench *solverctl.Workbench, stands func(string)) ([]importer.Arrival, error) {
		return importAll(ctx, bench, options, paths, stands)
	}, func(arrivals []importer.Arrival, _ error) {
		deliverReport(d.Host, d.Nav, d.Log.NoteArrivals(arrivals...), d.outcome(arrivals))
	})
}

func (d Importer) askForRoot(path string) {
	moves := d.newField(d.Nav.Cursor.Played().String(), "1. e3 b6")
	about := widgets.Paragraph("A book does not say where it starts, and the name " + filepath.Base(path) + " does not tell. Give the moves that lead there.")
	d.form("Import a book", "Import", container.NewVBox(about, widget.NewForm(widget.NewFormItem("Moves", moves))), func() error {
		root, err := board.ParseLine(board.Start(board.Antichess), moves.Text)
		if err == nil {
			d.Preview(importer.Options{Root: &root}, path)
		}
		return err
	}, moves)
}

// Report reports on files that have come in.
func (d Importer) Report(arrivals []importer.Arrival) { showReport(d.Host, d.Nav, d.outcome(arrivals)) }

// outcome offers to undo the decisions, and to review a file of plain games.
func (d Importer) outcome(arrivals []importer.Arrival) report {
	r := importReport(arrivals)
	offer := func(label string, action func()) {
		r.buttons = append(r.buttons, widget.NewButton(label, func() {
			d.Close()
			action()
		}))
	}
	var undoable []record.ImportID
	for _, arrival := range arrivals {
		if arrival.ID != 0 {
			undoable = append(undoable, arrival.ID)
		}
	}
	if len(undoable) > 0 {
		offer("Undo its decisions", func() { d.Decisions.UndoImports(undoable...) })
	}
	if len(arrivals) == 1 && len(arrivals[0].Games) > 0 {
		offer("Review the games", func() { d.Games.Open(arrivals[0].File) })
	}
	return r
}

// listedDecisions keeps the report of a large study quick to open.
const listedDecisions = 500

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
		for _, decision := range arrival.Taken[:min(len(arrival.Taken), listedDecisions)] {
			text := display.Joined(display.Decision(decision)+" after "+display.LineTail(decision.Line), decision.Text)
			add(widgets.Muted(text), &solution.Target{Line: decision.Line, Winner: decision.Winner})
		}
		if more := len(arrival.Taken) - listedDecisions; more > 0 {
			add(widgets.Muted("and "+display.Counted(more, "more decision")), nil)
		}
	}
	return r
}
