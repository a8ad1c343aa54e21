package cli

import (
	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/review"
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
			played, err := board.ParseLine(target.Line.End(), flags.move)
			if err != nil {
				return call.Wrong("--move: %w", err)
			}
			if len(played.Moves) != 1 {
				return call.Wrong("--move takes one move; those that lead to the position go in --moves")
			}
			flags.Move = played.Moves[0]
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
