package cli

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

func (c *call) tablebaseCommand() *cobra.Command {
	return group(&cobra.Command{
		Use:   "tablebase",
		Short: "Build, check and probe the endgame tables",
		Long: `The endgame tables hold the depth to win of every antichess position with up to four pieces.
Searches use them when they are there. The window builds them by itself.`,
	}, c.tablebaseGenerateCommand(), c.tablebaseCheckCommand(), c.tablebaseProbeCommand())
}

// addTableLimits is searchFlags.addTo for work on tables, where memory means something else.
func addTableLimits(limits *searchFlags, command *cobra.Command) {
	limits.addTo(command)
	command.Flags().Lookup("threads").Usage = "work on `N` tables at a time (default: one for each core)"
	command.Flags().Lookup("memory").Usage = "use at most this `SIZE` of memory (default: " +
		strings.Replace(humanize.IBytes(uint64(solverctl.DefaultTableMemory)), ".0 ", "", 1) + ")"
}

// withTables keeps the folder of tables open for one piece of work.
func (c *call) withTables(options solverctl.Options, work func(*solverctl.TableFolder) error) error {
	folder, err := solverctl.OpenTableFolder(options)
	if err != nil {
		return err
	}
	if err = work(folder); errors.Is(err, solverctl.ErrTableTooLarge) {
		err = fmt.Errorf("%w; if this machine has that much to spare, allow it with --memory", err)
	}
	return errors.Join(err, folder.Close())
}

// tableWork is the options of a command that needs a folder, and names the damaged files in its own result.
func (c *call) tableWork(limits searchFlags) (solverctl.Options, error) {
	options := c.options(limits)
	options.TableDamaged = nil
	if options.Tablebase == "" {
		return options, wrongCall("this needs a folder for the tables: name one with --tablebase DIR")
	}
	return options, nil
}

func parseMaterials(names []string) ([]solverctl.Material, error) {
	var materials []solverctl.Material
	for _, name := range names {
		material, err := solverctl.ParseMaterial(name)
		if err != nil {
			return nil, wrongCall("%w", err)
		}
		materials = append(materials, material)
	}
	return materials, nil
}

// watchTables shows how far work on tables has come, until stop is called.
func (c *call) watchTables(activity string) (report func(solverctl.TableProgress), stop func()) {
	shown := c.startProgress()
	shown.setf("%s", activity)
	return func(progress solverctl.TableProgress) {
		shown.setf("%s: %d of %s, %d%% %s", activity, progress.Done, phrase.Counted(progress.Total, "table"), int(100*progress.Fraction), progress.Material)
	}, shown.stop
}

// generateCall is the command that builds the tables into the folder of this call.
func (c *call) generateCall() string {
	if c.tablebase == "" {
		return "`lastpiece tablebase generate`"
	}
	return "`lastpiece tablebase generate --tablebase \"" + c.tablebase + "\"`"
}

func (c *call) warnOfTable(damage error) {
	c.notef("Warning: %v. What fails is not used, and %s replaces the file.", damage, c.generateCall())
}

const (
	// Tables are worth a mention at once with this many pieces or fewer, and otherwise when a search has run this long.
	hintPieces = 7
	hintDelay  = 3 * time.Second
)

// hintAtTables says in one line if a search would gain from tables that are not there, unless stop is called first.
func (c *call) hintAtTables(position board.Position) (stop func()) {
	hint := func() {
		if solverctl.TablesWouldHelp(c.options(searchFlags{}), &position) {
			c.notef("Endgame tables would speed this up and shorten the wins: %s builds them in a few minutes.", c.generateCall())
		}
	}
	done := make(chan struct{})
	var hinting sync.WaitGroup
	hinting.Go(func() {
		if position.Occupied().Count() <= hintPieces || !endsWithin(hintDelay, done) {
			hint()
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		hinting.Wait()
	})
}
