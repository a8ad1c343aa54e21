package desktop

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"lastpiece/app/desktop/sheet"
	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// checkFile only reports, so it may go on beside a run. The report offers the repair.
func (w *window) checkFile() { w.startCheck("Checking the database", true) }

func (w *window) repairFile() {
	if w.closeDialog(); w.runs.current != nil {
		w.status.say("Stop or pause the run before a repair.")
		return
	}
	w.startCheck("Repairing the database", false)
}

func (w *window) startCheck(title string, dryRun bool) {
	startChore(w, title, func(ctx context.Context, bench *solverctl.Workbench, stands func(string)) (solverctl.Checkup, error) {
		return bench.Check(ctx, solverctl.CheckOptions{DryRun: dryRun, Progress: func(positions board.Positions) { stands(phrase.Counted(positions, "position")) }})
	}, func(checkup solverctl.Checkup, err error) {
		if err != nil {
			w.fail(title+" failed", err)
			return
		}
		r := checkupReport(checkup)
		if dryRun && checkup.NeedsRepair() {
			r.buttons = []fyne.CanvasObject{primaryButton("Repair", w.repairFile)}
		}
		w.reload()
		w.deliverReport("The database has been checked.", r)
	})
}

func checkupReport(checkup solverctl.Checkup) report {
	r := report{title: "Check of the database", summary: checkupText(checkup), columns: []sheet.Column{{}}}
	add := func(text string, target *solverctl.Target) {
		r.items = append(r.items, reportItem{[]sheet.Cell{flawed(oneLine(text))}, text, target})
	}
	for _, complaint := range checkup.Damage {
		add(complaint, nil)
	}
	for _, wrong := range checkup.Wrong[:min(len(checkup.Wrong), maxShownFindings)] {
		add(wrong.Position.FEN()+": "+wrong.Why, &solverctl.Target{Line: board.Line{Start: wrong.Position}, Winner: wrong.Position.Turn()})
	}
	return r
}

func checkupText(checkup solverctl.Checkup) string {
	switch {
	case len(checkup.Damage) > 0:
		return "The file is damaged, and was left as it is. Go back to a backup."
	case checkup.Sound():
		return "The file is whole, and the proven wins of " + phrase.Counted(checkup.Positions, "position") + " hold."
	}
	var sentences []string
	if checkup.Unreadable > 0 {
		sentences = append(sentences, phrase.Counted(checkup.Unreadable, "stored fact")+" cannot be read.")
	}
	if len(checkup.Wrong) > 0 {
		sentences = append(sentences, "Found "+phrase.Counted(len(checkup.Wrong), "wrong win")+" in "+phrase.Counted(checkup.Positions, "position")+".")
	}
	if checkup.Unchecked > 0 {
		sentences = append(sentences, phrase.Counted(checkup.Unchecked, "win")+" could not be checked. "+explain(checkup.Lacking))
	}
	if checkup.Copy != "" {
		sentences = append(sentences, fmt.Sprintf("The repair reopened %s and corrected %d. Solve works on what is open. The file as it was: %s",
			phrase.Counted(checkup.Reopened, "position"), checkup.Corrected, checkup.Copy))
	} else if checkup.NeedsRepair() {
		sentences = append(sentences, "A repair keeps a copy of the file, and reopens all that rests on them. Decisions stay.")
	}
	return strings.Join(sentences, " ")
}
