package dialog

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/exchange/watkins"
	"lastpiece/solverctl/importer"
	"lastpiece/solverctl/solution"
)

// maxShownFindings of each kind are enough to click through. The study holds more.
const maxShownFindings = 1000

// Audit reports on a Watkins proof, and offers to import it.
func Audit(d Importer, path string) {
	h := d.Host
	options, name := h.Prefs.RunOptions(), filepath.Base(path)
	model.StartTask(d.Tasks, "Auditing "+name, func(ctx context.Context, _ *solverctl.Workbench, stands func(string)) (audit.Audit, error) {
		return audit.File(ctx, path, options, audit.Options{Progress: func(positions board.Positions) { stands(display.Counted(positions, "record")) }})
	}, func(audit audit.Audit, err error) {
		if err != nil {
			h.Notices.Fail("Cannot audit "+name, err)
			return
		}
		r := auditReport(name, audit)
		r.buttons = []fyne.CanvasObject{
			widget.NewButton("Save as a study…", func() { saveAudit(h, name, audit) }),
			widget.NewButton("Import it", func() {
				h.Close()
				d.Preview(importer.Options{}, path)
			}),
		}
		d.Log.Note(solution.Target{Line: audit.Line, Winner: audit.Winner}, name+": "+r.summary)
		deliverReport(h, d.Nav, name+" has been audited.", r)
	})
}

func auditReport(name string, audit audit.Audit) report {
	r := report{title: "Audit of " + name, summary: auditText(audit), columns: []sheet.Column{
		{Title: "Line", KeepEnd: true}, {Title: "Finding", Width: 190}, {Title: "By move", Width: 70, Right: true}, {Title: "Records", Width: 100, Right: true},
	}}
	add := func(line board.Line, cells ...sheet.Cell) {
		r.items = append(r.items, reportItem{cells, display.Line(line), &solution.Target{Line: line, Winner: audit.Winner}})
	}
	for _, reply := range audit.Replies {
		var finding sheet.Cell
		if reply.Draws > 0 {
			finding = widgets.Flawed(display.Counted(reply.Draws, "drawn line"))
		} else if reply.Unchecked {
			finding = widgets.Muted("endings not checked")
		}
		ends := fmt.Sprintf("#%d", new(audit.Defended.End()).EndsOnMove(reply.Plies))
		add(reply.Longest, widgets.Plain(display.Line(audit.Defended.Then(reply.Move))), finding, widgets.Plain(ends), widgets.Plain(display.Number(reply.Size)))
	}
	for _, findings := range []watkins.Findings{audit.Draws, audit.Gaps} {
		for _, finding := range findings.Listed[:min(len(findings.Listed), maxShownFindings)] {
			add(finding.Line, widgets.Plain(display.LineTail(finding.Line)), widgets.Flawed(finding.Flaw.String()))
		}
	}
	return r
}

func auditText(audit audit.Audit) string {
	sentences := []string{fmt.Sprintf("A proof for %s (%s) that reaches %s. Its longest game ends on move %d.",
		audit.Winner.Title(), display.Line(audit.Line), display.Counted(audit.Size, "record"), new(audit.Line.End()).EndsOnMove(audit.Plies))}
	if audit.Holds() {
		sentences = append(sentences, "Every line wins within the 50-move rule.")
	}
	if audit.Draws.Total > 0 {
		sentences = append(sentences, "The 50-move rule draws "+display.Counted(audit.Draws.Total, "line")+".")
	}
	if audit.Gaps.Total > 0 {
		sentences = append(sentences, "It has "+display.Counted(audit.Gaps.Total, "gap")+".")
	}
	if audit.Unchecked > 0 {
		sentences = append(sentences, display.Counted(audit.Unchecked, "ending")+" could not be played out for lack of tables.")
	}
	if audit.Draws.Total+audit.Gaps.Total > 0 {
		sentences = append(sentences, "Importing keeps what is sound, and Solve repairs the rest.")
	}
	return strings.Join(sentences, " ")
}

func saveAudit(h *Host, name string, audit audit.Audit) {
	field := h.newPathField(filepath.Join(h.Prefs.UsualFolder(), name+"-audit.pgn"))
	h.form("Save the audit as a study", "Save", widget.NewForm(widget.NewFormItem("File", field.content)), func() error {
		path := field.value()
		if err := exchange.CheckOutput(path); err != nil {
			return err
		}
		h.saveAs(path, func() {
			model.Change(h.File, "Cannot save the audit", func(context.Context, *solverctl.Workbench) (int, error) {
				return audit.SaveStudy(path)
			}, func(int) { h.Prefs.Saved(path) })
		})
		return nil
	}, field.entry)
}
