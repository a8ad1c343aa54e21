package cli

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
)

// rulingFlags describe one decision. Each command offers those that its action takes.
type rulingFlags struct {
	call.PositionFlags
	review.Ruling
	move string
}

func approveCommand(c *call.Call) *cobra.Command {
	command, flags := decisionCommand(c, record.Approve, &cobra.Command{
		Use:     "approve",
		Short:   "Keep the search on the machine's move until it is refuted",
		Example: `  lastpiece review approve --moves "e3 b6"`,
	})
	command.Flags().StringVar(&flags.move, "move", "", "approve this `MOVE` (default: the machine's choice)")
	return command
}

func overrideCommand(c *call.Call) *cobra.Command {
	command, flags := decisionCommand(c, record.Override, &cobra.Command{
		Use:   "override --move MOVE",
		Short: "Choose the winner's move yourself",
		Long: `Override has the next solve, or one that is running, try your move beside the current one.
Once it is proven it is played, even if it is longer. If it is refuted, the old proof stands.`,
		Example: `  lastpiece review override --moves "e3 b6" --move a4`,
	})
	command.Flags().StringVar(&flags.move, "move", "", "the winner's `MOVE`, in SAN or UCI")
	call.Require(command, "move")
	return command
}

func moreTimeCommand(c *call.Call) *cobra.Command {
	command, _ := decisionCommand(c, record.MoreTime, &cobra.Command{
		Use:     "more-time",
		Short:   "Send a position back to the search with four times its budget",
		Example: `  lastpiece review more-time --moves "e3 b6"`,
	})
	return command
}

func skipCommand(c *call.Call) *cobra.Command {
	command, flags := decisionCommand(c, record.Skip, &cobra.Command{
		Use:     "skip --plies N",
		Short:   "Leave a branch unsolved with an assumed length, which makes all above it provisional",
		Example: `  lastpiece review skip --moves "e3 b6" --plies 156`,
	})
	command.Flags().Func("plies", "assume a win in `N` plies from the position", call.Into(&flags.Plies, call.ParsePlies))
	call.Require(command, "plies")
	return command
}

func noteCommand(c *call.Call) *cobra.Command {
	command, _ := decisionCommand(c, record.Note, &cobra.Command{
		Use:     "note --text TEXT",
		Short:   "Leave a note on a position",
		Example: `  lastpiece review note --moves "e3 b6" --text "a4 keeps the rook's file open"`,
	})
	call.Require(command, "text")
	return command
}

// decisionCommand completes a command that records one action on a position.
func decisionCommand(c *call.Call, action record.Action, command *cobra.Command) (*cobra.Command, *rulingFlags) {
	flags := &rulingFlags{Ruling: review.Ruling{Action: action}}
	addTo, locate := flags.AddLocatedTo, c.Locate
	if action == record.Approve || action == record.Override {
		// Only the side to move has a move to choose.
		addTo, locate = flags.AddStoredTo, c.LocateForMover
	}
	addTo(command)
	command.Flags().StringVar(&flags.Text, "text", "", "keep this `TEXT` with the decision")
	command.Args = call.NoArguments
	command.RunE = func(command *cobra.Command, _ []string) error {
		target, err := locate(command.Context(), flags.PositionFlags)
		if err != nil {
			return err
		}
		if command.Flags().Changed("move") {
			if flags.Move, err = parseMoveFlag(target, flags.move); err != nil {
				return err
			}
		}
		return c.WithWorkbench(call.CreateMissing, func(workbench *solverctl.Workbench) error {
			decision, err := workbench.Review.Decide(command.Context(), target, flags.Ruling)
			if err != nil {
				return err
			}
			if action == record.Override {
				if outcomes, err := workbench.Review.Overrides(command.Context(), target); err == nil && len(outcomes) > 0 && outcomes[0].After.State != solution.Open {
					defer c.Notef("%s.", outcomes[0])
				}
			}
			return showDecision(c, "Recorded", decision)
		})
	}
	return command, flags
}

func parseMoveFlag(target solution.Target, text string) (board.Move, error) {
	played, err := board.ParseLine(target.Line.End(), text)
	if err != nil {
		return board.NoMove, call.Wrong("--move: %w", err)
	}
	if len(played.Moves) != 1 {
		return board.NoMove, call.Wrong("--move takes one move; those that lead to the position go in --moves")
	}
	return played.Moves[0], nil
}

// triedJSON is a decision with what came of it.
type triedJSON struct {
	decisionJSON
	Shorter bool        `json:"shorter"`
	Tried   wire.Reply  `json:"tried"`
	Before  wire.Result `json:"before"`
	After   wire.Result `json:"after"`
}

// tryTime is the default, since a move that is no shorter can seldom be shown to be so.
const tryTime = 10 * time.Second

func tryCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	var limits call.SearchFlags
	var moveText string
	command := &cobra.Command{
		Use:   "try --move MOVE",
		Short: "Solve a move beside the present one, and play it only if it is shorter",
		Long: `Try works on your move until it is shorter than the present one, is shown not to be, or the time is up.
The solution never gets longer. The work is saved, and the same command resumes it.`,
		Example: `  lastpiece review try --moves "e3 g6" --move Ba6 --time 1m`,
		Args:    call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.LocateForMover(command.Context(), where)
			if err != nil {
				return err
			}
			move, err := parseMoveFlag(target, moveText)
			if err := cmp.Or(err, limits.CheckNet(target)); err != nil {
				return err
			}
			return c.WithOptions(call.CreateMissing, c.RunOptions(limits), func(workbench *solverctl.Workbench) error {
				limited, cancel := limits.Limit(command.Context())
				defer cancel()
				trying, end := shareOfTime(limited, 1, tryTime)
				defer end()
				watcher, stop := c.WatchRun(target.Then(move), false)
				outcome, err := workbench.Trials.Try(trying, target, move, shorten.Options{Watcher: watcher})
				stop()
				if err != nil {
					return err
				}
				position := target.Line.End()
				shown := triedJSON{Shorter: outcome.Shorter(), Tried: wire.ReplyOf(outcome.Tried), Before: wire.ResultOf(position, outcome.Before), After: wire.ResultOf(position, outcome.After)}
				shown.decisionJSON, _ = describeDecision(outcome.Decision)
				return call.Show(c, shown, outcome.String()+".")
			})
		},
	}
	where.AddStoredTo(command)
	command.Flags().StringVar(&moveText, "move", "", "the winner's `MOVE`, in SAN or UCI")
	call.Require(command, "move")
	limits.AddTo(command)
	command.Flags().Lookup("time").Usage = "stop after this `DURATION`, such as 30s or 2h (default: 10s)"
	return command
}
