//go:build linux

// Command enginebench measures what an engine adds to the prover. docs/performance.md has the figures.
//
//	enginebench select  [flags] > positions.txt
//	enginebench compare [flags] < positions.txt
//	enginebench mates   [flags] > atomic.tsv
//
// Mates draws the atomic positions of docs/performance.md. In the others, every run has one thread and an empty
// database. Its time is processor time, the engine's included, so that other work on the machine favours no arm.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/job"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "enginebench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 || !slices.Contains([]string{"select", "compare", "mates"}, args[0]) {
		return errors.New("say select, compare or mates")
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	options := job.Options{Threads: 1}
	flags.StringVar(&options.Engine, "engine", uci.Auto, "the UCI engine")
	if args[0] == "mates" {
		var hunt mateHunt
		flags.Uint64Var(&hunt.seed, "seed", 1, "the seed of the random openings")
		flags.Uint64Var(&hunt.first, "first", 0, "the number of the first game to play")
		flags.IntVar(&hunt.count, "count", 20, "how many positions to find")
		flags.DurationVar(&hunt.least, "least", time.Second, "the least that the engine may take to a mate score")
		flags.DurationVar(&hunt.most, "most", time.Minute, "the most that it may take")
		_ = flags.Parse(args[1:]) // It exits on an error.
		hunt.engine = options.Engine
		return hunt.run(ctx)
	}
	flags.StringVar(&options.Tablebase, "tablebase", "", "a folder of endgame tables")
	if args[0] == "select" {
		var choice selection
		flags.Uint64Var(&choice.seed, "seed", 1, "the seed of the random openings")
		flags.Uint64Var(&choice.first, "first", 0, "the number of the first opening to try")
		flags.IntVar(&choice.count, "count", 20, "how many positions to find")
		flags.DurationVar(&choice.time, "time", 10*time.Second, "how long the prover alone must fail")
		flags.DurationVar(&choice.limit, "go-on", 0, "let the prover go on to this time, in place of its arm in compare")
		_ = flags.Parse(args[1:]) // It exits on an error.
		return choice.run(ctx, options)
	}
	flags.StringVar(&options.Preset, "budget", "", "the preset, or a TOML file")
	limit := flags.Duration("time", 20*time.Second, "the time for each position in each arm")
	names := flags.String("arms", "prover,fixed,budget,budget-full", "the arms to run")
	_ = flags.Parse(args[1:]) // It exits on an error.
	return compare(ctx, options, strings.Split(*names, ","), *limit)
}
