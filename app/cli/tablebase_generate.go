package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/tables"
)

type generatedJSON struct {
	Folder string `json:"folder"`
	Built  int    `json:"built"`
	Kept   int    `json:"kept"`
	// Damaged names the files that were found damaged.
	Damaged  []string `json:"damaged"`
	Complete bool     `json:"complete"`
	Seconds  float64  `json:"seconds"`
	// Planned is the tables that --for has chosen.
	Planned []plannedJSON `json:"planned,omitzero"`
}

func tablebaseGenerateCommand(c *call.Call) *cobra.Command {
	var limits call.SearchFlags
	var pieces int
	var planning planFlags
	command := &cobra.Command{
		Use:   "generate [MATERIAL...]",
		Short: "Build the tables that are missing or damaged",
		Long: `Generate builds the tables of up to four pieces, or those named and all that they depend on.
A named table may have five pieces. Sound tables are kept: stop it at any time, and the same command resumes it.
With --for, it first searches a position, and chooses the tables in whose materials the most work went.`,
		Example: `  lastpiece tablebase generate
  lastpiece tablebase generate --pieces 3 KPPvK
  lastpiece tablebase generate KRRvKN
  lastpiece tablebase generate --variant atomic
  lastpiece tablebase generate --for --moves "e3 b6" --list`,
		RunE: func(command *cobra.Command, names []string) error {
			if err := planning.check(command, names); err != nil {
				return err
			}
			variant := planning.where.Variant
			materials, err := parseMaterials(variant, names)
			if err != nil {
				return err
			}
			if len(names) == 0 && pieces == 0 {
				pieces = tablebase.StandardPieces
			}
			return generateTables(command.Context(), c, append(materials, tablebase.UpTo(variant, pieces)...), planning, limits)
		},
	}
	command.Flags().Func("pieces", "build every table of up to `N` pieces (default: 4, unless tables are named)", call.Into(&pieces, parseTablePieces))
	planning.addTo(command)
	addTableLimits(&limits, command)
	return command
}

func parseTablePieces(text string) (int, error) {
	pieces, err := call.ParseCount(text, tablebase.StandardPieces)
	if err != nil || pieces < 2 {
		return 0, fmt.Errorf("give a number from 2 to %d; tables of five pieces are built by name", tablebase.StandardPieces)
	}
	return pieces, nil
}

func generateTables(ctx context.Context, c *call.Call, materials []tablebase.Material, planning planFlags, limits call.SearchFlags) error {
	options, err := tableWork(c, limits)
	if err != nil {
		return err
	}
	ctx, cancel := limits.Limit(ctx)
	defer cancel()
	started := time.Now()
	var generated tablebase.Generated
	var planned []plannedJSON
	var listing string
	err = withTables(c, options, func(folder *tables.Folder) (err error) {
		if planning.wanted {
			plan, err := planning.plan(ctx, c, folder)
			if err != nil {
				return err
			}
			materials = plan.Materials()
			planned, listing = describePlan(plan)
			if planning.listOnly || len(materials) == 0 {
				return nil
			}
			c.Notef("%s", listing)
			listing = ""
		}
		report, stop := watchTables(c, "building")
		defer stop()
		generated, err = folder.Generate(ctx, materials, report)
		return err
	})
	if err != nil && ctx.Err() == nil {
		return err
	}
	result := generatedJSON{
		Folder: options.Tablebase, Built: generated.Built, Kept: generated.Kept, Damaged: []string{},
		Complete: err == nil, Seconds: time.Since(started).Seconds(), Planned: planned,
	}
	for _, damage := range generated.Damaged {
		c.Notef("Warning: %v", damage)
		result.Damaged = append(result.Damaged, damage.Path)
	}
	text := fmt.Sprintf("Built %s in %.1f s, and kept %d, in %s", display.Counted(result.Built, "table"), result.Seconds, result.Kept, result.Folder)
	if err := call.Show(c, result, cmp.Or(listing, text)); err != nil || result.Complete {
		return err
	}
	c.Notef("Stopped before the end. The same command resumes the work.")
	return call.ErrRejected
}
