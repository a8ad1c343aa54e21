package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/importer"
)

type importJSON struct {
	File        string                 `json:"file"`
	OK          bool                   `json:"ok"`
	Why         string                 `json:"why,omitempty"`
	Format      format.Format          `json:"format,omitempty"`
	New         board.Positions        `json:"new"`
	Better      board.Positions        `json:"better"`
	Known       board.Positions        `json:"known"`
	Assumed     board.Positions        `json:"assumed"`
	Unproven    board.Positions        `json:"unproven"`
	Decisions   int64                  `json:"decisions"`
	Clashes     int64                  `json:"clashes"`
	Suggestions int64                  `json:"suggestions"`
	Rejected    int64                  `json:"rejected"`
	Reasons     []string               `json:"reasons,omitempty"`
	Solutions   []importedSolutionJSON `json:"solutions,omitempty"`
	Games       []importedGameJSON     `json:"games,omitempty"`
	LeftOut     []leftOutJSON          `json:"left_out,omitempty"`
}

type leftOutJSON struct {
	Game   int    `json:"game"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

type importedSolutionJSON struct {
	Name         string              `json:"name"`
	Started      bool                `json:"started"`
	FEN          string              `json:"fen"`
	Winner       string              `json:"winner"`
	State        string              `json:"state"`
	Plies        board.Plies         `json:"plies,omitempty"`
	AssumedPlies board.Plies         `json:"assumed_plies,omitempty"`
	Headline     string              `json:"headline,omitempty"`
	Before       *wire.Result        `json:"before,omitempty"`
	Branch       *importedBranchJSON `json:"branch,omitempty"`
}

type importedBranchJSON struct {
	FEN string `json:"fen"`
	wire.Result
}

type importedGameJSON struct {
	Game     int              `json:"game"`
	Players  string           `json:"players,omitempty"`
	Parting  importer.Parting `json:"parting"`
	Solution string           `json:"solution,omitempty"`
	Ply      *int             `json:"ply,omitempty"`
	FEN      string           `json:"fen,omitempty"`
	Played   string           `json:"played,omitempty"`
	Wanted   string           `json:"wanted,omitempty"`
}

func importCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	var options importer.Options
	var inbox string
	var dryRun, undo bool
	command := &cobra.Command{
		Use:   "import FILE...",
		Short: "Merge proofs, books, studies and other databases",
		Long: `Import merges what it can verify, and keeps the better fact. It may run while the file is being solved.
A FILE is a certificate, a Watkins proof, a book, a solution folder or its .spec file, PGN, or another database.
A study gives overrides to try, and notes. Of plain games, import says where each left the solution.
A decision that may lengthen or reopen one of your solutions is not taken: it waits in the review queue as a suggestion.

A lone book starts at the opening in its name, as in e3_c5.bin, or else at --moves or --fen.
--winner names the side that a book or a study plays for, and --variant that of PGN without a tag.`,
		Example: `  lastpiece import e4.txt.gz friend.db
  lastpiece import book.bin --moves "1. e3 c5"
  lastpiece import --watch inbox`,
		RunE: func(command *cobra.Command, files []string) error {
			if undo {
				return undoImport(command.Context(), c, files)
			}
			if len(files) == 0 && inbox == "" {
				return call.Wrong("give a FILE to import, or --watch DIR")
			}
			line, err := where.Line()
			if err != nil {
				return err
			}
			options.Variant, options.Winner = where.Variant, where.Winner
			if where.FenGiven || where.MovesGiven {
				options.Root = &line
			}
			if dryRun {
				return c.WithWorkbench(call.ReadEmpty, func(workbench *solverctl.Workbench) error {
					defer c.Notef("That was a dry run: nothing was changed.")
					return workbench.Rehearse(command.Context(), func(rehearsal *solverctl.Workbench) error {
						return importAll(command.Context(), c, rehearsal, files, "", options)
					})
				})
			}
			return c.WithWorkbench(call.CreateMissing, func(workbench *solverctl.Workbench) error {
				return importAll(command.Context(), c, workbench, files, inbox, options)
			})
		},
	}
	where.AddTo(command)
	flags := command.Flags()
	flags.Func("as", "read PGN as this `KIND`: study or games (default: by each game's tags)", call.Into(&options.Reading, parseReading))
	flags.StringVar(&inbox, "watch", "", "then import what is in `DIR` and what arrives there, until stopped")
	flags.BoolVarP(&dryRun, "dry-run", "n", false, "only say what would happen")
	flags.BoolVar(&options.TakeDecisions, "take-decisions", false, "take even the decisions that may lengthen or reopen your solutions")
	flags.BoolVar(&undo, "undo", false, "take back the decisions of the last import that brought any; its proofs stay")
	command.MarkFlagsMutuallyExclusive("dry-run", "watch", "undo")
	c.AddMemoryFlag(command)
	return command
}

type undoneJSON struct {
	File      string `json:"file"`
	Decisions int    `json:"decisions"`
}

func undoImport(ctx context.Context, c *call.Call, files []string) error {
	if len(files) > 0 {
		return call.Wrong("--undo takes no FILE: it undoes the last import")
	}
	return c.WithWorkbench(call.RefuseMissing, func(workbench *solverctl.Workbench) error {
		undone, err := workbench.Importer.Undo(ctx, 0)
		if err != nil {
			return err
		}
		return call.Show(c, undoneJSON(undone), fmt.Sprintf("Undone: %s of %s", display.Counted(undone.Decisions, "decision"), call.Cell(undone.File)))
	})
}

func parseReading(text string) (importer.Reading, error) {
	switch strings.ToLower(text) {
	case "study":
		return importer.AsStudy, nil
	case "games":
		return importer.AsGames, nil
	}
	return importer.ByTags, errors.New("use study or games")
}

// importAll goes on after a file that is refused, and fails at the end.
func importAll(ctx context.Context, c *call.Call, workbench *solverctl.Workbench, files []string, inbox string, options importer.Options) (failure error) {
	for _, file := range files {
		imported, err := importOne(ctx, c, workbench, file, options)
		if err != nil && !errors.Is(err, importer.ErrRefused) {
			return err
		} else if err != nil {
			failure = call.ErrRejected
		}
		if err := showImport(c, importer.Arrival{Imported: imported, Err: err}); err != nil {
			return err
		}
	}
	if inbox == "" {
		return failure
	}
	c.Notef("Watching %s. Press Ctrl-C to stop.", inbox)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	err := workbench.Importer.WatchInbox(ctx, inbox, importer.InboxSettle, options, func(arrival importer.Arrival) {
		if err := showImport(c, arrival); err != nil {
			failure = err
			stop()
		}
	})
	if err != nil {
		return err
	}
	return failure
}

func importOne(ctx context.Context, c *call.Call, workbench *solverctl.Workbench, file string, options importer.Options) (importer.Imported, error) {
	progress := c.StartProgress()
	defer progress.Stop()
	progress.Setf("reading %s", call.Cell(file))
	options.Progress = func(stage string, positions board.Positions) {
		progress.Setf("%s %s: %s", stage, call.Cell(file), display.Counted(positions, "position"))
	}
	return workbench.Importer.Import(ctx, file, options)
}

func showImport(c *call.Call, arrival importer.Arrival) error {
	if arrival.Err != nil {
		c.Complain(call.Cell(arrival.Err.Error()))
		if !c.JSON {
			return nil
		}
		return call.Show(c, importJSON{File: arrival.File, Format: arrival.Format, Why: arrival.Err.Error()}, "")
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", call.Cell(arrival.File), arrival.Imported)
	for _, line := range arrival.Details() {
		fmt.Fprintf(&text, "  %s\n", call.Cell(line))
	}
	return call.Show(c, importAsJSON(arrival.Imported), text.String())
}

func importAsJSON(i importer.Imported) importJSON {
	result := importJSON{
		File: i.File, OK: true, Format: i.Format, New: i.New, Better: i.Better, Known: i.Known, Assumed: i.Assumed,
		Unproven: i.Unproven, Decisions: i.Decisions, Clashes: i.Clashes, Suggestions: i.Suggestions, Rejected: i.Rejected, Reasons: i.Reasons,
	}
	for _, s := range i.Solutions {
		root := s.Target.Line.End()
		shown := importedSolutionJSON{
			Name: s.Target.Solution, Started: s.Started, FEN: root.FEN(), Winner: s.Target.Winner.String(),
			State: s.After.State.String(), Plies: s.After.Plies, AssumedPlies: s.After.AssumedPlies, Headline: s.After.Headline(root),
		}
		if !s.Started {
			shown.Before = new(wire.ResultOf(root, s.Before))
		}
		if s.Part != nil {
			end := s.Part.Line.End()
			shown.Branch = &importedBranchJSON{end.FEN(), wire.ResultOf(end, s.Part.After)}
		}
		result.Solutions = append(result.Solutions, shown)
	}
	for _, g := range i.LeftOut {
		result.LeftOut = append(result.LeftOut, leftOutJSON(g))
	}
	for _, g := range i.Games {
		game := importedGameJSON{Game: g.Number, Players: g.Players, Parting: g.Parting, Solution: g.Solution, Played: wire.UCI(g.Played), Wanted: wire.UCI(g.Wanted)}
		if end := g.Line.End(); g.Parting != importer.NeverMet {
			game.Ply, game.FEN = new(len(g.Line.Moves)), end.FEN()
		}
		result.Games = append(result.Games, game)
	}
	return result
}
