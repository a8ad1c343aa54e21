// Package cli is the command line, with one file a command. It holds no solving logic.
//
// Results go to standard output, as text or with --json as JSON. Progress and errors go to standard error.
// Commands, flags, JSON fields and exit statuses are promises to scripts: add to them, but change none.
package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/cli/sharing"
	"lastpiece/app/cli/upkeep"
)

// A Program is the command line with its streams.
type Program struct {
	Version string
	// Window shows the window until it is closed, or returns ErrNoDisplay or ErrNoWindow.
	Window func(context.Context, WindowFlags) error
	// WindowOnly refuses commands, for a program whose output nobody could see and whose work nobody could stop.
	WindowOnly bool

	Input          io.Reader
	Output, Errors io.Writer
}

// Run carries out the arguments that follow the program's name. Cancelling ctx stops the work cleanly.
func (p Program) Run(ctx context.Context, args []string) call.Status {
	c := &call.Call{Input: p.Input, Output: p.Output, Errors: p.Errors}
	root := rootCommand(c, p)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	return c.Report(root.ExecuteContextC(ctx))
}

func commands(c *call.Call) []*cobra.Command {
	return []*cobra.Command{
		solveCommand(c),
		shortenCommand(c),
		statusCommand(c),
		linesCommand(c),
		analyseCommand(c),
		solutionsCommand(c),
		reviewCommand(c),
		sharing.ServeCommand(c),
		sharing.WorkerCommand(c),
		sharing.TokenCommand(c),
		sharing.PublishCommand(c),
		proveCommand(c),
		trainCommand(c),
		engineCommand(c),
		verifyCommand(c),
		exportCommand(c),
		importCommand(c),
		upkeep.CleanCommand(c),
		upkeep.BackupCommand(c),
		upkeep.CheckCommand(c),
		auditCommand(c),
		browseCommand(c),
		tablebaseCommand(c),
		positionCommand(c),
		perftCommand(c),
	}
}

func init() {
	// Left alone, cobra refuses to start from a double click on Windows.
	cobra.MousetrapHelpText = ""
	cobra.EnableCommandSorting = false
}
