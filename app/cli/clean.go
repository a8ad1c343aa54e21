package cli

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

type cleaningJSON struct {
	Dropped     board.Positions  `json:"dropped"`
	Kept        board.Positions  `json:"kept"`
	BytesBefore enginepool.Bytes `json:"bytes_before"`
	BytesAfter  enginepool.Bytes `json:"bytes_after"`
	DryRun      bool             `json:"dry_run"`
}

func (c *call) cleanCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "clean",
		Short: "Drop the facts that no solution or decision reaches, and shrink the database",
		Long: `Clean drops the wins that no solution or decision reaches: lines that shortening has replaced,
and those of deleted solutions. That cannot be undone. Lower bounds and decisions stay.`,
		Example: "  lastpiece clean --dry-run\n  lastpiece clean --db e3.db",
		Args:    noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			return c.withWorkbench(refuse, func(workbench *solverctl.Workbench) error {
				done, err := workbench.CleanUp(command.Context(), dryRun)
				if err != nil {
					return err
				}
				return show(c, cleaningJSON{done.Dropped, done.Kept, done.Before, done.After, dryRun}, cleaningAsText(done, dryRun))
			})
		},
	}
	command.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "only count what would be dropped")
	return command
}

func cleaningAsText(done solverctl.Cleaning, dryRun bool) string {
	dropped, kept := phrase.Counted(done.Dropped, "position"), phrase.Number(done.Kept)
	if dryRun {
		return fmt.Sprintf("Would drop %s and keep %s.\n", dropped, kept)
	}
	size := func(bytes enginepool.Bytes) string { return humanize.IBytes(uint64(bytes)) }
	return fmt.Sprintf("Dropped %s and kept %s.\nWon %s: the database went from %s to %s.\n",
		dropped, kept, size(done.Before-min(done.After, done.Before)), size(done.Before), size(done.After))
}
