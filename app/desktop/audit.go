package desktop

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// maxShownFindings of each kind are enough to click through. The study holds more.
const maxShownFindings = 1000

func (w *window) chooseAudit() { w.pickFile(w.guide.folder(), w.audit) }

func (w *window) audit(path string) {
	means, name := w.settings.means(w.options), filepath.Base(path)
	startChore(w, "Auditing "+name, func(ctx context.Context, _ *solverctl.Workbench, stands func(string)) (solverctl.Audit, error) {
		return solverctl.AuditFile(ctx, path, means, solverctl.AuditOptions{Progress: func(positions board.Positions) { stands(phrase.Counted(positions, "record")) }})
	}, func(audit solverctl.Audit, err error) {
		if err != nil {
			w.fail("Cannot audit "+name, err)
			return
		}
		r := auditReport(name, audit)
		r.buttons = []fyne.CanvasObject{
			widget.NewButton("Save as a study…", func() { w.saveAudit(name, audit) }),
			widget.NewButton("Import it", func() {
				w.closeDialog()
				w.importFiles(solverctl.ImportOptions{}, path)
			}),
		}
		w.tabs.log.note(solverctl.Target{Line: audit.Line, Winner: audit.Winner}, name+": "+r.summary)
		w.deliverReport(name+" has been audited.", r)
	})
}

func auditReport(name string, audit solverctl.Audit) report {
	r := report{title: "Audit of " + name, summary: auditText(audit), columns: []sheet.Column{
		{Title: "Line", KeepEnd: true}, {Title: "Finding", Width: 190}, {Title: "Ends on", Width: 70, Right: true}, {Title: "Records", Width: 100, Right: true},
	}}
	add := func(line board.Line, cells ...sheet.Cell) {
		r.items = append(r.items, reportItem{cells, lineText(line), &solverctl.Target{Line: line, Winner: audit.Winner}})
	}
	for _, reply := range audit.Replies {
		var finding sheet.Cell
		if reply.Draws > 0 {
			finding = flawed(phrase.Counted(reply.Draws, "drawn line"))
		} else if reply.Unchecked {
			finding = muted("endings not checked")
		}
		ends := fmt.Sprintf("#%d", fromStart(audit.Defended.End())(reply.Plies))
		add(reply.Longest, plain(lineText(audit.Defended.Then(reply.Move))), finding, plain(ends), plain(phrase.Number(reply.Size)))
	}
	for _, findings := range []solverctl.ProofFindings{audit.Draws, audit.Gaps} {
		for _, finding := range findings.Listed[:min(len(findings.Listed), maxShownFindings)] {
			add(finding.Line, plain(lineTail(finding.Line)), flawed(finding.Flaw.String()))
		}
	}
	return r
}

func auditText(audit solverctl.Audit) string {
	sentences := []string{fmt.Sprintf("A proof for %s after %s, which reaches %s. Its longest game ends on move %d.",
		audit.Winner.Title(), lineText(audit.Line), phrase.Counted(audit.Size, "record"), fromStart(audit.Line.End())(audit.Plies))}
	if audit.Holds() {
		sentences = append(sentences, "Every line wins within the 50-move rule.")
	}
	if audit.Draws.Total > 0 {
		sentences = append(sentences, "The 50-move rule draws "+phrase.Counted(audit.Draws.Total, "line")+".")
	}
	if audit.Gaps.Total > 0 {
		sentences = append(sentences, "It has "+phrase.Counted(audit.Gaps.Total, "gap")+".")
	}
	if audit.Unchecked > 0 {
		sentences = append(sentences, phrase.Counted(audit.Unchecked, "ending")+" could not be played out for lack of tables.")
	}
	if audit.Draws.Total+audit.Gaps.Total > 0 {
		sentences = append(sentences, "Importing keeps what is sound, and Solve repairs the rest.")
	}
	return strings.Join(sentences, " ")
}

func (w *window) saveAudit(name string, audit solverctl.Audit) {
	field := w.newPathField(filepath.Join(w.usualFolder(), name+"-audit.pgn"))
	w.form("Save the audit as a study", "Save", widget.NewForm(widget.NewFormItem("File", field.content)), func() error {
		path := field.value()
		if err := solverctl.CheckOutput(path); err != nil {
			return err
		}
		w.saveAs(path, func() {
			change(w, "Cannot save the audit", func(context.Context, *solverctl.Workbench) (int, error) {
				return audit.SaveStudy(path)
			}, func(int) { w.saved(path) })
		})
		return nil
	}, field.entry)
}
