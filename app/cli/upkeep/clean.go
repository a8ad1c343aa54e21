package upkeep

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
	"lastpiece/solverctl/facts"
)

type cleaningJSON struct {
	Dropped     board.Positions  `json:"dropped"`
	Kept        board.Positions  `json:"kept"`
	BytesBefore enginepool.Bytes `json:"bytes_before"`
	BytesAfter  enginepool.Bytes `json:"bytes_after"`
	DryRun      bool             `json:"dry_run"`
}

// CleanCommand is `clean`.
func CleanCommand(c *call.Call) *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "clean",
		Short: "Drop the facts that no solution or decision reaches, and shrink the database",
		Long: `Clean drops the wins that no solution or decision reaches: lines that shortening has replaced,
and those of deleted solutions. That cannot be undone. Lower bounds and decisions stay.`,
		Example: "  lastpiece clean --dry-run\n  lastpiece clean --db e3.db",
		Args:    call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			return c.WithWorkbench(call.RefuseMissing, func(workbench *solverctl.Workbench) error {
				reached, stop := c.WatchStages()
				done, err := workbench.Facts.CleanUp(command.Context(), dryRun, reached)
				stop()
				if err != nil {
					return err
				}
				return call.Show(c, cleaningJSON{done.Dropped, done.Kept, done.Before, done.After, dryRun}, cleaningAsText(done, dryRun))
			})
		},
	}
	command.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "only count what would be dropped")
	c.AddMemoryFlag(command)
	return command
}

func cleaningAsText(done facts.Cleaning, dryRun bool) string {
	dropped, kept := display.Counted(done.Dropped, "position"), display.Number(done.Kept)
	if dryRun {
		return fmt.Sprintf("Would drop %s and keep %s.\n", dropped, kept)
	}
	size := func(bytes enginepool.Bytes) string { return humanize.IBytes(uint64(bytes)) }
	return fmt.Sprintf("Dropped %s and kept %s.\nWon %s: the database went from %s to %s.\n",
		dropped, kept, size(done.Before-min(done.After, done.Before)), size(done.Before), size(done.After))
}
