package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"lastpiece/app/cli/call"
	"lastpiece/app/userdata"
	"lastpiece/board"
)

func rootCommand(c *call.Call, p Program) *cobra.Command {
	var limits call.SearchFlags
	root := &cobra.Command{
		Use: "lastpiece [FILE]",
		Long: `Lastpiece proves antichess and atomic positions won, and makes the win as short as it can.
With no command it opens the window, on the database FILE if one is given.

Exit status: 0 done, 1 failed or rejected, 2 wrong call, 3 the search ended without a win.`,
		Example: `  lastpiece solve --moves "1. e4"
  lastpiece status --moves "1. e4"
  lastpiece export --moves "1. e4" -o e4.pgn`,
		Args: fileOrNothing,
		RunE: func(command *cobra.Command, args []string) error {
			return openWindow(c, p, command, args, limits)
		},
		Version:       p.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, args []string) error {
			if p.WindowOnly && command.HasParent() {
				return call.Wrong("this program only opens the window: for commands, run lastpiece-headless")
			}
			return accept(c, command, args)
		},
	}
	root.SetIn(c.Input)
	root.SetOut(c.Output)
	root.SetErr(c.Errors)
	root.SetVersionTemplate("lastpiece {{.Version}}\n")
	c.AddGlobalFlags(root)
	limits.AddLimitsTo(root)
	root.AddCommand(commands(c)...)
	return root
}

// accept makes the checks that cobra would leave until later, so that all of its complaints count as wrong calls.
func accept(c *call.Call, command *cobra.Command, args []string) error {
	if err := command.ValidateRequiredFlags(); err != nil {
		return err
	}
	err := cmp.Or(command.ValidateFlagGroups(), refuseEmpty(command, args), checkFolders(c, command))
	c.Accepted = err == nil
	return err
}

// refuseEmpty keeps a script's unset variable from standing for a default, such as the user's own database.
func refuseEmpty(command *cobra.Command, args []string) (err error) {
	if slices.Contains(args, "") {
		return call.Wrong("an argument is empty")
	}
	command.Flags().Visit(func(flag *pflag.Flag) {
		// Workers of release 0.1 try a new build with an empty --tls-ca.
		if flag.Value.Type() == "string" && strings.TrimSpace(flag.Value.String()) == "" && !slices.Contains([]string{"moves", "text", "tls-ca"}, flag.Name) {
			err = call.Wrong("--%s is empty", flag.Name)
		}
	})
	return err
}

// withoutTables are the commands that build the folder of tables, or do not read it.
var withoutTables = []string{"lastpiece", "position", "perft", "backup", "browse", "publish", "token", "engine", "completion", "help"}

func checkFolders(c *call.Call, command *cobra.Command) error {
	if c.Database == call.StandardOutput {
		return call.Wrong("--db -: a database is a file")
	}
	top := command
	for top.HasParent() && top.Parent().HasParent() {
		top = top.Parent()
	}
	if c.Tablebase == "" || strings.EqualFold(c.Tablebase, userdata.NoTablebase) || slices.Contains(withoutTables, top.Name()) || command.Name() == "generate" {
		return nil
	}
	if _, err := os.Stat(c.Tablebase); errors.Is(err, fs.ErrNotExist) {
		return call.Wrong("--tablebase: there is no folder %s; %s makes it", c.Tablebase, c.GenerateCommand(board.Antichess))
	}
	return nil
}

// fileOrNothing keeps a mistyped command from becoming the name of a new database.
func fileOrNothing(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if _, err := os.Stat(args[0]); errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(args[0], `./\`) {
		return call.UnknownCommand(root, args[0])
	}
	return cobra.MaximumNArgs(1)(root, args)
}
