package call

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
)

// WatchRun shows a search's progress and its warnings, and with verbose its every step, until stop is called.
func (c *Call) WatchRun(target solution.Target, verbose bool) (watcher job.Watcher, stop func()) {
	position, shown := target.Line.End(), c.StartProgress()
	watcher.Progress = func(progress job.Progress) {
		parts := []string{display.Rounded(progress.Nodes) + " nodes"}
		if seconds := progress.Elapsed.Seconds(); seconds > 0 {
			parts = append(parts, display.Rounded(float64(progress.Nodes)/seconds)+"/s")
		}
		if headline := progress.Result.Headline(position); headline != "" {
			parts = append(parts, progress.Result.State.String()+" "+headline)
		}
		if result := progress.Result; result.State == solution.Proven && result.HasLowerBound() {
			parts = append(parts, fmt.Sprintf("at least #%d", position.EndsOnMove(result.AtLeast)))
		}
		if progress.Open > 0 {
			parts = append(parts, fmt.Sprintf("%d open", progress.Open))
		}
		if progress.Reviews > 0 {
			parts = append(parts, fmt.Sprintf("%d to review", progress.Reviews))
		}
		if i := slices.IndexFunc(progress.Workers, func(w job.Worker) bool { return w.Activity == job.BuildingTable }); i >= 0 {
			parts = append(parts, "building "+progress.Workers[i].Standing)
		} else if len(progress.Workers) > 0 {
			parts = append(parts, strings.TrimSpace(progress.Workers[0].Activity+" "+progress.Workers[0].Line.String()))
		}
		shown.Setf("%s", strings.Join(parts, ", "))
	}
	watcher.Log = c.LogEvents(verbose)
	stopHint := c.hintAtTables(position)
	return watcher, func() {
		stopHint()
		shown.Stop()
	}
}

// LogEvents shows warnings and what needs review, and with verbose every step.
func (c *Call) LogEvents(verbose bool) func(job.Event) {
	return func(event job.Event) {
		text := Cell(event.Text)
		if len(event.Line.Moves) > 0 {
			text = event.Line.String() + ": " + text
		}
		switch {
		case event.Kind == job.Warning:
			c.Notef("Warning: %s", text)
		case event.Kind == job.NeedsReview:
			c.Notef("To review: %s", text)
		case verbose:
			c.Notef("%s", text)
		}
	}
}

// WatchWalk shows how many positions a walk over a solution has reached, until stop is called.
func (c *Call) WatchWalk(activity string) (reached func(positions board.Positions), stop func()) {
	staged, stop := c.WatchStages()
	staged(activity, 0)
	return func(positions board.Positions) { staged(activity, positions) }, stop
}

// WatchStages is WatchWalk for work that names its own stages.
func (c *Call) WatchStages() (reached func(stage string, positions board.Positions), stop func()) {
	shown := c.StartProgress()
	return func(stage string, positions board.Positions) { shown.Setf("%s", display.Stage(stage, positions)) }, shown.Stop
}

// GenerateCommand is the command that builds a variant's tables into the folder of this call.
func (c *Call) GenerateCommand(variant board.Variant, materials ...tablebase.Material) string {
	command := tables.Command(variant, materials...)
	if c.Tablebase != "" {
		command += ` --tablebase "` + c.Tablebase + `"`
	}
	return "`" + command + "`"
}

func (c *Call) warnOfTable(damage error) {
	var material tablebase.Material
	if table, ok := errors.AsType[*tablebase.TableError](damage); ok {
		material = table.Material
	}
	c.Notef("Warning: %v. What fails is not used, and %s replaces the file.", damage, c.GenerateCommand(material.Variant(), material))
}

// Tables are worth a mention at once with this many pieces or fewer, and otherwise when a search has run this long.
const hintPieces, hintDelay = 7, 3 * time.Second

// hintAtTables says in one line if a search would gain from tables that are not there, unless stop is called first.
func (c *Call) hintAtTables(position board.Position) (stop func()) {
	hint := func() {
		if tables.WouldHelp(c.RunOptions(SearchFlags{}).Tablebase, &position) {
			c.Notef("Endgame tables would speed this up and shorten the wins: %s builds them in a few minutes.", c.GenerateCommand(position.Variant()))
		}
	}
	done := make(chan struct{})
	var hinting sync.WaitGroup
	hinting.Go(func() {
		if position.Occupied().Count() <= hintPieces || !endsWithin(hintDelay, done) {
			hint()
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		hinting.Wait()
	})
}
