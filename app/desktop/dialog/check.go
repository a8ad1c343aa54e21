package dialog

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/desktop/widgets/sheet"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

// Check only reports, so it may go on beside a run. The report offers the repair.
func Check(h *Host, nav *model.Navigator, tasks *model.Tasks, runs *model.Runner) {
	startCheck(h, nav, tasks, runs, "Checking the database", true)
}

func repairFile(h *Host, nav *model.Navigator, tasks *model.Tasks, runs *model.Runner) {
	h.Close()
	if runs.Current != nil {
		h.Notices.Say("Stop or pause the run before a repair.")
		return
	}
	startCheck(h, nav, tasks, runs, "Repairing the database", false)
}

func startCheck(h *Host, nav *model.Navigator, tasks *model.Tasks, runs *model.Runner, title string, dryRun bool) {
	model.StartTask(tasks, title, func(ctx context.Context, bench *solverctl.Workbench, stands func(string)) (facts.Checkup, error) {
		return bench.Facts.Check(ctx, facts.CheckOptions{DryRun: dryRun, Progress: inStages(stands)})
	}, func(checkup facts.Checkup, err error) {
		if err != nil {
			h.Notices.Fail(title+" failed", err)
			return
		}
		r := checkupReport(checkup)
		if dryRun && checkup.NeedsRepair() {
			r.buttons = []fyne.CanvasObject{widgets.PrimaryButton("Repair", func() { repairFile(h, nav, tasks, runs) })}
		}
		h.File.Reload()
		deliverReport(h, nav, "The database has been checked.", r)
	})
}

func inStages(stands func(string)) facts.Progress {
	return func(stage string, positions board.Positions) { stands(display.Stage(stage, positions)) }
}

func checkupReport(checkup facts.Checkup) report {
	r := report{title: "Check of the database", summary: checkupText(checkup), columns: []sheet.Column{{}}}
	add := func(text string, target *solution.Target) {
		r.items = append(r.items, reportItem{[]sheet.Cell{widgets.Flawed(display.OneLine(text))}, text, target})
	}
	for _, complaint := range checkup.Damage {
		add(complaint, nil)
	}
	for _, wrong := range checkup.Wrong[:min(len(checkup.Wrong), maxShownFindings)] {
		add(wrong.Position.FEN()+": "+wrong.Why, &solution.Target{Line: board.Line{Start: wrong.Position}, Winner: wrong.Position.Turn()})
	}
	return r
}

func checkupText(checkup facts.Checkup) string {
	switch {
	case len(checkup.Damage) > 0:
		return "The file is damaged, and was left as it is. Go back to a backup."
	case checkup.Sound():
		return "The file is whole, and the proven wins of " + display.Counted(checkup.Positions, "position") + " hold."
	}
	var sentences []string
	if checkup.Unreadable > 0 {
		sentences = append(sentences, display.Counted(checkup.Unreadable, "stored fact")+" cannot be read.")
	}
	if len(checkup.Wrong) > 0 {
		sentences = append(sentences, "Found "+display.Counted(len(checkup.Wrong), "wrong win")+" in "+display.Counted(checkup.Positions, "position")+".")
	}
	if checkup.Unchecked > 0 {
		sentences = append(sentences, display.Counted(checkup.Unchecked, "win")+" could not be checked. "+model.Explain(checkup.Lacking))
	}
	if checkup.Copy != "" {
		sentences = append(sentences, fmt.Sprintf("The repair reopened %s and corrected %d. Solve works on what is open. The file as it was: %s",
			display.Counted(checkup.Reopened, "position"), checkup.Corrected, checkup.Copy))
	} else if checkup.NeedsRepair() {
		sentences = append(sentences, "A repair keeps a copy of the file, and reopens all that rests on them. Decisions stay.")
	}
	return strings.Join(sentences, " ")
}
