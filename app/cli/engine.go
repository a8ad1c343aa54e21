package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/board"
	"lastpiece/solverctl/job"
)

type engineCheckJSON struct {
	// Engines has the name of the engine for each variant that has one.
	Engines      map[string]string `json:"engines"`
	Remarks      []string          `json:"remarks"`
	EngineFolder string            `json:"engine_folder"`
	Presets      []string          `json:"presets"`
	PresetFolder string            `json:"preset_folder"`
}

type engineBudgetJSON struct {
	TOML string `json:"toml"`
}

func engineCommand(c *call.Call) *cobra.Command {
	return call.Group(&cobra.Command{Use: "engine", Short: "Check the UCI engine, and show its time budget"},
		engineCheckCommand(c), engineBudgetCommand(c))
}

func engineCheckCommand(c *call.Call) *cobra.Command {
	var how call.EngineFlags
	command := &cobra.Command{
		Use:   "check",
		Short: "Start and test the engine that each variant would use",
		Example: `  lastpiece engine check
  lastpiece engine check --engine ./fairy-stockfish --nnue antichess.nnue`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			options, err := how.AppliedTo(c.RunOptions(call.SearchFlags{}))
			if err != nil {
				return err
			}
			return checkEngine(command.Context(), c, options)
		},
	}
	how.AddTo(command)
	return command
}

func checkEngine(ctx context.Context, c *call.Call, options job.Options) error {
	variants := []board.Variant{board.Antichess, board.Atomic}
	names, remarks, err := job.FindEngines(ctx, options, variants...)
	if err != nil {
		return err
	}
	result := engineCheckJSON{
		Engines: map[string]string{}, Remarks: append([]string{}, remarks...), EngineFolder: options.EngineFolder,
		Presets: job.Presets(options.PresetFolder), PresetFolder: options.PresetFolder,
	}
	var rows []string
	for _, variant := range variants {
		if name, found := names[variant]; found {
			result.Engines[variant.String()] = name
		}
		rows = append(rows, call.Row(variant.Title(), call.Cell(cmp.Or(names[variant], "no engine: the prover works alone"))))
	}
	rows = append(rows, call.Row("Engines folder", call.Cell(result.EngineFolder)), call.Row("Presets folder", call.Cell(result.PresetFolder)),
		call.Row("Presets", call.Cell(strings.Join(result.Presets, ", "))))
	for _, remark := range result.Remarks {
		rows = append(rows, call.Cell(remark))
	}
	return call.Show(c, result, strings.Join(rows, "\n"))
}

func engineBudgetCommand(c *call.Call) *cobra.Command {
	return &cobra.Command{
		Use:   "budget [PRESET]",
		Short: "Print a time budget as a TOML file to edit",
		Example: `  lastpiece engine budget record > night.toml
  lastpiece solve --moves "e3 c6" --budget night.toml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			options := c.RunOptions(call.SearchFlags{})
			options.Preset = cmp.Or(args...)
			text, err := options.PresetText()
			if err != nil {
				return call.Wrong("%w", err)
			}
			return call.Show(c, engineBudgetJSON{text}, text)
		},
	}
}
