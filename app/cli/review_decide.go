package cli

import (
	"github.com/spf13/cobra"

	"lastpiece/board"
	"lastpiece/solverctl"
)

// rulingFlags describe one decision. Each command offers those that its action takes.
type rulingFlags struct {
	positionFlags
	solverctl.Ruling
	move string
}

func (c *call) approveCommand() *cobra.Command {
	command, flags := c.decisionCommand(solverctl.Approve, &cobra.Command{
		Use:     "approve",
		Short:   "Keep the search on the machine's move until it is refuted",
		Example: `  lastpiece review approve --moves "e3 b6"`,
	})
	command.Flags().StringVar(&flags.move, "move", "", "approve this `MOVE` (default: the machine's choice)")
	return command
}

func (c *call) overrideCommand() *cobra.Command {
	command, flags := c.decisionCommand(solverctl.Override, &cobra.Command{
		Use:   "override --move MOVE",
		Short: "Choose the winner's move yourself",
		Long: `Override has the next solve, or one that is running, try your move beside the current one.
Once it is proven it is played, even if it is longer. If it is refuted, the old proof stands.`,
		Example: `  lastpiece review override --moves "e3 b6" --move a4`,
	})
	command.Flags().StringVar(&flags.move, "move", "", "the winner's `MOVE`, in SAN or UCI")
	require(command, "move")
	return command
}

func (c *call) moreTimeCommand() *cobra.Command {
	command, _ := c.decisionCommand(solverctl.MoreTime, &cobra.Command{
		Use:     "more-time",
		Short:   "Send a position back to the search with four times its budget",
		Example: `  lastpiece review more-time --moves "e3 b6"`,
	})
	return command
}

func (c *call) skipCommand() *cobra.Command {
	command, flags := c.decisionCommand(solverctl.Skip, &cobra.Command{
		Use:     "skip --plies N",
		Short:   "Leave a branch unsolved with an assumed length, which makes all above it provisional",
		Example: `  lastpiece review skip --moves "e3 b6" --plies 156`,
	})
	command.Flags().Func("plies", "assume a win in `N` plies from the position", into(&flags.Plies, parsePlies))
	require(command, "plies")
	return command
}

func (c *call) noteCommand() *cobra.Command {
	command, _ := c.decisionCommand(solverctl.Note, &cobra.Command{
		Use:     "note --text TEXT",
		Short:   "Leave a note on a position",
		Example: `  lastpiece review note --moves "e3 b6" --text "a4 keeps the rook's file open"`,
	})
	require(command, "text")
	return command
}

// decisionCommand completes a command that records one action on a position.
func (c *call) decisionCommand(action solverctl.Action, command *cobra.Command) (*cobra.Command, *rulingFlags) {
	flags := &rulingFlags{Ruling: solverctl.Ruling{Action: action}}
	addTo, locate := flags.addLocatedTo, c.locate
	if action == solverctl.Approve || action == solverctl.Override {
		// Only the side to move has a move to choose.
		addTo, locate = flags.addStoredTo, c.locateForMover
	}
	addTo(command)
	command.Flags().StringVar(&flags.Text, "text", "", "keep this `TEXT` with the decision")
	command.Args = noArguments
	command.RunE = func(command *cobra.Command, _ []string) error {
		target, err := locate(command.Context(), flags.positionFlags)
		if err != nil {
			return err
		}
		if command.Flags().Changed("move") {
			played, err := board.ParseLine(target.Line.End(), flags.move)
			if err != nil {
				return wrongCall("--move: %w", err)
			}
			if len(played.Moves) != 1 {
				return wrongCall("--move takes one move; those that lead to the position go in --moves")
			}
			flags.Move = played.Moves[0]
		}
		return c.withWorkbench(create, func(workbench *solverctl.Workbench) error {
			decision, err := workbench.Decide(command.Context(), target, flags.Ruling)
			if err != nil {
				return err
			}
			if action == solverctl.Override {
				if outcomes, err := workbench.Overrides(command.Context(), target); err == nil && len(outcomes) > 0 && outcomes[0].After.State != solverctl.Open {
					defer c.notef("%s.", outcomes[0])
				}
			}
			return c.showDecision("Recorded", decision)
		})
	}
	return command, flags
}
