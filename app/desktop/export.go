package desktop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// A scope is the part of a solution that is exported.
type scope string

const (
	wholeSolution scope = "Whole solution"
	fromBoard     scope = "From the board"
)

var formats = map[solverctl.Format]struct{ name, extension, about string }{
	solverctl.Study: {"Lichess study", ".pgn", ""},
	solverctl.Certificate: {"Certificate", ".txt.gz",
		"A certificate lists the winner's move in every position, so that anyone can check the proof."},
	solverctl.Book: {"Book", ".bin",
		"A book holds the moves and their lengths, in the format in which the record is kept."},
	solverctl.Watkins: {"Watkins proof", ".done",
		"A Watkins proof is a tree of moves, in the format of the first solution of antichess."},
}

// An exportDialog previews an export, and writes it.
type exportDialog struct {
	w   *window
	at  cursor
	box *dialog.CustomDialog

	format             choice[solverctl.Format]
	scope              choice[scope]
	depth              choice[int]
	trim, split, parts *widget.Check
	path               pathField
	chapters           *sheet.Sheet
	summary            *widget.Label
	copy, save         *widget.Button
	// needsParts is what the latest preview found.
	needsParts bool
	// cancel ends the preview or the export that is under way, and asked counts them.
	cancel func()
	asked  int
}

func (w *window) showExport() {
	d := &exportDialog{w: w, at: w.cursor, summary: paragraph(""), cancel: func() {}}
	offered := []solverctl.Format{solverctl.Study, solverctl.Certificate}
	if start := d.at.line.Start; start.Variant() == board.Antichess {
		offered = append(offered, solverctl.Book, solverctl.Watkins)
	}
	d.format = newChoice(solverctl.Study, func(format solverctl.Format) string { return formats[format].name }, offered...)
	d.trim = w.newToggle("Leave out the easy ends", func(bool) {
		if d.format.value() == solverctl.Book {
			d.rename()
		} else {
			d.preview()
		}
	})
	d.split = w.newToggle("Several studies if one is too small", func(bool) { d.preview() })
	d.parts = w.newToggle("In parts for upload", func(bool) { d.preview() })
	d.parts.Checked = true
	d.scope = newChoice(wholeSolution, func(s scope) string { return string(s) }, wholeSolution, fromBoard)
	if summary, _ := w.summary(); summary.Result.State != solverctl.Proven {
		d.scope.radio.Selected = string(fromBoard)
	}
	d.depth = newChoice(0, depthName, 0, 3, 5, 10, 15)
	d.path = w.newPathField(w.exportPath(d.target(), formats[solverctl.Study].extension))
	d.chapters = sheet.New("", sheet.Column{Title: "Chapter"},
		sheet.Column{Title: "Moves of " + phrase.Number(solverctl.MaxChapterMoves), Width: 120, Right: true},
		sheet.Column{Title: "Characters of " + phrase.Number(solverctl.MaxChapterCharacters), Width: 160, Right: true}, sheet.Column{Width: 70})
	d.copy, d.save = widget.NewButton("Copy PGN", d.copyStudy), primaryButton("Save", d.saveFile)
	d.path.entry.OnSubmitted = func(string) { d.saveFile() }
	d.format.onChange(d.rename)
	d.scope.onChange(d.rename)
	d.depth.onChange(d.preview)
	form := widget.NewForm(
		widget.NewFormItem("Format", d.format.radio), widget.NewFormItem("Scope", d.scope.radio),
		widget.NewFormItem("Depth", d.depth.radio), widget.NewFormItem("", container.NewHBox(d.trim, d.split, d.parts)),
		widget.NewFormItem("File", d.path.content))
	d.box = w.present("Export", "Cancel", container.NewVBox(form, atLeast(640, 170, d.chapters), atLeast(0, 68, d.summary)), d.copy, d.save)
	d.box.SetOnClosed(func() { d.cancel() })
	w.focusFirst([]*field{d.path.entry})
	d.preview()
}

func (d *exportDialog) rename() {
	name := suggestedName(d.target(), d.format.value())
	if d.format.value() == solverctl.Book && d.trim.Checked {
		// Without this word in its name, a trimmed book looks like one that was cut off.
		name = strings.TrimSuffix(name, filepath.Ext(name)) + "_short" + filepath.Ext(name)
	}
	d.path.entry.SetText(filepath.Join(filepath.Dir(d.path.value()), name))
	d.preview()
}

func depthName(moves int) string {
	if moves == 0 {
		return "To the end"
	}
	return phrase.Counted(moves, "move")
}

func (d *exportDialog) target() solverctl.Target {
	if d.scope.value() == wholeSolution {
		return d.at.root()
	}
	return d.at.target()
}

// An exporting writes or previews an export in the background.
type exporting func(context.Context, *solverctl.Workbench, solverctl.Target, solverctl.ExportOptions) (solverctl.Exported, error)

// run does one thing at a time, and shows a failure in the dialog, where it can be put right.
func (d *exportDialog) run(work exporting, then func(solverctl.Exported)) {
	d.cancel()
	d.asked++
	this, target := d.asked, d.target()
	options := solverctl.ExportOptions{Format: d.format.value(), Trim: ticked(d.trim), Progress: d.w.countTo(func(positions string) {
		if this == d.asked {
			d.summary.SetText("Read " + positions + " so far…")
		}
	})}
	if options.Format == solverctl.Study {
		options.Depth = board.Plies(2 * d.depth.value())
	}
	d.say("Reading the solution…", widget.MediumImportance)
	d.cancel = ask(d.w.session, func(ctx context.Context, bench *solverctl.Workbench) (solverctl.Exported, error) {
		return work(ctx, bench, target, options)
	}, func(exported solverctl.Exported, err error) {
		var taken *solverctl.ReplaceError
		switch {
		case this != d.asked || errors.Is(err, context.Canceled):
		case errors.As(err, &taken):
			d.say("", widget.MediumImportance)
			d.w.form("Replace the files?", "Replace", paragraph("These exist already:\n\n"+strings.Join(taken.Files, "\n")), func() error {
				d.write(true)
				return nil
			})
		case err != nil:
			d.say(explain(err), widget.DangerImportance)
		default:
			then(exported)
		}
	})
}

func (d *exportDialog) say(text string, importance widget.Importance) {
	d.summary.Importance = importance
	d.summary.SetText(text)
}

func (d *exportDialog) preview() {
	study := d.format.value() == solverctl.Study
	enable(d.copy, study)
	enable(d.depth.radio, study)
	enable(d.split, study)
	enable(d.parts, study)
	enable(d.trim, study || d.format.value() == solverctl.Book)
	d.chapters.SetRows(nil)
	d.chapters.SetHint(formats[d.format.value()].about)
	d.run(func(ctx context.Context, bench *solverctl.Workbench, target solverctl.Target, options solverctl.ExportOptions) (solverctl.Exported, error) {
		return bench.Export(ctx, target, io.Discard, options)
	}, func(exported solverctl.Exported) {
		rows := make([]sheet.Row, len(exported.Chapters))
		for i, chapter := range exported.Chapters {
			rows[i].Cells = []sheet.Cell{
				plain(chapter.Name), plain(phrase.Number(chapter.Nodes)), plain(phrase.Number(chapter.Characters)),
				{Bar: max(float32(chapter.Nodes)/solverctl.MaxChapterMoves, float32(chapter.Characters)/solverctl.MaxChapterCharacters)},
			}
		}
		d.chapters.SetRows(rows)
		summary := fmt.Sprintf("The solution has %s, and %d plies on its longest line.", phrase.Counted(exported.Positions, "position"), exported.Plies)
		if study && ticked(d.split) && exported.Cut != "" {
			summary += " One study, shown above, is too small. Save also writes files that end in -2.pgn, -3.pgn and so on."
		} else if study {
			summary += fmt.Sprintf(" It takes %d of the %d chapters that Lichess allows. %s", len(rows), solverctl.MaxChapters, sentence(exported.Cut))
		} else {
			summary += " " + strings.TrimSpace(sentence(exported.Cut)+" "+exported.Warning)
		}
		if d.needsParts = exported.NeedsParts(); d.needsParts && ticked(d.parts) {
			summary += " Lichess takes only so much at a time, so Save writes files that end in -part1.pgn and so on. Add them in order."
		} else if d.needsParts {
			summary += " That is more than Lichess takes at a time."
		}
		d.say(summary, widget.MediumImportance)
	})
}

func (d *exportDialog) copyStudy() {
	var text strings.Builder
	d.run(func(ctx context.Context, bench *solverctl.Workbench, target solverctl.Target, options solverctl.ExportOptions) (solverctl.Exported, error) {
		return bench.Export(ctx, target, &text, options)
	}, func(solverctl.Exported) {
		d.box.Hide()
		d.w.copyText("the study. On Lichess, add a chapter and paste it under PGN", text.String())
	})
}

func (d *exportDialog) saveFile() {
	if ticked(d.parts) && d.needsParts {
		d.write(false)
		return
	}
	d.w.saveAs(d.path.value(), func() { d.write(false) })
}

// write asks before it replaces a file that the user did not name, unless told to.
func (d *exportDialog) write(replace bool) {
	w, path, split, parts := d.w, d.path.value(), ticked(d.split), ticked(d.parts)
	d.run(func(ctx context.Context, bench *solverctl.Workbench, target solverctl.Target, options solverctl.ExportOptions) (solverctl.Exported, error) {
		options.Split, options.Parts, options.Replace = split, parts, replace
		return bench.ExportFile(ctx, target, path, options)
	}, func(exported solverctl.Exported) {
		d.box.Hide()
		w.saved(path)
		if len(exported.Files) > 1 {
			w.status.say(fmt.Sprintf("Saved %d files, from %s on", len(exported.Files), exported.Files[0]))
		}
		if len(exported.LeftOver) > 0 {
			w.present("Older files", "Close", paragraph(
				"These are not part of this export, and were left as they were:\n\n"+strings.Join(exported.LeftOver, "\n")))
		}
	})
}

func (w *window) saved(path string) {
	w.settings.ExportFolder = filepath.Dir(path)
	w.status.say("Saved " + path)
}
