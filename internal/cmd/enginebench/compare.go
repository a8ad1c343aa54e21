//go:build linux

package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"lastpiece/board"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/budget"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

type arm struct {
	options job.Options
	level   search.Level

	closed, proven int
	plies          int
	time           time.Duration
}

// compare prints a row for each position and arm, and then each arm's totals.
func compare(ctx context.Context, options job.Options, names []string, limit time.Duration) error {
	folder, err := os.MkdirTemp("", "enginebench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	alone, fixed := options, options
	alone.Engine, fixed.Preset = uci.None, filepath.Join(folder, "fixed.toml")
	if err := writeFixedPreset(options.Preset, fixed.Preset); err != nil {
		return err
	}
	arms := map[string]*arm{
		"prover": {options: alone}, "fixed": {options: fixed, level: search.Upper}, "fixed-full": {options: fixed},
		"budget": {options: options, level: search.Upper}, "budget-full": {options: options},
	}
	input := bufio.NewScanner(os.Stdin)
	for input.Scan() {
		number, moves, _ := strings.Cut(input.Text(), "\t")
		line, err := board.ParseLine(board.Start(board.Antichess), moves)
		if err != nil {
			return err
		}
		for _, name := range names {
			if arms[name] == nil {
				return fmt.Errorf("no arm is named %q", name)
			}
			result, spent, err := solve(ctx, arms[name].options, arms[name].level, line, limit)
			if err != nil {
				return err
			}
			arms[name].count(result, spent)
			fmt.Print(row(number, name, result, spent))
		}
	}
	for _, name := range names {
		if a := arms[name]; a != nil {
			fmt.Printf("# %s: %d closed, %d of them proven, %d plies in all, %.0f s\n", name, a.closed, a.proven, a.plies, a.time.Seconds())
		}
	}
	return input.Err()
}

func row(position, arm string, result solution.Result, spent time.Duration) string {
	return fmt.Sprintf("%s\t%s\t%s\t%d\t%.1f\n", position, arm, result.State, result.Plies, spent.Seconds())
}

func (a *arm) count(result solution.Result, spent time.Duration) {
	a.time += spent
	if result.State.Closed() {
		a.closed++
		a.plies += int(result.Plies)
	}
	if result.State == solution.Proven {
		a.proven++
	}
}

// writeFixedPreset gives every search the usual effort of a preset, on one line, whatever it finds.
func writeFixedPreset(name, path string) error {
	preset, err := budget.Load("", name)
	if err != nil {
		return err
	}
	preset.Extension, preset.WideLines, preset.NarrowLines = 1, 1, 1
	preset.StallGrowth, preset.StallDepths, preset.OnlyMoveLead = 1e6, 1000, 0
	text, err := preset.Text()
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o600)
}
