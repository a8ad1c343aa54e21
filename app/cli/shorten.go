package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/phrase"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl"
)

type shortenFlags struct {
	searchFlags
	engineFlags
	objective solverctl.Objective
	maxPlies  board.Plies
	verbose   bool
}

func (c *call) shortenCommand() *cobra.Command {
	var where positionFlags
	var how shortenFlags
	command := &cobra.Command{
		Use:   "shorten",
		Short: "Make a win shorter or smaller, and show how far from best possible it is",
		Long: `Shorten looks for a shorter win along a solution's longest lines, and raises the length below
which there is none, until the two meet. It solves the position first if need be.
Stop it at any time: the solution is always valid, and the same command resumes the work.

With --for positions it looks for the fewest positions to know instead, in a second solution.`,
		Example: `  lastpiece shorten --moves "1. e4" --time 10s
  lastpiece shorten --moves "e3 g6" --for positions --max-plies 40 --time 1m`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.locate(command.Context(), where)
			if err != nil {
				return err
			}
			return c.shorten(command.Context(), target, how)
		},
	}
	where.addLocatedTo(command)
	flags := command.Flags()
	flags.Func("for", "the `OBJECTIVE`: length or positions (default: that of the solution, at first length)", into(&how.objective, parseObjective))
	flags.Func("max-plies", "for positions, allow no line over `N` plies; for length, stop once there is none", into(&how.maxPlies, parsePlies))
	how.searchFlags.addTo(command)
	how.engineFlags.addTo(command)
	flags.BoolVarP(&how.verbose, "verbose", "v", false, "log every step to standard error")
	return command
}

// shorteningJSON is RESULT, with the one from before the run.
type shorteningJSON struct {
	wire.Result
	Solution string      `json:"solution"`
	Before   wire.Result `json:"before"`
}

func (c *call) shorten(ctx context.Context, target solverctl.Target, how shortenFlags) error {
	options, err := how.appliedTo(c.options(how.searchFlags))
	if err != nil {
		return err
	}
	ctx, cancel := how.limit(ctx)
	defer cancel()
	var done solverctl.Shortening
	err = c.withOptions(create, options, func(workbench *solverctl.Workbench) (err error) {
		watcher, stop := c.watchRun(target, how.verbose)
		defer stop()
		done, err = workbench.Shorten(ctx, target, solverctl.ShortenOptions{Objective: how.objective, MaxPlies: how.maxPlies, Watcher: watcher})
		return err
	})
	if err != nil {
		return err
	}
	position := target.Line.End()
	shown := shorteningJSON{wire.ResultOf(position, done.Result), done.Solution, wire.ResultOf(position, done.Before)}
	if err := show(c, shown, shorteningAsText(target.Line, done)); err != nil {
		return err
	}
	switch {
	case done.State != solverctl.Proven:
		return errNoWin
	case how.maxPlies > 0 && done.AtLeast > how.maxPlies:
		c.notef("There is no win within %s.", phrase.Counted(how.maxPlies, "ply"))
		return errNoWin
	case how.maxPlies > 0 && done.Plies > how.maxPlies:
		c.notef("No win within %s is known yet.", phrase.Counted(how.maxPlies, "ply"))
		return errNoWin
	}
	return nil
}

func shorteningAsText(line board.Line, done solverctl.Shortening) string {
	text := resultAsText(line, done.Result)
	if done.State != solverctl.Proven || done.Plies == 0 {
		return text
	}
	before := phrase.Counted(done.Before.Plies, "ply")
	if size := positions(done.Before); size != "" {
		before += ", " + size + " positions"
	}
	return text + fmt.Sprintf("  Before\t%s\n  Solution\t%s\n", before, cell(done.Solution))
}

func parseObjective(text string) (solverctl.Objective, error) {
	switch objective := solverctl.Objective(strings.ToLower(strings.TrimSpace(text))); objective {
	case solverctl.ForLength, solverctl.ForPositions:
		return objective, nil
	}
	return "", errors.New("use length or positions")
}
