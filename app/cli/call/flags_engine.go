package call

import (
	"github.com/spf13/cobra"

	"lastpiece/app/options"
	"lastpiece/solverctl/job"
)

// EngineFlags set up the UCI engine, for a command that consults one.
type EngineFlags struct {
	preset, nnue, tables string
	options              map[string]string
}

func (f *EngineFlags) AddTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.preset, "budget", "", "the engine's time budget: a `PRESET` (quick, standard, record) or a TOML file")
	flags.Func("engine-option", "set one of the engine's UCI options: `NAME=VALUE` (may be repeated)", f.addOption)
	flags.StringVar(&f.nnue, "nnue", "", "the engine's network `FILE`")
	flags.StringVar(&f.tables, "engine-tables", "", "a `DIR` of endgame tables, for an engine that has some for the variant")
}

func (f *EngineFlags) addOption(text string) (err error) {
	f.options, err = options.AddEngineOption(f.options, text)
	return err
}

// AppliedTo refuses bad settings at once, before a database is made.
func (f *EngineFlags) AppliedTo(options job.Options) (job.Options, error) {
	options.Preset, options.NNUE, options.EngineTables, options.EngineOptions = f.preset, f.nnue, f.tables, f.options
	if err := options.CheckEngine(); err != nil {
		return options, Wrong("%w", err)
	}
	if options.TableDisk > 0 && (options.Tablebase == "" || options.Memory < job.LeastBuildingMemory) {
		return options, Wrong("--table-disk needs a folder of tables, and --memory %dGiB or more to build them in", job.LeastBuildingMemory>>30)
	}
	return options, nil
}
