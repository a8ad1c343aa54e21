package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/audit"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/solution"
)

type exportJSON struct {
	File      string          `json:"file"`
	Format    format.Format   `json:"format"`
	Plies     board.Plies     `json:"plies"`
	Positions board.Positions `json:"positions"`
	Chapters  int             `json:"chapters,omitempty"`
	Lines     int             `json:"lines,omitempty"`
	Cut       string          `json:"cut,omitempty"`
	Files     []string        `json:"files,omitempty"`
	Warning   string          `json:"warning,omitempty"`
	Open      []string        `json:"open,omitempty"`
}

func exportCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	var options exporter.Options
	var path string
	command := &cobra.Command{
		Use:   "export -o FILE",
		Short: "Write a solution as a Lichess study, a certificate, a book, a Watkins proof or a guide",
		Long: `Export writes the solution below a proven position, whole or not at all.
Of an unfinished solution it writes a study or a guide of the replies that are proven.
A study (pgn) is for Lichess, and keeps the longest lines when the solution is too large for one.
A certificate holds every move to the end of the game, for anyone to check.
A book holds the same for tolius's Solver, which expects a name such as e3_c5.bin.
A Watkins proof holds it for his programs, if the position is given as antichess moves.
A guide holds the upper lines with their lengths, from which solve --guide proves the rest again.`,
		Example: `  lastpiece export --moves "1. e4" -o e4.pgn
  lastpiece export --moves "1. e4" --format certificate -o e4.txt.gz
  lastpiece export --moves "1. e3 h5" --format guide -o e3-h5.txt.gz`,
		Args: call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.Locate(command.Context(), where)
			if err != nil {
				return err
			}
			return runExport(command.Context(), c, target, path, options)
		},
	}
	where.AddLocatedTo(command)
	flags := command.Flags()
	flags.StringVarP(&path, "output", "o", "", "write this `FILE`, gzipped if it ends in .gz; - is standard output")
	flags.Func("format", "the `FORMAT`: pgn, certificate, book, watkins or guide (default: by the name of FILE, else certificate)",
		call.Into(&options.Format, parseFormat))
	flags.Func("depth", "cut a study's lines after `N` plies (default: only where Lichess's limits do)", call.Into(&options.Depth, call.ParsePlies))
	flags.BoolVar(&options.Trim, "trim", false, "leave out of a study or a book the ends that the prover finds in a moment")
	flags.BoolVar(&options.Split, "split", false, "write as many studies as the solution needs: NAME.pgn, NAME-2.pgn and so on")
	flags.BoolVar(&options.Parts, "parts", false, "write a large study in parts that Lichess takes one at a time: NAME-part1.pgn and so on")
	flags.BoolVar(&options.Replace, "force", false, "let --split and --parts replace files other than FILE")
	flags.StringVar(&options.Comment, "comment", "", "put this `TEXT`, such as a credit, at the top of a guide")
	flags.Func("leave-out", fmt.Sprintf("leave out of a guide the wins of fewer than `N` positions (default: %d)", exporter.DefaultLeaveOut),
		call.Into(&options.LeaveOut, func(text string) (board.Positions, error) {
			return call.ParseCount[board.Positions](text, math.MaxInt32)
		}))
	call.Require(command, "output")
	c.AddMemoryFlag(command)
	return command
}

func checkExportFlags(path string, options exporter.Options) error {
	switch {
	case (options.Comment != "" || options.LeaveOut > 0) && options.Format != format.Guide:
		return call.Wrong("--comment and --leave-out are for --format guide")
	case options.Depth > 0 && options.Format != format.Study:
		return call.Wrong("--depth cuts a study; a proof must be whole")
	case options.Trim && options.Format != format.Study && options.Format != format.Book:
		return call.Wrong("--trim is for a study or a book")
	case (options.Split || options.Parts) && (options.Format != format.Study || path == call.StandardOutput):
		return call.Wrong("--split and --parts are for a study that is written to a file")
	}
	return nil
}

func runExport(ctx context.Context, c *call.Call, target solution.Target, path string, options exporter.Options) error {
	if options.Format == "" {
		options.Format = formatOf(path)
	}
	if err := checkExportFlags(path, options); err != nil {
		return err
	}
	var exported exporter.Exported
	err := c.WithWorkbench(call.RefuseMissing, func(workbench *solverctl.Workbench) (err error) {
		reached, stop := c.WatchWalk("exporting")
		defer stop()
		options.Progress = reached
		if path == call.StandardOutput {
			exported, err = workbench.Exporter.Export(ctx, target, c.Output, options)
		} else {
			exported, err = workbench.Exporter.ExportFile(ctx, target, path, options)
		}
		return err
	})
	if errors.As(err, new(*exporter.ReplaceError)) {
		return fmt.Errorf("%w: --force allows that", err)
	} else if err != nil {
		return err
	}
	c.NoteAll(exported.Warning)
	if path == call.StandardOutput {
		return nil
	}
	what := "a certificate"
	switch {
	case exported.Studies > 1:
		what = fmt.Sprintf("%d studies", exported.Studies)
	case options.Format == format.Study:
		what = "a study of " + display.Counted(len(exported.Chapters), "chapter")
	case options.Format == format.Book:
		what = "a book"
	case options.Format == format.Watkins:
		what = "a Watkins proof"
	case options.Format == format.Guide:
		what = "a guide of " + display.Counted(exported.Lines, "line")
	}
	written := path
	if len(exported.Files) > 1 {
		path = exported.Files[0]
		written = path + " to " + exported.Files[len(exported.Files)-1]
	}
	if len(exported.LeftOver) > 0 {
		c.Notef("Not part of this export, and left as they were: %s", strings.Join(exported.LeftOver, ", "))
	}
	if exported.NeedsParts() && !options.Parts {
		c.Notef("This is more than Lichess takes at a time: --parts writes it in several files.")
	}
	return call.Show(c, exportJSON{path, options.Format, exported.Plies, exported.Positions, len(exported.Chapters), exported.Lines, exported.Cut, exported.Files, exported.Warning, wire.OpenReplies(target.Line, exported.Parts)},
		fmt.Sprintf("Wrote %s: %s (%s, %s)\n%s",
			written, what, display.Counted(exported.Plies, "ply"), display.Counted(exported.Positions, "position"), exported.Cut))
}

func parseFormat(text string) (format.Format, error) {
	kind := format.Format(strings.ToLower(text))
	if !slices.Contains([]format.Format{format.Study, format.Certificate, format.Book, format.Watkins, format.Guide}, kind) {
		return "", errors.New("use pgn, certificate, book, watkins or guide")
	}
	return kind, nil
}

func formatOf(path string) format.Format {
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) {
	case ".pgn":
		return format.Study
	case ".bin":
		return format.Book
	}
	if audit.IsProofFile(strings.TrimSuffix(strings.ToLower(path), ".gz")) {
		return format.Watkins
	}
	return format.Certificate
}
