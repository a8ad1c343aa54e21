package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
)

type shortenFlags struct {
	call.SearchFlags
	call.EngineFlags
	objective record.Objective
	maxPlies  board.Plies
	guides    []string
	verbose   bool
}

func shortenCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	var how shortenFlags
	command := &cobra.Command{
		Use:   "shorten",
		Short: "Make a win shorter or smaller, and show how far from best possible it is",
		Long: `Shorten looks for a shorter win along a solution's longest lines, and raises the length below
which there is none, until the two meet. It solves the position first if need be, and meanwhile
shortens the replies that are proven, the longest first.
Stop it at any time: the solution is always valid, and the same command resumes the work.

With --for positions it looks for the fewest positions to know instead, in a second solution.`,
		Example: `  lastpiece shorten --moves "1. e4" --time 10s
  lastpiece shorten --moves "e3 g6" --for positions --max-plies 40 --time 1m`,
		Args: call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.Locate(command.Context(), where)
			if err != nil {
				return err
			}
			return runShorten(command.Context(), c, target, how)
		},
	}
	where.AddLocatedTo(command)
	flags := command.Flags()
	flags.Func("for", "the `OBJECTIVE`: length or positions (default: that of the solution, at first length)", call.Into(&how.objective, parseObjective))
	flags.Func("max-plies", "for positions, allow no line over `N` plies; for length, stop once there is none", call.Into(&how.maxPlies, call.ParsePlies))
	call.AddGuideFlag(command, &how.guides)
	how.SearchFlags.AddTo(command)
	how.AddTableDiskTo(command)
	how.EngineFlags.AddTo(command)
	flags.BoolVarP(&how.verbose, "verbose", "v", false, "log every step to standard error")
	return command
}

// shorteningJSON is RESULT, with the one from before the run.
type shorteningJSON struct {
	wire.Result
	Solution string      `json:"solution"`
	Before   wire.Result `json:"before"`
}

func runShorten(ctx context.Context, c *call.Call, target solution.Target, how shortenFlags) error {
	options, err := how.AppliedTo(c.RunOptions(how.SearchFlags))
	if err := cmp.Or(err, how.CheckNet(target)); err != nil {
		return err
	}
	ctx, cancel := how.Limit(ctx)
	defer cancel()
	var done shorten.Shortening
	var parts openwork.Parts
	err = c.WithOptions(call.CreateMissing, options, func(workbench *solverctl.Workbench) (err error) {
		watcher, stop := c.WatchRun(target, how.verbose)
		defer stop()
		done, err = workbench.Shortener.Shorten(ctx, target, shorten.Options{Objective: how.objective, MaxPlies: how.maxPlies, Watcher: watcher, Guides: how.guides})
		if err == nil && done.State == solution.Open {
			parts, err = workbench.OpenWork.Parts(context.WithoutCancel(ctx), target)
		}
		return err
	})
	if err != nil {
		return err
	}
	position := target.Line.End()
	shown := shorteningJSON{wire.ResultOf(position, done.Result), done.Solution, wire.ResultOf(position, done.Before)}
	if err := call.Show(c, shown, shorteningAsText(target.Line, done)); err != nil {
		return err
	}
	switch {
	case len(parts.Closed) > 0:
		c.Notef("Proven: %d of the replies, whose lengths `lastpiece status` lists at their position. Still open: %s.", len(parts.Closed), parts.OpenText())
		return call.ErrNoWin
	case done.State != solution.Proven:
		return call.ErrNoWin
	case how.maxPlies > 0 && done.AtLeast > how.maxPlies:
		c.Notef("There is no win within %s.", display.Counted(how.maxPlies, "ply"))
		return call.ErrNoWin
	case how.maxPlies > 0 && done.Plies > how.maxPlies:
		c.Notef("No win within %s is known yet.", display.Counted(how.maxPlies, "ply"))
		return call.ErrNoWin
	}
	return nil
}

func shorteningAsText(line board.Line, done shorten.Shortening) string {
	text := call.ResultAsText(line, done.Result)
	if done.State != solution.Proven || done.Plies == 0 {
		return text
	}
	before := display.Counted(done.Before.Plies, "ply")
	if done.Before.PliesAsStored {
		before = "about " + before
	}
	if size := call.PositionsText(done.Before); size != "" {
		before += ", " + size + " positions"
	}
	return text + fmt.Sprintf("  Before\t%s\n  Solution\t%s\n", before, call.Cell(done.Solution))
}

func parseObjective(text string) (record.Objective, error) {
	switch objective := record.Objective(strings.ToLower(strings.TrimSpace(text))); objective {
	case record.ForLength, record.ForPositions:
		return objective, nil
	}
	return "", errors.New("use length or positions")
}
