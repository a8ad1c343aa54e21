package cli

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

	"lastpiece/app/means"
	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

// globalFlags are accepted by every command, which ignores those that it does not need.
type globalFlags struct {
	database, tablebase, engine string
	json                        bool
}

func (f *globalFlags) addGlobalFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&f.database, "db", "", "the database `FILE` (default: in your data folder)")
	flags.StringVar(&f.tablebase, "tablebase", "", "the folder of endgame tables: `DIR` or none (default: in your data folder)")
	flags.StringVar(&f.engine, "engine", "", "the UCI engine: auto, none or a `PATH` (default: auto)")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
}

// searchFlags limit a command that searches. A zero time or memory leaves the choice to the solver.
type searchFlags struct {
	time    time.Duration
	threads int
	memory  enginepool.Bytes
}

func (f *searchFlags) addTo(command *cobra.Command) {
	f.threads = runtime.GOMAXPROCS(0)
	flags := command.Flags()
	flags.Func("time", "stop after this `DURATION`, such as 30s or 2h (default: no limit)", into(&f.time, parseDuration))
	flags.Func("threads", "search on `N` threads (default: every core)", into(&f.threads, means.ParseThreads))
	flags.Func("memory", "the `SIZE` of the search tables, such as 2GiB (default: "+strings.Replace(humanize.IBytes(uint64(solverctl.DefaultMemory)), ".0 ", "", 1)+")",
		into(&f.memory, means.ParseMemory))
}

// limit ends the context when --time is up.
func (f *searchFlags) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if f.time == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, f.time)
}

// into makes a flag's setter from a parser.
func into[Value any](target *Value, parse func(string) (Value, error)) func(string) error {
	return func(text string) (err error) {
		*target, err = parse(text)
		return err
	}
}

func parseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return 0, errors.New("give a time with its unit, such as 30s, 10m or 2h")
	}
	return duration, nil
}

func parsePlies(text string) (board.Plies, error) {
	return parseCount[board.Plies](text, board.MaxLinePlies)
}

func parseCount[Count ~int | ~int16 | ~int64](text string, most Count) (Count, error) {
	count, err := strconv.ParseInt(text, 10, 64)
	if err != nil || count < 1 || count > int64(most) {
		return 0, fmt.Errorf("give a number from 1 to %d", most)
	}
	return Count(count), nil
}

// require makes it a wrong call to leave out a flag that the command has.
func require(command *cobra.Command, flag string) {
	if err := command.MarkFlagRequired(flag); err != nil {
		panic(err)
	}
}
