package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/tables"
)

type checkedJSON struct {
	OK      bool             `json:"ok"`
	Tables  int              `json:"tables"`
	Entries uint64           `json:"entries"`
	Faults  []tableFaultJSON `json:"faults"`
	// Unchecked counts the tables that rest on one that cannot be read.
	Unchecked int     `json:"unchecked"`
	Seconds   float64 `json:"seconds"`
}

type tableFaultJSON struct {
	Material string `json:"material"`
	File     string `json:"file"`
	Why      string `json:"why"`
}

func tablebaseCheckCommand(c *call.Call) *cobra.Command {
	var limits call.SearchFlags
	var variant board.Variant
	command := &cobra.Command{
		Use:   "check [MATERIAL...]",
		Short: "Hold every entry of the tables against its successors",
		Long: `Check tests the checksums of the tables in the folder, or of those named, and holds every entry against its
successors and a sample against the second move generator. It takes about as long as building them.`,
		Example: `  lastpiece tablebase check
  lastpiece tablebase check KvR KPPvK --json
  lastpiece tablebase check --variant atomic`,
		RunE: func(command *cobra.Command, names []string) error {
			materials, err := parseMaterials(variant, names)
			if err != nil {
				return err
			}
			variants := []board.Variant{board.Antichess, board.Atomic}
			if command.Flags().Changed("variant") {
				variants = []board.Variant{variant}
			}
			return checkTables(command.Context(), c, variants, materials, limits)
		},
	}
	addVariant(command, &variant)
	command.Flags().Lookup("variant").Usage = "the `RULES`: antichess or atomic (default: both, or antichess for tables that are named)"
	addTableLimits(&limits, command)
	return command
}

func checkTables(ctx context.Context, c *call.Call, variants []board.Variant, materials []tablebase.Material, limits call.SearchFlags) error {
	options, err := tableWork(c, limits)
	if err != nil {
		return err
	}
	ctx, cancel := limits.Limit(ctx)
	defer cancel()
	started := time.Now()
	var checked tablebase.Checked
	err = withTables(c, options, func(folder *tables.Folder) (err error) {
		report, stop := watchTables(c, "checking")
		defer stop()
		checked, err = folder.Check(ctx, variants, materials, report)
		return err
	})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the time ran out after %s had passed, with %s", display.Counted(checked.Sound, "table"), display.Counted(len(checked.Faults), "fault"))
	case err != nil:
		return err
	case checked.Sound == 0 && len(checked.Faults) == 0:
		return fmt.Errorf("there are no tables in %s: %s builds them", options.Tablebase, c.GenerateCommand(variants[0]))
	}
	return showChecked(c, checked, time.Since(started))
}

func showChecked(c *call.Call, checked tablebase.Checked, elapsed time.Duration) error {
	result := checkedJSON{
		OK: len(checked.Faults) == 0, Tables: checked.Sound, Entries: checked.Entries,
		Faults: []tableFaultJSON{}, Unchecked: len(checked.Unchecked), Seconds: elapsed.Seconds(),
	}
	lines := []string{fmt.Sprintf("%s passed, with %s", display.Counted(result.Tables, "table"), display.Counted(result.Entries, "entry"))}
	for _, fault := range checked.Faults {
		result.Faults = append(result.Faults, tableFaultJSON{fault.Material.String(), fault.Path, fault.Error()})
		lines = append(lines, "Fault: "+fault.Error())
	}
	if result.Unchecked > 0 {
		lines = append(lines, fmt.Sprintf("%s could not be checked for lack of those", display.Counted(result.Unchecked, "table")))
	}
	if !result.OK {
		lines = append(lines, repairCommands(c, checked.Faults)+" builds a missing or damaged table again. Delete a wrong one first.")
	}
	if err := call.Show(c, result, strings.Join(lines, "\n")); err != nil || result.OK {
		return err
	}
	return call.ErrRejected
}

func repairCommands(c *call.Call, faults []*tablebase.TableError) string {
	var byVariant [2][]tablebase.Material
	for _, fault := range faults {
		byVariant[fault.Material.Variant()] = append(byVariant[fault.Material.Variant()], fault.Material)
	}
	var commands []string
	for variant, materials := range byVariant {
		if len(materials) > 0 {
			commands = append(commands, c.GenerateCommand(board.Variant(variant), materials...))
		}
	}
	return strings.Join(commands, " or ")
}
