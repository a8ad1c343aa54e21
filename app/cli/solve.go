package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/solverctl"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

func solveCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	var how call.SolveFlags
	command := &cobra.Command{
		Use:   "solve",
		Short: "Prove a position won and store the solution, or resume that work",
		Long: `Solve proves a position won and stores the solution in the database.
Work is saved as it goes: stop it at any time, and the same command resumes it.`,
		Example: `  lastpiece solve --moves "1. e4"
  lastpiece solve --moves "e3 h5" --level upper --time 10m --db e3.db
  lastpiece solve --moves e3 --winner white
  lastpiece solve --moves "e3 c6" --guide e3c6.done
  lastpiece solve --moves e3 --winner white --guide solutions
  lastpiece solve --variant atomic --moves "Nf3 a6" --json`,
		Args: call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.LocateForMover(command.Context(), where)
			if err != nil {
				return err
			}
			return runSolve(command.Context(), c, target, how)
		},
	}
	where.AddStoredTo(command)
	command.Flags().Func("level", "the `LEVEL`: full proves every line, upper ends lines at an engine's mate (default: full)",
		call.Into(&how.Level, call.ParseLevel))
	call.AddGuideFlag(command, &how.Guides)
	how.SearchFlags.AddTo(command)
	how.AddTableDiskTo(command)
	how.EngineFlags.AddTo(command)
	command.Flags().BoolVarP(&how.Verbose, "verbose", "v", false, "log every step to standard error")
	return command
}

// solvedJSON is RESULT, with the earlier one if the run has changed the length of a proof.
type solvedJSON struct {
	wire.Result
	Before    *wire.Result   `json:"before,omitempty"`
	Overrides []overrideJSON `json:"overrides,omitempty"`
}

const remarkTime = 300 * time.Millisecond

func runSolve(ctx context.Context, c *call.Call, target solution.Target, how call.SolveFlags) error {
	options, err := how.AppliedTo(c.RunOptions(how.SearchFlags))
	if err := cmp.Or(err, how.CheckNet(target)); err != nil {
		return err
	}
	ctx, cancel := how.Limit(ctx)
	defer cancel()
	var result, before solution.Result
	var shown solvedJSON
	var overrides string
	err = c.WithOptions(call.CreateMissing, options, func(workbench *solverctl.Workbench) (err error) {
		watcher, stop := c.WatchRun(target, how.Verbose)
		defer stop()
		// These two only add to the result, so they get a moment each, and a failure is Solve's to report.
		quickly, cancel := context.WithTimeout(ctx, remarkTime)
		defer cancel()
		if briefing, err := workbench.Query(quickly, target); err == nil && briefing.PliesExact {
			before = briefing.Result
		}
		result, err = workbench.Solver.Solve(ctx, target, search.SolveOptions{Level: how.Level, Guides: how.Guides, OnlyGuided: true, Watcher: watcher})
		quickly, cancel = context.WithTimeout(context.WithoutCancel(ctx), remarkTime)
		defer cancel()
		shown.Overrides, overrides, _ = describeOverrides(quickly, workbench, target)
		return err
	})
	if err != nil {
		return err
	}
	position, text := target.Line.End(), call.ResultAsText(target.Line, result)
	shown.Result = wire.ResultOf(position, result)
	if before.State == solution.Proven && before.Plies != result.Plies {
		shown.Before = new(wire.ResultOf(position, before))
		text += fmt.Sprintf("  Before\t%s, %s\n", before.Headline(position), display.Counted(before.Plies, "ply"))
	}
	if err := call.Show(c, shown, text+overrides); err != nil {
		return err
	}
	if result.State == solution.Proven || result.State == solution.Claimed && how.Level == search.Upper {
		return nil
	}
	return call.ErrNoWin
}
