// Package call holds what every command relies on: its flags, its database, its output and its exit status.
package call

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/enginepool"
)

// StandardOutput is the name that -o takes for it.
const StandardOutput = "-"

// A Call is one run of the program: what every command can rely on.
type Call struct {
	Input          io.Reader
	Output, Errors io.Writer
	GlobalFlags
	// Memory is set by the flag of AddMemoryFlag.
	Memory   enginepool.Bytes
	liveLine liveLine
	// Accepted is set once cobra has found nothing wrong with the command, its flags and its arguments.
	Accepted bool
}

func UnknownCommand(parent *cobra.Command, word string) error {
	parent.SuggestionsMinimumDistance = 2
	if near := parent.SuggestionsFor(word); len(near) > 0 {
		return Wrong("unknown command %q: did you mean %s?", word, strings.Join(near, " or "))
	}
	return Wrong("unknown command %q (see %s --help)", word, parent.CommandPath())
}

// Group makes a command that only holds others. Left alone, cobra answers a wrong word after it with status 0.
func Group(command *cobra.Command, members ...*cobra.Command) *cobra.Command {
	command.AddCommand(members...)
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) > 0 {
			return UnknownCommand(command, args[0])
		}
		return command.Help()
	}
	return command
}
