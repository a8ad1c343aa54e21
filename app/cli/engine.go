package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/board"
	"lastpiece/solverctl"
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

func (c *call) engineCommand() *cobra.Command {
	return group(&cobra.Command{Use: "engine", Short: "Check the UCI engine, and show its time budget"},
		c.engineCheckCommand(), c.engineBudgetCommand())
}

func (c *call) engineCheckCommand() *cobra.Command {
	var how engineFlags
	command := &cobra.Command{
		Use:   "check",
		Short: "Start and test the engine that each variant would use",
		Example: `  lastpiece engine check
  lastpiece engine check --engine ./fairy-stockfish --nnue antichess.nnue`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			options, err := how.appliedTo(c.options(searchFlags{}))
			if err != nil {
				return err
			}
			return c.checkEngine(command.Context(), options)
		},
	}
	how.addTo(command)
	return command
}

func (c *call) checkEngine(ctx context.Context, options solverctl.Options) error {
	variants := []board.Variant{board.Antichess, board.Atomic}
	names, remarks, err := solverctl.FindEngines(ctx, options, variants...)
	if err != nil {
		return err
	}
	result := engineCheckJSON{
		Engines: map[string]string{}, Remarks: append([]string{}, remarks...), EngineFolder: options.EngineFolder,
		Presets: solverctl.Presets(options.PresetFolder), PresetFolder: options.PresetFolder,
	}
	var rows []string
	for _, variant := range variants {
		if name, found := names[variant]; found {
			result.Engines[variant.String()] = name
		}
		rows = append(rows, row(variant.Title(), cell(cmp.Or(names[variant], "no engine: the prover works alone"))))
	}
	rows = append(rows, row("Engines folder", cell(result.EngineFolder)), row("Presets folder", cell(result.PresetFolder)),
		row("Presets", cell(strings.Join(result.Presets, ", "))))
	for _, remark := range result.Remarks {
		rows = append(rows, cell(remark))
	}
	return show(c, result, strings.Join(rows, "\n"))
}

func (c *call) engineBudgetCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "budget [PRESET]",
		Short: "Print a time budget as a TOML file to edit",
		Example: `  lastpiece engine budget record > night.toml
  lastpiece solve --moves "e3 c6" --budget night.toml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			options := c.options(searchFlags{})
			options.Preset = cmp.Or(args...)
			text, err := options.PresetText()
			if err != nil {
				return wrongCall("%w", err)
			}
			return show(c, engineBudgetJSON{text}, text)
		},
	}
}
