package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl/solution"
)

// The reasons for which Program.Window may not open.
var (
	ErrNoDisplay = errors.New("there is no display")
	ErrNoWindow  = errors.New("this build is for a machine with no display")
)

// WindowFlags are the flags as they were given. A zero value leaves the choice to the window's settings.
type WindowFlags struct {
	Database, Tablebase, Engine string
	Threads                     int
	Memory                      enginepool.Bytes
}

// sampleOpening is proven within seconds on any machine.
const sampleOpening = "1. e4"

func openWindow(c *call.Call, p Program, root *cobra.Command, files []string, limits call.SearchFlags) error {
	flags := WindowFlags{Database: c.Database, Tablebase: c.Tablebase, Engine: c.Engine, Memory: limits.Memory}
	if root.Flags().Changed("threads") {
		flags.Threads = limits.Threads
	}
	if len(files) > 0 {
		if c.Database != "" && c.Database != files[0] {
			return call.Wrong("give the database once: as FILE or with --db")
		}
		flags.Database = files[0]
	}
	ctx, cancel := limits.Limit(root.Context())
	defer cancel()
	err := p.Window(ctx, flags)
	switch {
	case !errors.Is(err, ErrNoDisplay) && !errors.Is(err, ErrNoWindow):
		return err
	case len(files) > 0:
		return fmt.Errorf("cannot open the window: %w; to see what the file holds, try: lastpiece solutions --db %s", err, files[0])
	}

	c.Notef("The window cannot open: %v. Solving %s in the terminal instead.\n", err, sampleOpening)
	line, err := board.ParseLine(board.Start(board.Antichess), sampleOpening)
	if err != nil {
		return err
	}
	if err := runSolve(root.Context(), c, solution.Target{Line: line, Winner: board.Black}, call.SolveFlags{SearchFlags: limits}); err != nil {
		return err
	}
	c.Notef("\nThe commands status, verify and export take it from here, with --moves %q. --help lists them all.", sampleOpening)
	return nil
}
