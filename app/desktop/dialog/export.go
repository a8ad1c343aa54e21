package dialog

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2/container"
	fynedialog "fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exchange/study"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/solution"
)

// A scope is the part of a solution that is exported.
type scope string

const (
	wholeSolution scope = "Whole solution"
	fromBoard     scope = "From the board"
)

var formats = map[format.Format]struct{ name, extension, about string }{
	format.Study: {"Lichess study", ".pgn", ""},
	format.Certificate: {"Certificate", ".txt.gz",
		"A certificate lists the winner's move in every position, so that anyone can check the proof."},
	format.Book: {"Book", ".bin",
		"A book holds the moves and their lengths, in the format in which the record is kept."},
	format.Watkins: {"Watkins proof", ".done",
		"A Watkins proof is a tree of moves, in the format of the first solution of antichess."},
	format.Guide: {"Guide", "-guide.txt.gz",
		"A guide holds the upper lines with their lengths. It is small enough to mail, and proves the rest again quickly."},
}

// An exportDialog previews an export, and writes it.
type exportDialog struct {
	*Host
	at  model.Cursor
	box *fynedialog.CustomDialog

	format             widgets.Choice[format.Format]
	scope              widgets.Choice[scope]
	depth              widgets.Choice[int]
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

func Export(h *Host, nav *model.Navigator, solutions *model.Solutions) {
	d := &exportDialog{Host: h, at: nav.Cursor, summary: widgets.Paragraph(""), cancel: func() {}}
	offered := []format.Format{format.Study, format.Certificate}
	if start := d.at.Line.Start; start.Variant() == board.Antichess {
		offered = append(offered, format.Book, format.Watkins)
	}
	offered = append(offered, format.Guide)
	d.format = widgets.NewChoice(format.Study, func(format format.Format) string { return formats[format].name }, offered...)
	d.trim = widgets.NewToggle("Leave out the easy ends", func(bool) {
		if d.format.Value() == format.Book {
			d.rename()
		} else {
			d.preview()
		}
	})
	d.split = widgets.NewToggle("Several studies if one is too small", func(bool) { d.preview() })
	d.parts = widgets.NewToggle("In parts for upload", func(bool) { d.preview() })
	d.parts.Checked = true
	d.scope = widgets.NewChoice(wholeSolution, func(s scope) string { return string(s) }, wholeSolution, fromBoard)
	if summary, _ := solutions.Current(); summary.Result.State != solution.Proven && nav.Lookup.View.State == solution.Proven {
		d.scope.Radio.Selected = string(fromBoard)
	}
	d.depth = widgets.NewChoice(0, depthName, 0, 3, 5, 10, 15)
	d.path = h.newPathField(exportPath(h, d.target(), formats[format.Study].extension))
	d.chapters = sheet.New("", sheet.Column{Title: "Chapter"},
		sheet.Column{Title: "Moves of " + display.Number(study.MaxChapterMoves), Width: 120, Right: true},
		sheet.Column{Title: "Characters of " + display.Number(study.MaxChapterCharacters), Width: 160, Right: true}, sheet.Column{Width: 70})
	d.copy, d.save = widget.NewButton("Copy PGN", d.copyStudy), widgets.PrimaryButton("Save", d.saveFile)
	d.path.entry.OnSubmitted = func(string) { d.saveFile() }
	d.format.OnChange(d.rename)
	d.scope.OnChange(d.rename)
	d.depth.OnChange(d.preview)
	form := widget.NewForm(
		widget.NewFormItem("Format", d.format.Radio), widget.NewFormItem("Scope", d.scope.Radio),
		widget.NewFormItem("Depth", d.depth.Radio), widget.NewFormItem("", container.NewHBox(d.trim, d.split, d.parts)),
		widget.NewFormItem("File", d.path.content))
	d.box = h.Present("Export", "Cancel", container.NewVBox(form, widgets.AtLeast(640, 150, d.chapters), widgets.AtLeast(0, 120, d.summary)), d.copy, d.save)
	d.box.SetOnClosed(func() { d.cancel() })
	h.focusFirst([]*widgets.Field{d.path.entry})
	d.preview()
}

func (d *exportDialog) rename() {
	name := suggestedName(d.target(), d.format.Value())
	if d.format.Value() == format.Book && d.trim.Checked {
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
	return display.Counted(moves, "move")
}

func (d *exportDialog) target() solution.Target {
	if d.scope.Value() == wholeSolution {
		return d.at.Root()
	}
	return d.at.Target()
}

// An exporting writes or previews an export in the background.
type exporting func(context.Context, *solverctl.Workbench, solution.Target, exporter.Options) (exporter.Exported, error)

// run does one thing at a time, and shows a failure in the dialog, where it can be put right.
func (d *exportDialog) run(work exporting, then func(exporter.Exported)) {
	d.cancel()
	d.asked++
	this, target := d.asked, d.target()
	options := exporter.Options{Format: d.format.Value(), Trim: widgets.Ticked(d.trim), Progress: d.File.CountTo(func(positions string) {
		if this == d.asked {
			d.summary.SetText("Read " + positions + " so far…")
		}
	})}
	if options.Format == format.Study {
		options.Depth = board.Plies(2 * d.depth.Value())
	}
	d.say("Reading the solution…", widget.MediumImportance)
	d.cancel = model.Ask(d.File.Session, func(ctx context.Context, bench *solverctl.Workbench) (exporter.Exported, error) {
		return work(ctx, bench, target, options)
	}, func(exported exporter.Exported, err error) {
		var taken *exporter.ReplaceError
		switch {
		case this != d.asked || errors.Is(err, context.Canceled):
		case errors.As(err, &taken):
			d.say("", widget.MediumImportance)
			d.form("Replace the files?", "Replace", widgets.Paragraph("These exist already:\n\n"+strings.Join(taken.Files, "\n")), func() error {
				d.write(true)
				return nil
			})
		case err != nil:
			d.say(model.Explain(err), widget.DangerImportance)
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
	studyValue := d.format.Value() == format.Study
	widgets.Enable(d.copy, studyValue)
	widgets.Enable(d.depth.Radio, studyValue)
	widgets.Enable(d.split, studyValue)
	widgets.Enable(d.parts, studyValue)
	widgets.Enable(d.trim, studyValue || d.format.Value() == format.Book)
	d.chapters.SetRows(nil)
	d.chapters.SetHint(formats[d.format.Value()].about)
	split := widgets.Ticked(d.split)
	d.run(func(ctx context.Context, bench *solverctl.Workbench, target solution.Target, options exporter.Options) (exporter.Exported, error) {
		options.Split = split
		return bench.Exporter.Preview(ctx, target, options)
	}, func(exported exporter.Exported) {
		rows := make([]sheet.Row, len(exported.Chapters))
		for i, chapter := range exported.Chapters {
			rows[i].Cells = []sheet.Cell{
				widgets.Plain(chapter.Name), widgets.Plain(display.Number(chapter.Nodes)), widgets.Plain(display.Number(chapter.Characters)),
				{Bar: max(float32(chapter.Nodes)/study.MaxChapterMoves, float32(chapter.Characters)/study.MaxChapterCharacters)},
			}
		}
		d.chapters.SetRows(rows)
		d.needsParts = exported.NeedsParts()
		d.say(d.summaryOf(exported), widget.MediumImportance)
	})
}

func (d *exportDialog) summaryOf(exported exporter.Exported) string {
	sentences := []string{fmt.Sprintf("The solution has %s, and %d plies on its longest line.", display.Counted(exported.Positions, "position"), exported.Plies)}
	switch {
	case d.format.Value() == format.Guide:
		sentences[0] = fmt.Sprintf("The guide has %s, of a win in %d plies.", display.Counted(exported.Lines, "line"), exported.Plies)
	case exported.Studies > 1:
		sentences = append(sentences, fmt.Sprintf("It takes %d chapters in %d studies. The files after the first end in -2.pgn and so on.", len(exported.Chapters), exported.Studies))
	case d.format.Value() == format.Study:
		sentences = append(sentences, fmt.Sprintf("It takes %d of the %d chapters that Lichess allows.", len(exported.Chapters), study.MaxChapters))
	}
	sentences = append(sentences, display.Sentence(exported.Cut), exported.Warning)
	if exported.NeedsParts() && widgets.Ticked(d.parts) {
		sentences = append(sentences, "Lichess takes only so much at a time, so Save writes files that end in -part1.pgn and so on. Add them in order.")
	} else if exported.NeedsParts() {
		sentences = append(sentences, "That is more than Lichess takes at a time.")
	}
	return strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), " ")
}

func (d *exportDialog) copyStudy() {
	var text strings.Builder
	d.run(func(ctx context.Context, bench *solverctl.Workbench, target solution.Target, options exporter.Options) (exporter.Exported, error) {
		return bench.Exporter.Export(ctx, target, &text, options)
	}, func(exporter.Exported) {
		d.box.Hide()
		d.CopyText("the study. On Lichess, add a chapter and paste it under PGN", text.String())
	})
}

func (d *exportDialog) saveFile() {
	if widgets.Ticked(d.parts) && d.needsParts {
		d.write(false)
		return
	}
	d.saveAs(d.path.value(), func() { d.write(false) })
}

// write asks before it replaces a file that the user did not name, unless told to.
func (d *exportDialog) write(replace bool) {
	path, split, parts := d.path.value(), widgets.Ticked(d.split), widgets.Ticked(d.parts)
	d.run(func(ctx context.Context, bench *solverctl.Workbench, target solution.Target, options exporter.Options) (exporter.Exported, error) {
		options.Split, options.Parts, options.Replace = split, parts, replace
		return bench.Exporter.ExportFile(ctx, target, path, options)
	}, func(exported exporter.Exported) {
		d.box.Hide()
		d.Prefs.Saved(path)
		if len(exported.Files) > 1 {
			d.Notices.Say(fmt.Sprintf("Saved %d files, from %s on", len(exported.Files), exported.Files[0]))
		}
		if len(exported.LeftOver) > 0 {
			d.Message("Older files", "These are not part of this export, and were left as they were:\n\n"+strings.Join(exported.LeftOver, "\n"))
		}
	})
}
