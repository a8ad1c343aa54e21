package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/solverctl"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/solution"
)

func proveCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	var limits call.SearchFlags
	var output string
	command := &cobra.Command{
		Use:   "prove",
		Short: "Run the prover alone, with no database and no engine",
		Long: `Prove runs one proof search, and has the win replayed by the independent checker.
It stores nothing, so a search that is stopped is lost: for long work use solve.`,
		Example: `  lastpiece prove --moves "e3 Na6" -o na6.txt.gz
  lastpiece prove --fen "8/8/8/8/8/1p6/8/R7 w" --time 10s --json`,
		Args: call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := where.Target()
			if err != nil {
				return err
			}
			return runProve(command.Context(), c, target, limits, output)
		},
	}
	where.AddTo(command)
	command.Flags().StringVarP(&output, "output", "o", "", "write the proof to this `FILE`, as export does; - writes only a certificate, to standard output")
	limits.AddTo(command)
	return command
}

func runProve(ctx context.Context, c *call.Call, target solution.Target, limits call.SearchFlags, output string) error {
	if err := limits.CheckNet(target); err != nil {
		return err
	}
	options := exporter.Options{Format: formatOf(output)}
	if output != "" && output != call.StandardOutput {
		if err := exporter.Check(target, output, options.Format); err != nil {
			return err
		}
	}
	searching, cancel := limits.Limit(ctx)
	defer cancel()
	watcher, stop := c.WatchRun(target, false)
	proof, err := solverctl.Prove(searching, target, c.RunOptions(limits), watcher)
	stop()
	if err != nil {
		return err
	}
	var exported exporter.Exported
	switch {
	case proof.State != solution.Proven && output == call.StandardOutput:
		c.Notef("%s", call.Verdict(target.Line.End(), proof.Result))
		return call.ErrNoWin
	case proof.State != solution.Proven:
		return cmp.Or(c.ShowResult(target.Line, proof.Result), call.ErrNoWin)
	case output == call.StandardOutput:
		_, err = proof.Export(ctx, c.Output, options)
		return err
	case output != "":
		exported, err = proof.ExportFile(ctx, output, options)
	}
	c.NoteAll(exported.Cut, exported.Warning)
	return cmp.Or(c.ShowResult(target.Line, proof.Result), err)
}
