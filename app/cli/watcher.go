package cli

import (
	"fmt"
	"strings"

	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// watchRun shows a search's progress and its warnings, and with verbose its every step, until stop is called.
func (c *call) watchRun(target solverctl.Target, verbose bool) (watcher solverctl.Watcher, stop func()) {
	position, shown := target.Line.End(), c.startProgress()
	watcher.Progress = func(progress solverctl.Progress) {
		parts := []string{phrase.Rounded(progress.Nodes) + " nodes"}
		if seconds := progress.Elapsed.Seconds(); seconds > 0 {
			parts = append(parts, phrase.Rounded(float64(progress.Nodes)/seconds)+"/s")
		}
		if headline := progress.Result.Headline(position); headline != "" {
			parts = append(parts, progress.Result.State.String()+" "+headline)
		}
		if result := progress.Result; result.State == solverctl.Proven && result.HasLowerBound() {
			parts = append(parts, fmt.Sprintf("at least #%d", position.EndsOnMove(result.AtLeast)))
		}
		if progress.Open > 0 {
			parts = append(parts, fmt.Sprintf("%d open", progress.Open))
		}
		if progress.Reviews > 0 {
			parts = append(parts, fmt.Sprintf("%d to review", progress.Reviews))
		}
		if len(progress.Workers) > 0 {
			parts = append(parts, strings.TrimSpace(progress.Workers[0].Activity+" "+progress.Workers[0].Line.String()))
		}
		shown.setf("%s", strings.Join(parts, ", "))
	}
	watcher.Log = c.logEvents(verbose)
	stopHint := c.hintAtTables(position)
	return watcher, func() {
		stopHint()
		shown.stop()
	}
}

// logEvents shows warnings and what needs review, and with verbose every step.
func (c *call) logEvents(verbose bool) func(solverctl.Event) {
	return func(event solverctl.Event) {
		text := cell(event.Text)
		if len(event.Line.Moves) > 0 {
			text = event.Line.String() + ": " + text
		}
		switch {
		case event.Kind == solverctl.Warning:
			c.notef("Warning: %s", text)
		case event.Kind == solverctl.NeedsReview:
			c.notef("To review: %s", text)
		case verbose:
			c.notef("%s", text)
		}
	}
}

// watchWalk shows how many positions a walk over a solution has reached, until stop is called.
func (c *call) watchWalk(activity string) (reached func(positions board.Positions), stop func()) {
	shown := c.startProgress()
	shown.setf("%s", activity)
	return func(positions board.Positions) { shown.setf("%s: %s", activity, phrase.Counted(positions, "position")) }, shown.stop
}
