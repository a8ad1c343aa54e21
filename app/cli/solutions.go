package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"lastpiece/app/wire"
	"lastpiece/solverctl"
)

type solutionJSON struct {
	Name string `json:"name"`
	wire.Place
	Result wire.Result `json:"result"`
}

func (c *call) solutionsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "solutions",
		Short:   "List the solutions in the database",
		Example: "  lastpiece solutions --db e3.db",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return c.withWorkbench(readEmpty, func(workbench *solverctl.Workbench) error {
				solutions, err := workbench.Solutions(command.Context())
				if err != nil {
					return err
				}
				header := row("Name", "Winner", "Result", "Length", "Positions", "Position")
				return showList(c, solutions, header, "There are no solutions.", describeSolution)
			})
		},
	}
}

func describeSolution(solution solverctl.Summary) (solutionJSON, string) {
	root, result := solution.Root.End(), solution.Result
	state := result.State.String()
	if result.State == solverctl.Open && solution.Replies > 0 {
		state += fmt.Sprintf(", %d of %d closed", solution.Closed, solution.Replies)
	}
	return solutionJSON{solution.Name, wire.PlaceOf(solution.Root, solution.Winner), wire.ResultOf(root, result)},
		row(cell(solution.Name), solution.Winner.Title(), state, result.Headline(root), positions(result), named(solution.Root))
}
