package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/solverctl"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/exchange"
)

type gameJSON struct {
	Game  int    `json:"game"`
	OK    bool   `json:"ok"`
	Why   string `json:"why,omitempty"`
	White string `json:"white,omitempty"`
	Black string `json:"black,omitempty"`
	// Winners are for the first position and the one after each move.
	Winners  []*string     `json:"winners"`
	Blunders []blunderJSON `json:"blunders"`
}

type blunderJSON struct {
	Ply          int     `json:"ply"`
	FEN          string  `json:"fen"`
	Move         string  `json:"move"`
	SAN          string  `json:"san"`
	Winner       *string `json:"winner"`
	Better       string  `json:"better"`
	BetterSAN    string  `json:"better_san"`
	BetterWinner *string `json:"better_winner"`
}

func analyseGames(ctx context.Context, c *call.Call, file, output string, untagged board.Variant, limits call.SearchFlags) error {
	if err := checkAnnotatedOutput(c, file, output); err != nil {
		return err
	}
	games, err := analysis.LoadGames(file, untagged)
	if err != nil {
		return err
	}
	var annotated []*pgn.Game
	err = c.WithOptions(call.CreateMissing, c.RunOptions(limits), func(workbench *solverctl.Workbench) error {
		limited, cancel := limits.Limit(ctx)
		defer cancel()
		for i, game := range games {
			if ctx.Err() != nil {
				return stoppedAfter(i, len(games), output)
			}
			var review analysis.Review
			if game.Fault == nil {
				if review, err = reviewGame(limited, c, workbench, game, len(games)-i); err != nil {
					return err
				}
				review.Annotate(game.Game)
				annotated = append(annotated, game.Game)
			}
			if err := showGame(c, game, review, output); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil || output == "" || output == call.StandardOutput {
		return err
	}
	return analysis.SaveGames(output, annotated)
}

// stoppedAfter is the error for Ctrl-C with games left. The end of --time is none, and still gives each game its line.
func stoppedAfter(reviewed, games int, output string) error {
	var unwritten string
	if output != "" && output != call.StandardOutput {
		unwritten = ", so " + output + " was not written"
	}
	return fmt.Errorf("stopped after %d of %s%s; the proofs are kept for the next run", reviewed, display.Counted(games, "game"), unwritten)
}

func checkAnnotatedOutput(c *call.Call, file, output string) error {
	read, unread := os.Stat(file)
	written, unwritten := os.Stat(output)
	switch {
	case output == call.StandardOutput && c.JSON:
		return call.Wrong("-o - and --json would both write to standard output")
	case output == "" || output == call.StandardOutput:
		return nil
	case unread == nil && unwritten == nil && os.SameFile(read, written):
		return call.Wrong("-o would replace %s itself: give another name", file)
	}
	return exchange.CheckOutput(output)
}

// reviewGame reads what is known of a game even when the time is up.
func reviewGame(ctx context.Context, c *call.Call, workbench *solverctl.Workbench, game analysis.Game, gamesLeft int) (analysis.Review, error) {
	defer c.Watch(func() string { return fmt.Sprintf("analysing game %d of %d", game.Number, game.Number+gamesLeft-1) })()
	searching, cancel := shareOfTime(ctx, gamesLeft, analysisTime)
	defer cancel()
	if err := workbench.Analyser.SearchGame(searching, game.MainLine(), analysis.Options{Threads: workbench.Runners.Options.Threads}); err != nil {
		return analysis.Review{}, err
	}
	return workbench.Analyser.Review(context.WithoutCancel(ctx), game.MainLine())
}

func showGame(c *call.Call, game analysis.Game, review analysis.Review, output string) error {
	shown := gameJSON{Game: game.Number, OK: game.Fault == nil, Winners: []*string{}, Blunders: []blunderJSON{}}
	switch {
	case game.Fault != nil:
		shown.Why = game.Fault.Error()
		c.Notef("Left out: %s", call.Cell(shown.Why))
		if !c.JSON {
			return nil
		}
		return call.Show(c, shown, "")
	case output == call.StandardOutput:
		return pgn.Write(c.Output, game.Game)
	}
	shown.White, shown.Black = game.Tag("White"), game.Tag("Black")
	for _, verdict := range review.Verdicts {
		shown.Winners = append(shown.Winners, wire.VerdictOf(verdict).Winner)
	}
	lines := []string{fmt.Sprintf("%s: %s, with %d of %s proven", call.Cell(display.Players(game)),
		display.Counted(len(review.Blunders), "blunder"), review.Proven(), display.Counted(len(review.Verdicts), "position"))}
	for _, b := range review.Blunders {
		shown.Blunders = append(shown.Blunders, blunderJSON{
			Ply: b.Ply, FEN: b.Position.FEN(), Move: wire.UCI(b.Played.Move), SAN: b.Position.SAN(b.Played.Move), Winner: wire.VerdictOf(b.Played.Verdict).Winner,
			Better: wire.UCI(b.Better.Move), BetterSAN: b.Position.SAN(b.Better.Move), BetterWinner: wire.VerdictOf(b.Better.Verdict).Winner,
		})
		lines = append(lines, "  "+display.Blunder(b))
	}
	return call.Show(c, shown, strings.Join(lines, "\n"))
}
