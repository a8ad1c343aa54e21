package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/phrase"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl"
)

type importJSON struct {
	File        string                 `json:"file"`
	OK          bool                   `json:"ok"`
	Why         string                 `json:"why,omitempty"`
	Format      solverctl.Format       `json:"format,omitempty"`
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
	Game     int               `json:"game"`
	Players  string            `json:"players,omitempty"`
	Parting  solverctl.Parting `json:"parting"`
	Solution string            `json:"solution,omitempty"`
	Ply      *int              `json:"ply,omitempty"`
	FEN      string            `json:"fen,omitempty"`
	Played   string            `json:"played,omitempty"`
	Wanted   string            `json:"wanted,omitempty"`
}

func (c *call) importCommand() *cobra.Command {
	var where positionFlags
	var options solverctl.ImportOptions
	var inbox string
	var dryRun bool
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
			if len(files) == 0 && inbox == "" {
				return wrongCall("give a FILE to import, or --watch DIR")
			}
			line, err := where.line()
			if err != nil {
				return err
			}
			if options.Variant, options.Winner = where.variant, where.winner; where.fenGiven || where.movesGiven {
				options.Root = &line
			}
			if dryRun {
				return c.withWorkbench(readEmpty, func(workbench *solverctl.Workbench) error {
					defer c.notef("That was a dry run: nothing was changed.")
					return workbench.Rehearse(command.Context(), func(rehearsal *solverctl.Workbench) error {
						return c.importAll(command.Context(), rehearsal, files, "", options)
					})
				})
			}
			return c.withWorkbench(create, func(workbench *solverctl.Workbench) error {
				return c.importAll(command.Context(), workbench, files, inbox, options)
			})
		},
	}
	where.addTo(command)
	flags := command.Flags()
	flags.Func("as", "read PGN as this `KIND`: study or games (default: by each game's tags)", into(&options.Reading, parseReading))
	flags.StringVar(&inbox, "watch", "", "then import what is in `DIR` and what arrives there, until stopped")
	flags.BoolVarP(&dryRun, "dry-run", "n", false, "only say what would happen")
	flags.BoolVar(&options.TakeDecisions, "take-decisions", false, "take even the decisions that may lengthen or reopen your solutions")
	command.MarkFlagsMutuallyExclusive("dry-run", "watch")
	return command
}

func parseReading(text string) (solverctl.Reading, error) {
	switch strings.ToLower(text) {
	case "study":
		return solverctl.AsStudy, nil
	case "games":
		return solverctl.AsGames, nil
	}
	return solverctl.ByTags, errors.New("use study or games")
}

// importAll goes on after a file that is refused, and fails at the end.
func (c *call) importAll(ctx context.Context, workbench *solverctl.Workbench, files []string, inbox string, options solverctl.ImportOptions) (failure error) {
	for _, file := range files {
		imported, err := c.importOne(ctx, workbench, file, options)
		if err != nil && !errors.Is(err, solverctl.ErrRefused) {
			return err
		} else if err != nil {
			failure = errRejected
		}
		if err := c.showImport(solverctl.Arrival{Imported: imported, Err: err}); err != nil {
			return err
		}
	}
	if inbox == "" {
		return failure
	}
	c.notef("Watching %s. Press Ctrl-C to stop.", inbox)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	err := workbench.WatchInbox(ctx, inbox, options, func(arrival solverctl.Arrival) {
		if err := c.showImport(arrival); err != nil {
			failure = err
			stop()
		}
	})
	if err != nil {
		return err
	}
	return failure
}

func (c *call) importOne(ctx context.Context, workbench *solverctl.Workbench, file string, options solverctl.ImportOptions) (solverctl.Imported, error) {
	progress := c.startProgress()
	defer progress.stop()
	progress.setf("reading %s", cell(file))
	options.Progress = func(stage string, positions board.Positions) {
		progress.setf("%s %s: %s", stage, cell(file), phrase.Counted(positions, "position"))
	}
	return workbench.Import(ctx, file, options)
}

func (c *call) showImport(arrival solverctl.Arrival) error {
	if arrival.Err != nil {
		if c.complain(cell(arrival.Err.Error())); !c.json {
			return nil
		}
		return show(c, importJSON{File: arrival.File, Format: arrival.Format, Why: arrival.Err.Error()}, "")
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", cell(arrival.File), arrival.Imported)
	for _, line := range arrival.Details() {
		fmt.Fprintf(&text, "  %s\n", cell(line))
	}
	return show(c, importAsJSON(arrival.Imported), text.String())
}

func importAsJSON(i solverctl.Imported) importJSON {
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
		if end := g.Line.End(); g.Parting != solverctl.NeverMet {
			game.Ply, game.FEN = new(len(g.Line.Moves)), end.FEN()
		}
		result.Games = append(result.Games, game)
	}
	return result
}
