package cli

import (
	"context"

	"github.com/spf13/cobra"

	"lastpiece/solverctl"
)

func (c *call) proveCommand() *cobra.Command {
	var where positionFlags
	var limits searchFlags
	var certificate string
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
			return c.prove(command.Context(), target, limits, certificate)
		},
	}
	where.addTo(command)
	command.Flags().StringVarP(&certificate, "output", "o", "", "write the certificate to this `FILE`, gzipped if it ends in .gz")
	limits.addTo(command)
	return command
}

func (c *call) prove(ctx context.Context, target solverctl.Target, limits searchFlags, certificate string) error {
	if certificate != "" {
		if err := solverctl.CheckOutput(certificate); err != nil {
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
	if proof.State == solverctl.Proven && certificate != "" {
		err = proof.SaveCertificate(ctx, certificate)
	}
	if err := c.showResult(target.Line, proof.Result); err != nil {
		return err
	}
	if proof.State != solverctl.Proven {
		return errNoWin
	}
	return err
}
