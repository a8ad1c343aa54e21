package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/tables"
)

func tablebaseCommand(c *call.Call) *cobra.Command {
	return call.Group(&cobra.Command{
		Use:   "tablebase",
		Short: "Build, check and probe the endgame tables",
		Long: `The endgame tables hold the depth to win of every antichess and atomic position with up to four pieces, and of
chosen materials with five. Searches use them when they are there. The window builds those of up to four by itself.`,
	}, tablebaseGenerateCommand(c), tablebaseCheckCommand(c), tablebaseProbeCommand(c))
}

// addTableLimits is SearchFlags.AddTo for work on tables, where memory means something else.
func addTableLimits(limits *call.SearchFlags, command *cobra.Command) {
	limits.AddLimitsTo(command)
	command.Flags().Lookup("threads").Usage = "use `N` threads (default: one for each core)"
	command.Flags().Lookup("memory").Usage = "use at most this `SIZE` of memory (default: " +
		strings.Replace(humanize.IBytes(uint64(tablebase.DefaultMemory)), ".0 ", "", 1) + ")"
}

// withTables keeps the folder of tables open for one piece of work.
func withTables(c *call.Call, options job.Options, work func(*tables.Folder) error) error {
	folder, err := tables.Open(options.TableConfig())
	if err != nil {
		return err
	}
	// Without a limit, garbage may grow as large as a table.
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(int64(cmp.Or(options.Memory, tablebase.DefaultMemory))))
	if err = work(folder); errors.Is(err, tablebase.ErrTooLarge) {
		err = fmt.Errorf("%w; if this machine has that much to spare, allow it with --memory", err)
	}
	return errors.Join(err, folder.Close())
}

// tableWork is the options of a command that needs a folder, and names the damaged files in its own result.
func tableWork(c *call.Call, limits call.SearchFlags) (job.Options, error) {
	options := c.RunOptions(limits)
	options.TableDamaged = nil
	if options.Tablebase == "" {
		return options, call.Wrong("this needs a folder for the tables: name one with --tablebase DIR")
	}
	return options, nil
}

func addVariant(command *cobra.Command, variant *board.Variant) {
	command.Flags().Func("variant", "the `RULES`: antichess or atomic (default: antichess)", call.Into(variant, board.ParseVariant))
}

func parseMaterials(variant board.Variant, names []string) ([]tablebase.Material, error) {
	var materials []tablebase.Material
	for _, name := range names {
		material, err := tablebase.ParseMaterial(variant, name)
		if err != nil {
			return nil, call.Wrong("%w", err)
		}
		materials = append(materials, material)
	}
	return materials, nil
}

// watchTables shows how far work on tables has come, until stop is called.
func watchTables(c *call.Call, activity string) (report func(tables.Progress), stop func()) {
	shown := c.StartProgress()
	shown.Setf("%s", activity)
	return func(progress tables.Progress) {
		shown.Setf("%s: %d of %s, %d%% %s", activity, progress.Done, display.Counted(progress.Total, "table"), int(100*progress.Fraction), progress.Material)
	}, shown.Stop
}
