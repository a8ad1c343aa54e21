package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/analysis"
	"lastpiece/solverctl/solution"
)

// analysisTime is for a position or a game, unless --time says otherwise. Most openings would never be settled.
const analysisTime = 5 * time.Second

func analyseCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	var limits call.SearchFlags
	var output string
	command := &cobra.Command{
		Use:     "analyse [FILE.pgn]",
		Aliases: []string{"analyze"},
		Short:   "Say who wins after each move of a position, or where a game was thrown away",
		Long: `Analyse gives every legal move of a position its verdict: White wins, Black wins, draw, or open with an estimate.
Of the games in a FILE it marks each move that is proven to throw a win away or to lose, and names the better one.
Verdicts and marks rest only on checked proofs and on the endgame tables. The proofs are kept in the database.`,
		Example: `  lastpiece analyse --moves "1. e3 b5"
  lastpiece analyse games.pgn -o annotated.pgn --time 1m`,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) > 1 {
				return call.NoArguments(command, args[1:])
			}
			return nil
		},
		RunE: func(command *cobra.Command, files []string) error {
			switch {
			case where.Winner != nil:
				return call.Wrong("--winner: analyse judges the moves for both sides")
			case len(files) == 1 && (where.FenGiven || where.MovesGiven):
				return call.Wrong("give a FILE or a position, not both")
			case len(files) == 1:
				return analyseGames(command.Context(), c, files[0], output, where.Variant, limits)
			case output != "":
				return call.Wrong("-o writes annotated games, so it needs a FILE")
			}
			target, err := c.LocateForMover(command.Context(), where)
			if err != nil {
				return err
			}
			return analysePosition(command.Context(), c, target, limits)
		},
	}
	where.AddStoredTo(command)
	flags := command.Flags()
	flags.StringVarP(&output, "output", "o", "", "write the games with their marks and better lines to this `FILE`; - is standard output")
	limits.AddTo(command)
	flags.Lookup("winner").Hidden = true
	flags.Lookup("time").Usage = "stop after this `DURATION` in all, such as 30s or 2h (default: 5s for a position or each game)"
	return command
}

// shareOfTime ends after an equal share of the time that is left to so many searches, or with no limit after the usual time.
func shareOfTime(ctx context.Context, searches int, usual time.Duration) (context.Context, context.CancelFunc) {
	if end, limited := ctx.Deadline(); limited {
		return context.WithTimeout(ctx, time.Until(end)/time.Duration(searches))
	}
	return context.WithTimeout(ctx, usual)
}

func analysePosition(ctx context.Context, c *call.Call, target solution.Target, limits call.SearchFlags) error {
	if err := limits.CheckNet(target); err != nil {
		return err
	}
	return c.WithOptions(call.CreateMissing, c.RunOptions(limits), func(workbench *solverctl.Workbench) error {
		limited, cancel := limits.Limit(ctx)
		defer cancel()
		searching, end := shareOfTime(limited, 1, analysisTime)
		defer end()
		var estimates analysis.Estimates
		stop := c.Watch(func() string { return "analysing" })
		err := workbench.Analyser.Search(searching, target.Line, analysis.Options{Threads: limits.Threads}, func(latest analysis.Estimates) { estimates = latest })
		stop()
		if err != nil {
			return err
		}
		found, err := workbench.Analyser.Look(context.WithoutCancel(ctx), target.Line.End())
		if err != nil {
			return err
		}
		found = found.With(estimates)
		return call.Show(c, wire.AnalysisOf(found), analysisAsText(target.Line, found))
	})
}

func analysisAsText(line board.Line, found analysis.Analysis) string {
	lines := []string{call.NameOf(line) + ": " + display.WhoWins(found.Position, found.Verdict)}
	if len(found.Moves) > 0 {
		lines = append(lines, "", call.Row("Move", "Result", "By move", ""))
	}
	for _, move := range found.Moves {
		lean, work := display.Estimate(move.Estimate)
		lines = append(lines, call.Row(found.Position.SAN(move.Move), move.Words(), display.WinsBy(found.Position, move.Verdict), display.Joined(lean, work)))
	}
	return strings.Join(lines, "\n")
}
