package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/board"
)

const (
	maxPerftDepth = 64
	// unbrokenPerftDepth takes well under a second, so that Ctrl-C is noticed soon and costs the count nothing.
	unbrokenPerftDepth = 4
)

type perftJSON struct {
	Nodes   uint64  `json:"nodes"`
	Seconds float64 `json:"seconds"`
}

func perftCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	var depth int
	command := &cobra.Command{
		Use:   "perft --depth N",
		Short: "Count the move sequences of a given length, on one thread and with no table",
		Example: `  lastpiece perft --depth 6
  lastpiece perft --variant atomic --moves "Nf3 f6" --depth 5 --json`,
		Args: call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if depth < 0 || depth > maxPerftDepth {
				return call.Wrong("--depth: give a number from 0 to %d", maxPerftDepth)
			}
			line, err := where.Line()
			if err != nil {
				return err
			}
			start := time.Now()
			nodes := perft(command.Context(), line.End(), board.Plies(depth))
			if err := command.Context().Err(); err != nil {
				return err
			}
			result := perftJSON{Nodes: nodes, Seconds: time.Since(start).Seconds()}
			return call.Show(c, result, fmt.Sprintf("%s nodes in %.3f s", display.Number(nodes), result.Seconds))
		},
	}
	where.AddTo(command)
	command.Flags().IntVar(&depth, "depth", 0, "count sequences of `N` plies")
	call.Require(command, "depth")
	return command
}

func perft(ctx context.Context, position board.Position, depth board.Plies) (nodes uint64) {
	if depth <= unbrokenPerftDepth {
		return board.Perft(&position, depth)
	}
	for _, move := range position.Moves() {
		if ctx.Err() != nil {
			break
		}
		nodes += perft(ctx, position.After(move), depth-1)
	}
	return nodes
}
