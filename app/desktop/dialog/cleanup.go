package dialog

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/app/display"
	"lastpiece/solverctl"
	"lastpiece/solverctl/facts"
)

// worthShrinking is the divisor of the least empty part of a file that is worth writing it anew.
const worthShrinking = 10

// CleanUp counts first and asks, since what it drops is gone for good.
func CleanUp(h *Host, tasks *model.Tasks, runs *model.Runner) {
	if runs.Current != nil {
		h.Notices.Say("Stop or pause the run before cleaning up.")
		return
	}
	clean := func(title string, dryRun bool, then func(facts.Cleaning)) {
		model.StartTask(tasks, title, func(ctx context.Context, bench *solverctl.Workbench, stands func(string)) (facts.Cleaning, error) {
			return bench.Facts.CleanUp(ctx, dryRun, inStages(stands))
		}, func(cleaning facts.Cleaning, err error) {
			if err != nil {
				h.Notices.Fail("Cannot clean the database up", err)
				return
			}
			then(cleaning)
			h.File.Reload()
		})
	}
	clean("Looking for unused wins", true, func(found facts.Cleaning) {
		button, question := "Drop them", fmt.Sprintf(
			"No solution and no decision reaches %s of the %s in the database. Those of deleted solutions are among them. Dropping them cannot be undone.",
			display.Number(found.Dropped), display.Counted(found.Dropped+found.Kept, "win"))
		switch {
		case found.Dropped > 0:
		case found.Unused > found.Before/worthShrinking:
			button, question = "Shrink it", fmt.Sprintf("Every win is in use, but %s of the file are empty.", humanize.IBytes(uint64(found.Unused)))
		default:
			h.Notices.Say("There is nothing to clean up.")
			return
		}
		h.form("Clean up", button, widgets.Paragraph(question), func() error {
			clean("Cleaning up", false, func(done facts.Cleaning) {
				h.Notices.Say(fmt.Sprintf("Dropped %s. The file went from %s to %s.",
					display.Counted(done.Dropped, "win"), humanize.IBytes(uint64(done.Before)), humanize.IBytes(uint64(done.After))))
			})
			return nil
		})
	})
}
