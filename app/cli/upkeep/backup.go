// Package upkeep has the commands that look after a database: backup, check and clean.
package upkeep

import (
	"fmt"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

type backupJSON struct {
	File  string           `json:"file"`
	Bytes enginepool.Bytes `json:"bytes"`
}

// BackupCommand is `backup`.
func BackupCommand(c *call.Call) *cobra.Command {
	var path string
	command := &cobra.Command{
		Use:   "backup [-o FILE]",
		Short: "Copy the database, also while it is being solved",
		Long: `Backup writes the database as it is now to one new file, whole or not at all. It replaces no file.
The copy is a database like any other: to go back to it, open it.`,
		Example: "  lastpiece backup\n  lastpiece backup --db e3.db -o e3-monday.db",
		Args:    noFiles,
		RunE: func(command *cobra.Command, _ []string) error {
			if path == call.StandardOutput {
				return call.Wrong("-o -: a backup is written to a file")
			}
			err := c.WithWorkbench(call.RefuseMissing, func(workbench *solverctl.Workbench) (err error) {
				shown := c.StartProgress()
				defer shown.Stop()
				shown.Setf("copying")
				path, err = workbench.SaveCopy(command.Context(), path, func(bytes uint64) { shown.Setf("copying: %s", humanize.IBytes(bytes)) })
				return err
			})
			if err != nil {
				return err
			}
			written, err := os.Stat(path)
			if err != nil {
				return err
			}
			return call.Show(c, backupJSON{path, enginepool.Bytes(written.Size())}, fmt.Sprintf("Wrote %s (%s)", path, humanize.IBytes(uint64(written.Size()))))
		},
	}
	command.Flags().StringVarP(&path, "output", "o", "", "write this `FILE` (default: beside the database, named after the time)")
	return command
}

// noFiles refuses a file's name without its flag, where it could be taken for the database.
func noFiles(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		return call.Wrong("unexpected %q: name the database with --db (see %s --help)", args[0], command.CommandPath())
	}
	return nil
}
