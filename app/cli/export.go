package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/board"
	"lastpiece/solverctl"
)

// standardOutput is the name that -o takes for it.
const standardOutput = "-"

type exportJSON struct {
	File      string           `json:"file"`
	Format    solverctl.Format `json:"format"`
	Plies     board.Plies      `json:"plies"`
	Positions int64            `json:"positions"`
	Chapters  int              `json:"chapters,omitempty"`
	Cut       string           `json:"cut,omitempty"`
}

func (c *call) exportCommand() *cobra.Command {
	var where positionFlags
	var options solverctl.ExportOptions
	var path string
	command := &cobra.Command{
		Use:   "export -o FILE",
		Short: "Write a solution as a Lichess study or as a certificate",
		Long: `Export writes the solution below a proven position, whole or not at all.
A study (pgn) is for Lichess, and keeps the longest lines when the solution is too large for one.
A certificate holds every move to the end of the game, for anyone to check.`,
		Example: `  lastpiece export --moves "1. e4" -o e4.pgn
  lastpiece export --moves "1. e4" --format certificate -o e4.txt.gz`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := where.target()
			if err != nil {
				return err
			}
			return c.export(command.Context(), target, path, options)
		},
	}
	where.addStoredTo(command)
	flags := command.Flags()
	flags.StringVarP(&path, "output", "o", "", "write this `FILE`, gzipped if it ends in .gz; - is standard output")
	flags.Func("format", "the `FORMAT`: pgn or certificate (default: pgn for a FILE that ends in .pgn, else certificate)",
		into(&options.Format, parseFormat))
	flags.Func("depth", "cut a study's lines after `N` plies (default: only where Lichess's limits do)", into(&options.Depth, parsePlies))
	require(command, "output")
	return command
}

func (c *call) export(ctx context.Context, target solverctl.Target, path string, options solverctl.ExportOptions) error {
	if options.Format == "" {
		options.Format = formatOf(path)
	}
	if options.Depth > 0 && options.Format != solverctl.Study {
		return wrongCall("--depth cuts a study; a certificate must be whole")
	}
	var exported solverctl.Exported
	err := c.withWorkbench(refuse, func(workbench *solverctl.Workbench) (err error) {
		reached, stop := c.watchWalk("exporting")
		defer stop()
		options.Progress = reached
		if path == standardOutput {
			exported, err = workbench.Export(ctx, target, c.Output, options)
		} else {
			exported, err = workbench.ExportFile(ctx, target, path, options)
		}
		return err
	})
	if err != nil || path == standardOutput {
		return err
	}
	what := "a certificate"
	if options.Format == solverctl.Study {
		what = "a study of " + counted(len(exported.Chapters), "chapter")
	}
	return show(c, exportJSON{path, options.Format, exported.Plies, exported.Positions, len(exported.Chapters), exported.Cut},
		fmt.Sprintf("Wrote %s: %s (%s, %s)\n%s",
			path, what, counted(exported.Plies, "ply"), counted(exported.Positions, "position"), exported.Cut))
}

func parseFormat(text string) (solverctl.Format, error) {
	format := solverctl.Format(strings.ToLower(text))
	if format != solverctl.Study && format != solverctl.Certificate {
		return "", errors.New("use pgn or certificate")
	}
	return format, nil
}

func formatOf(path string) solverctl.Format {
	if filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) == ".pgn" {
		return solverctl.Study
	}
	return solverctl.Certificate
}
