package cli

import (
	"github.com/spf13/cobra"

	"lastpiece/solverctl"
)

// engineFlags set up the UCI engine, for a command that consults one.
type engineFlags struct {
	preset string
}

func (f *engineFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.preset, "budget", "", "the engine's time budget: a `PRESET` (quick, standard, record) or a TOML file")
}

func (f *engineFlags) appliedTo(options solverctl.Options) solverctl.Options {
	options.Preset = f.preset
	return options
}
