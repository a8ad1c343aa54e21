package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"lastpiece/solverctl"
)

func (c *call) proveCommand() *cobra.Command {
	var where positionFlags
	var limits searchFlags
	var output string
	command := &cobra.Command{
		Use:   "prove",
		Short: "Run the prover alone, with no database and no engine",
		Long: `Prove runs one proof search, and has the win replayed by the independent checker.
It stores nothing, so a search that is stopped is lost: for long work use solve.`,
		Example: `  lastpiece prove --moves "e3 Na6" -o na6.txt.gz
  lastpiece prove --fen "8/8/8/8/8/1p6/8/R7 w" --time 10s --json`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := where.target()
			if err != nil {
				return err
			}
			return c.prove(command.Context(), target, limits, output)
		},
	}
	where.addTo(command)
	command.Flags().StringVarP(&output, "output", "o", "", "write the proof to this `FILE`, as export does; - writes only a certificate, to standard output")
	limits.addTo(command)
	return command
}

func (c *call) prove(ctx context.Context, target solverctl.Target, limits searchFlags, output string) error {
	options := solverctl.ExportOptions{Format: formatOf(output)}
	if output != "" && output != standardOutput {
		if err := solverctl.CheckExport(target, output, options.Format); err != nil {
			return err
		}
	}
	searching, cancel := limits.limit(ctx)
	defer cancel()
	watcher, stop := c.watchRun(target, false)
	proof, err := solverctl.Prove(searching, target, c.options(limits), watcher)
	stop()
	if err != nil {
		return err
	}
	var exported solverctl.Exported
	switch {
	case proof.State != solverctl.Proven && output == standardOutput:
		c.notef("%s", verdict(target.Line.End(), proof.Result))
		return errNoWin
	case proof.State != solverctl.Proven:
		return cmp.Or(c.showResult(target.Line, proof.Result), errNoWin)
	case output == standardOutput:
		_, err = proof.Export(ctx, c.Output, options)
		return err
	case output != "":
		exported, err = proof.ExportFile(ctx, output, options)
	}
	c.noteAll(exported.Cut, exported.Warning)
	return cmp.Or(c.showResult(target.Line, proof.Result), err)
}
