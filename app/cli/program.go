// Package cli is the command line, with one file a command. It holds no solving logic.
//
// Results go to standard output, as text or with --json as JSON. Progress and errors go to standard error.
// Commands, flags, JSON fields and exit statuses are promises to scripts: add to them, but change none.
package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"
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

// A call is one run of the program: what every command can rely on.
type call struct {
	Program
	globalFlags
	liveLine liveLine
	// accepted is set once cobra has found nothing wrong with the command, its flags and its arguments.
	accepted bool
}

// Run carries out the arguments that follow the program's name. Cancelling ctx stops the work cleanly.
func (p Program) Run(ctx context.Context, args []string) Status {
	c := &call{Program: p}
	root := c.rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	return c.report(root.ExecuteContextC(ctx))
}

func (c *call) commands() []*cobra.Command {
	return []*cobra.Command{
		c.solveCommand(),
		c.shortenCommand(),
		c.statusCommand(),
		c.linesCommand(),
		c.solutionsCommand(),
		c.reviewCommand(),
		c.serveCommand(),
		c.workerCommand(),
		c.tokenCommand(),
		c.publishCommand(),
		c.proveCommand(),
		c.engineCommand(),
		c.verifyCommand(),
		c.exportCommand(),
		c.importCommand(),
		c.cleanCommand(),
		c.backupCommand(),
		c.checkCommand(),
		c.auditCommand(),
		c.browseCommand(),
		c.tablebaseCommand(),
		c.positionCommand(),
		c.perftCommand(),
	}
}

func init() {
	// Left alone, cobra refuses to start from a double click on Windows.
	cobra.MousetrapHelpText = ""
	cobra.EnableCommandSorting = false
}
