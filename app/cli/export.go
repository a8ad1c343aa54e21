package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/phrase"
	"lastpiece/board"
	"lastpiece/solverctl"
)

// standardOutput is the name that -o takes for it.
const standardOutput = "-"

type exportJSON struct {
	File      string           `json:"file"`
	Format    solverctl.Format `json:"format"`
	Plies     board.Plies      `json:"plies"`
	Positions board.Positions  `json:"positions"`
	Chapters  int              `json:"chapters,omitempty"`
	Cut       string           `json:"cut,omitempty"`
	Files     []string         `json:"files,omitempty"`
	Warning   string           `json:"warning,omitempty"`
}

func (c *call) exportCommand() *cobra.Command {
	var where positionFlags
	var options solverctl.ExportOptions
	var path string
	command := &cobra.Command{
		Use:   "export -o FILE",
		Short: "Write a solution as a Lichess study, a certificate, a book or a Watkins proof",
		Long: `Export writes the solution below a proven position, whole or not at all.
A study (pgn) is for Lichess, and keeps the longest lines when the solution is too large for one.
A certificate holds every move to the end of the game, for anyone to check.
A book holds the same for tolius's Solver, which expects a name such as e3_c5.bin.
A Watkins proof holds it for his programs, if the position is given as antichess moves.`,
		Example: `  lastpiece export --moves "1. e4" -o e4.pgn
  lastpiece export --moves "1. e4" --format certificate -o e4.txt.gz`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.locate(command.Context(), where)
			if err != nil {
				return err
			}
			return c.export(command.Context(), target, path, options)
		},
	}
	where.addLocatedTo(command)
	flags := command.Flags()
	flags.StringVarP(&path, "output", "o", "", "write this `FILE`, gzipped if it ends in .gz; - is standard output")
	flags.Func("format", "the `FORMAT`: pgn, certificate, book or watkins (default: by the name of FILE, else certificate)",
		into(&options.Format, parseFormat))
	flags.Func("depth", "cut a study's lines after `N` plies (default: only where Lichess's limits do)", into(&options.Depth, parsePlies))
	flags.BoolVar(&options.Trim, "trim", false, "leave out of a study or a book the ends that the prover finds in a moment")
	flags.BoolVar(&options.Split, "split", false, "write as many studies as the solution needs: NAME.pgn, NAME-2.pgn and so on")
	flags.BoolVar(&options.Parts, "parts", false, "write a large study in parts that Lichess takes one at a time: NAME-part1.pgn and so on")
	flags.BoolVar(&options.Replace, "force", false, "let --split and --parts replace files other than FILE")
	require(command, "output")
	return command
}

func (c *call) export(ctx context.Context, target solverctl.Target, path string, options solverctl.ExportOptions) error {
	if options.Format == "" {
		options.Format = formatOf(path)
	}
	if options.Depth > 0 && options.Format != solverctl.Study {
		return wrongCall("--depth cuts a study; a proof must be whole")
	}
	if options.Trim && options.Format != solverctl.Study && options.Format != solverctl.Book {
		return wrongCall("--trim is for a study or a book")
	}
	if (options.Split || options.Parts) && (options.Format != solverctl.Study || path == standardOutput) {
		return wrongCall("--split and --parts are for a study that is written to a file")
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
	if errors.As(err, new(*solverctl.ReplaceError)) {
		return fmt.Errorf("%w: --force allows that", err)
	} else if err != nil {
		return err
	}
	c.noteAll(exported.Warning)
	if path == standardOutput {
		return nil
	}
	what := "a certificate"
	switch {
	case exported.Studies > 1:
		what = fmt.Sprintf("%d studies", exported.Studies)
	case options.Format == solverctl.Study:
		what = "a study of " + phrase.Counted(len(exported.Chapters), "chapter")
	case options.Format == solverctl.Book:
		what = "a book"
	case options.Format == solverctl.Watkins:
		what = "a Watkins proof"
	}
	written := path
	if len(exported.Files) > 1 {
		path = exported.Files[0]
		written = path + " to " + exported.Files[len(exported.Files)-1]
	}
	if len(exported.LeftOver) > 0 {
		c.notef("Not part of this export, and left as they were: %s", strings.Join(exported.LeftOver, ", "))
	}
	if exported.NeedsParts() && !options.Parts {
		c.notef("This is more than Lichess takes at a time: --parts writes it in several files.")
	}
	return show(c, exportJSON{path, options.Format, exported.Plies, exported.Positions, len(exported.Chapters), exported.Cut, exported.Files, exported.Warning},
		fmt.Sprintf("Wrote %s: %s (%s, %s)\n%s",
			written, what, phrase.Counted(exported.Plies, "ply"), phrase.Counted(exported.Positions, "position"), exported.Cut))
}

func parseFormat(text string) (solverctl.Format, error) {
	format := solverctl.Format(strings.ToLower(text))
	if !slices.Contains([]solverctl.Format{solverctl.Study, solverctl.Certificate, solverctl.Book, solverctl.Watkins}, format) {
		return "", errors.New("use pgn, certificate, book or watkins")
	}
	return format, nil
}

func formatOf(path string) solverctl.Format {
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) {
	case ".pgn":
		return solverctl.Study
	case ".bin":
		return solverctl.Book
	}
	if solverctl.IsProofFile(strings.TrimSuffix(strings.ToLower(path), ".gz")) {
		return solverctl.Watkins
	}
	return solverctl.Certificate
}
