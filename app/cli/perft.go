package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"lastpiece/app/phrase"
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

func (c *call) perftCommand() *cobra.Command {
	var where positionFlags
	var depth int
	command := &cobra.Command{
		Use:   "perft --depth N",
		Short: "Count the move sequences of a given length, on one thread and with no table",
		Example: `  lastpiece perft --depth 6
  lastpiece perft --variant atomic --moves "Nf3 f6" --depth 5 --json`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if depth < 0 || depth > maxPerftDepth {
				return wrongCall("--depth: give a number from 0 to %d", maxPerftDepth)
			}
			line, err := where.line()
			if err != nil {
				return err
			}
			start := time.Now()
			nodes := perft(command.Context(), line.End(), board.Plies(depth))
			if err := command.Context().Err(); err != nil {
				return err
			}
			result := perftJSON{Nodes: nodes, Seconds: time.Since(start).Seconds()}
			return show(c, result, fmt.Sprintf("%s nodes in %.3f s", phrase.Number(nodes), result.Seconds))
		},
	}
	where.addTo(command)
	command.Flags().IntVar(&depth, "depth", 0, "count sequences of `N` plies")
	require(command, "depth")
	return command
}

func perft(ctx context.Context, position board.Position, depth board.Plies) (nodes uint64) {
	if depth <= unbrokenPerftDepth {
		return position.Perft(depth)
	}
	for _, move := range position.Moves() {
		if ctx.Err() != nil {
			break
		}
		nodes += perft(ctx, position.After(move), depth-1)
	}
	return nodes
}
