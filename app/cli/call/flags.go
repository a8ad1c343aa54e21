package call

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"lastpiece/app/options"
	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

// GlobalFlags are accepted by every command, which ignores those that it does not need.
type GlobalFlags struct {
	Database, Tablebase, Engine string
	JSON                        bool
}

func (f *GlobalFlags) AddGlobalFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&f.Database, "db", "", "the database `FILE` (default: in your data folder)")
	flags.StringVar(&f.Tablebase, "tablebase", "", "the folder of endgame tables: `DIR` or none (default: in your data folder)")
	flags.StringVar(&f.Engine, "engine", "", "the UCI engine: auto, none or a `PATH` (default: auto)")
	flags.BoolVar(&f.JSON, "json", false, "print the result as JSON")
}

// SearchFlags limit a command that searches. A zero time or memory leaves the choice to the solver.
type SearchFlags struct {
	time      time.Duration
	Threads   int
	Memory    enginepool.Bytes
	Net       *nnue.Net
	tableDisk enginepool.Bytes
}

func (f *SearchFlags) AddTo(command *cobra.Command) {
	f.AddLimitsTo(command)
	command.Flags().Func("net", "guide the prover with the net in this `FILE` (default: the built-in one)", Into(&f.Net, nnue.Load))
}

// AddLimitsTo is AddTo for a command that needs no net.
func (f *SearchFlags) AddLimitsTo(command *cobra.Command) {
	f.Threads = runtime.GOMAXPROCS(0)
	flags := command.Flags()
	flags.Func("time", "stop after this `DURATION`, such as 30s or 2h (default: no limit)", Into(&f.time, ParseDuration))
	flags.Func("threads", "search on `N` threads (default: every core)", Into(&f.Threads, options.ParseThreads))
	flags.Func("memory", "the `SIZE` of the search tables, such as 2GiB (default: "+defaultMemory()+")",
		Into(&f.Memory, options.ParseMemory))
}

// AddTableDiskTo adds the flag of a command that may run long enough to gain from building tables.
func (f *SearchFlags) AddTableDiskTo(command *cobra.Command) {
	command.Flags().Func("table-disk", "build the endgame tables that repay their cost, until their folder holds this `SIZE` (default: build none)",
		Into(&f.tableDisk, func(text string) (enginepool.Bytes, error) {
			size, err := humanize.ParseBytes(text)
			if err != nil || size > 0 && size < humanize.MByte {
				return 0, errors.New("give a size with its unit, such as 20GiB")
			}
			return enginepool.Bytes(size), nil
		}))
}

// CheckNet refuses a --net for another game than the target's.
func (f *SearchFlags) CheckNet(target solution.Target) error {
	if err := f.Net.Suits(target.Line.Start.Variant()); err != nil {
		return Wrong("--net: %w", err)
	}
	return nil
}

// Limit ends the context when --time is up.
func (f *SearchFlags) Limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if f.time == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, f.time)
}

// Into makes a flag's setter from a parser.
func Into[Value any](target *Value, parse func(string) (Value, error)) func(string) error {
	return func(text string) (err error) {
		*target, err = parse(text)
		return err
	}
}

// ParseDuration reads a flag's length of time.
func ParseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return 0, errors.New("give a time with its unit, such as 30s, 10m or 2h")
	}
	return duration, nil
}

func ParsePlies(text string) (board.Plies, error) {
	return ParseCount[board.Plies](text, board.MaxLinePlies)
}

func ParseCount[Count ~int | ~int16 | ~int64](text string, most Count) (Count, error) {
	count, err := strconv.ParseInt(text, 10, 64)
	if err != nil || count < 1 || count > int64(most) {
		return 0, fmt.Errorf("give a number from 1 to %d", most)
	}
	return Count(count), nil
}

// Require makes it a wrong call to leave out a flag that the command has.
func Require(command *cobra.Command, flag string) {
	if err := command.MarkFlagRequired(flag); err != nil {
		panic(err)
	}
}

type SolveFlags struct {
	SearchFlags
	EngineFlags
	Level   search.Level
	Guides  []string
	Verbose bool
}

// AddGuideFlag adds the flag that may be repeated.
func AddGuideFlag(command *cobra.Command, guides *[]string) {
	command.Flags().StringArrayVar(guides, "guide", nil,
		"try the moves of this `FILE` first: a certificate, Watkins proof, book, PGN study, lines of moves or a folder of those; may be repeated; none forgets the solution's")
}

func ParseLevel(text string) (search.Level, error) {
	switch strings.ToLower(text) {
	case "full":
		return search.Full, nil
	case "upper":
		return search.Upper, nil
	}
	return search.Full, errors.New("use full or upper")
}
