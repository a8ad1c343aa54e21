package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lastpiece/app/phrase"
	"lastpiece/app/wire"
	"lastpiece/solverctl"
)

type solveFlags struct {
	searchFlags
	engineFlags
	level   solverctl.Level
	guide   string
	verbose bool
}

func (c *call) solveCommand() *cobra.Command {
	var where positionFlags
	var how solveFlags
	command := &cobra.Command{
		Use:   "solve",
		Short: "Prove a position won and store the solution, or resume that work",
		Long: `Solve proves a position won and stores the solution in the database.
Work is saved as it goes: stop it at any time, and the same command resumes it.`,
		Example: `  lastpiece solve --moves "1. e4"
  lastpiece solve --moves "e3 h5" --level upper --time 10m --db e3.db
  lastpiece solve --moves e3 --winner white
  lastpiece solve --moves "e3 c6" --guide e3c6.done
  lastpiece solve --variant atomic --moves "Nf3 a6" --json`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.locateForMover(command.Context(), where)
			if err != nil {
				return err
			}
			return c.solve(command.Context(), target, how)
		},
	}
	where.addStoredTo(command)
	command.Flags().Func("level", "the `LEVEL`: full proves every line, upper ends lines at an engine's mate (default: full)",
		into(&how.level, parseLevel))
	command.Flags().StringVar(&how.guide, "guide", "", "try the moves of this `FILE` first: a certificate, Watkins proof, book or PGN study")
	how.searchFlags.addTo(command)
	how.engineFlags.addTo(command)
	command.Flags().BoolVarP(&how.verbose, "verbose", "v", false, "log every step to standard error")
	return command
}

// solvedJSON is RESULT, with the earlier one if the run has changed the length of a proof.
type solvedJSON struct {
	wire.Result
	Before    *wire.Result   `json:"before,omitempty"`
	Overrides []overrideJSON `json:"overrides,omitempty"`
}

const remarkTime = 300 * time.Millisecond

func (c *call) solve(ctx context.Context, target solverctl.Target, how solveFlags) error {
	options, err := how.appliedTo(c.options(how.searchFlags))
	if err != nil {
		return err
	}
	ctx, cancel := how.limit(ctx)
	defer cancel()
	var result, before solverctl.Result
	var shown solvedJSON
	var overrides string
	err = c.withOptions(create, options, func(workbench *solverctl.Workbench) (err error) {
		watcher, stop := c.watchRun(target, how.verbose)
		defer stop()
		// These two only add to the result, so they get a moment each, and a failure is Solve's to report.
		quickly, cancel := context.WithTimeout(ctx, remarkTime)
		defer cancel()
		if briefing, err := workbench.Query(quickly, target); err == nil && briefing.PliesExact {
			before = briefing.Result
		}
		result, err = workbench.Solve(ctx, target, solverctl.SolveOptions{Level: how.level, Guide: how.guide, Watcher: watcher})
		quickly, cancel = context.WithTimeout(context.WithoutCancel(ctx), remarkTime)
		defer cancel()
		shown.Overrides, overrides, _ = describeOverrides(quickly, workbench, target)
		return err
	})
	if err != nil {
		return err
	}
	position, text := target.Line.End(), resultAsText(target.Line, result)
	shown.Result = wire.ResultOf(position, result)
	if before.State == solverctl.Proven && before.Plies != result.Plies {
		shown.Before = new(wire.ResultOf(position, before))
		text += fmt.Sprintf("  Before\t%s, %s\n", before.Headline(position), phrase.Counted(before.Plies, "ply"))
	}
	if err := show(c, shown, text+overrides); err != nil {
		return err
	}
	if result.State == solverctl.Proven || result.State == solverctl.Claimed && how.level == solverctl.Upper {
		return nil
	}
	return errNoWin
}

func parseLevel(text string) (solverctl.Level, error) {
	switch strings.ToLower(text) {
	case "full":
		return solverctl.Full, nil
	case "upper":
		return solverctl.Upper, nil
	}
	return solverctl.Full, errors.New("use full or upper")
}
