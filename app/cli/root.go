package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"lastpiece/app/userdata"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func (c *call) rootCommand() *cobra.Command {
	var limits searchFlags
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
			return c.openWindow(command, args, limits)
		},
		Version:           c.Version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: c.accept,
	}
	root.SetIn(c.Input)
	root.SetOut(c.Output)
	root.SetErr(c.Errors)
	root.SetVersionTemplate("lastpiece {{.Version}}\n")
	c.addGlobalFlags(root)
	limits.addTo(root)
	root.AddCommand(c.commands()...)
	return root
}

// accept makes the checks that cobra would leave until later, so that all of its complaints count as wrong calls.
func (c *call) accept(command *cobra.Command, args []string) error {
	if c.WindowOnly && command.HasParent() {
		return wrongCall("this program only opens the window: for commands, run lastpiece-headless")
	}
	if err := command.ValidateRequiredFlags(); err != nil {
		return err
	}
	err := cmp.Or(command.ValidateFlagGroups(), refuseEmpty(command, args), c.checkFolders(command))
	c.accepted = err == nil
	return err
}

// refuseEmpty keeps a script's unset variable from standing for a default, such as the user's own database.
func refuseEmpty(command *cobra.Command, args []string) (err error) {
	if slices.Contains(args, "") {
		return wrongCall("an argument is empty")
	}
	command.Flags().Visit(func(flag *pflag.Flag) {
		// Workers of release 0.1 try a new build with an empty --tls-ca.
		if flag.Value.Type() == "string" && strings.TrimSpace(flag.Value.String()) == "" && !slices.Contains([]string{"moves", "text", "tls-ca"}, flag.Name) {
			err = wrongCall("--%s is empty", flag.Name)
		}
	})
	return err
}

// withoutTables are the commands that build the folder of tables, or do not read it.
var withoutTables = []string{"lastpiece", "position", "perft", "backup", "browse", "publish", "token", "engine", "completion", "help"}

func (c *call) checkFolders(command *cobra.Command) error {
	if c.database == standardOutput {
		return wrongCall("--db -: a database is a file")
	}
	top := command
	for top.HasParent() && top.Parent().HasParent() {
		top = top.Parent()
	}
	if c.tablebase == "" || strings.EqualFold(c.tablebase, userdata.NoTablebase) || slices.Contains(withoutTables, top.Name()) || command.Name() == "generate" {
		return nil
	}
	if _, err := os.Stat(c.tablebase); errors.Is(err, fs.ErrNotExist) {
		return wrongCall("--tablebase: there is no folder %s; %s makes it", c.tablebase, c.generateCall())
	}
	return nil
}

// fileOrNothing keeps a mistyped command from becoming the name of a new database.
func fileOrNothing(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if _, err := os.Stat(args[0]); errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(args[0], `./\`) {
		return unknownCommand(root, args[0])
	}
	return cobra.MaximumNArgs(1)(root, args)
}

func unknownCommand(parent *cobra.Command, word string) error {
	parent.SuggestionsMinimumDistance = 2
	if near := parent.SuggestionsFor(word); len(near) > 0 {
		return wrongCall("unknown command %q: did you mean %s?", word, strings.Join(near, " or "))
	}
	return wrongCall("unknown command %q (see %s --help)", word, parent.CommandPath())
}

// group makes a command that only holds others. Left alone, cobra answers a wrong word after it with status 0.
func group(command *cobra.Command, members ...*cobra.Command) *cobra.Command {
	command.AddCommand(members...)
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) > 0 {
			return unknownCommand(command, args[0])
		}
		return command.Help()
	}
	return command
}
