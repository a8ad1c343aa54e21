package desktop

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"lastpiece/app/phrase"
	"lastpiece/solverctl"
)

// cleanUp counts first and asks, since what it drops is gone for good.
func (w *window) cleanUp() {
	const failure = "Cannot clean the database up"
	if w.runs.current != nil {
		w.status.say("Stop or pause the run before cleaning up.")
		return
	}
	clean := func(dryRun bool) query[solverctl.Cleaning] {
		return func(ctx context.Context, bench *solverctl.Workbench) (solverctl.Cleaning, error) {
			return bench.CleanUp(ctx, dryRun)
		}
	}
	w.status.say("Looking for wins that nothing reaches…")
	change(w, failure, clean(true), func(found solverctl.Cleaning) {
		if found.Dropped == 0 {
			w.status.say("There is nothing to clean up.")
			return
		}
		w.status.say("")
		w.form("Clean up", "Drop them", paragraph(fmt.Sprintf(
			"No solution and no decision reaches %s of the %s in the database. Those of deleted solutions are among them. Dropping them cannot be undone.",
			phrase.Number(found.Dropped), phrase.Counted(found.Dropped+found.Kept, "win"))), func() error {
			change(w, failure, clean(false), func(done solverctl.Cleaning) {
				w.status.say(fmt.Sprintf("Dropped %s. The file went from %s to %s.",
					phrase.Counted(done.Dropped, "win"), humanize.IBytes(uint64(done.Before)), humanize.IBytes(uint64(done.After))))
			})
			return nil
		})
	})
}
