package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/wire"
	"lastpiece/solverctl"
	"lastpiece/solverctl/solution"
)

type solutionJSON struct {
	Name string `json:"name"`
	wire.Place
	Result wire.Result `json:"result"`
}

func solutionsCommand(c *call.Call) *cobra.Command {
	return &cobra.Command{
		Use:     "solutions",
		Short:   "List the solutions in the database",
		Example: "  lastpiece solutions --db e3.db",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return c.WithWorkbench(call.ReadEmpty, func(workbench *solverctl.Workbench) error {
				solutions, err := workbench.Solutions.List(command.Context())
				if err != nil {
					return err
				}
				header := call.Row("Name", "Winner", "Result", "Length", "Positions", "Position")
				return call.ShowList(c, solutions, header, "There are no solutions.", describeSolution)
			})
		},
	}
}

func describeSolution(sol solution.Summary) (solutionJSON, string) {
	root, result := sol.Root.End(), sol.Result
	state := result.State.String()
	if result.State == solution.Open && sol.Replies > 0 {
		state += fmt.Sprintf(", %d of %d closed", sol.Closed, sol.Replies)
	}
	return solutionJSON{sol.Name, wire.PlaceOf(sol.Root, sol.Winner), wire.ResultOf(root, result)},
		call.Row(call.Cell(sol.Name), sol.Winner.Title(), state, result.Headline(root), call.PositionsText(result), call.NameOf(sol.Root))
}
