package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/solution"
)

type longLineJSON struct {
	Plies board.Plies `json:"plies"`
	Line  string      `json:"line"`
	Moves string      `json:"moves"`
}

const mostLines = 1000

func linesCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	count := 10
	command := &cobra.Command{
		Use:     "lines",
		Short:   "List the longest line of a solution, and long ones that part from it early",
		Example: `  lastpiece lines --moves "e3 g6" --count 3`,
		Args:    call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.Locate(command.Context(), where)
			if err != nil {
				return err
			}
			return c.WithWorkbench(call.RefuseMissing, func(workbench *solverctl.Workbench) error {
				lines, err := workbench.Solutions.LongestLines(command.Context(), target, count)
				if err == nil && len(lines) == 0 {
					lines, err = linesOfClosed(command.Context(), c, workbench, target, count)
				}
				if err != nil {
					return err
				} else if len(lines) == 0 {
					return fmt.Errorf("the win for %s is %w", target.Winner.Title(), solution.ErrNotProven)
				}
				return showLines(c, target.Line.End(), lines)
			})
		},
	}
	where.AddLocatedTo(command)
	command.Flags().Func("count", "list `N` lines (default: 10)", call.Into(&count, func(text string) (int, error) { return call.ParseCount(text, mostLines) }))
	return command
}

func linesOfClosed(ctx context.Context, c *call.Call, workbench *solverctl.Workbench, target solution.Target, count int) ([]solution.LongLine, error) {
	parts, err := workbench.OpenWork.Parts(ctx, target)
	if err != nil || len(parts.Closed) == 0 {
		return nil, err
	}
	c.Notef("%s", parts.LeftOut())
	return workbench.OpenWork.LongestLines(ctx, target, parts, count)
}

func showLines(c *call.Call, position board.Position, lines []solution.LongLine) error {
	shown := make([]longLineJSON, len(lines))
	var text strings.Builder
	for i, long := range lines {
		shown[i] = longLineJSON{long.Plies, long.Target.Line.String(), long.Target.Line.UCI()}
		fmt.Fprintf(&text, "#%d\t%s\n", position.EndsOnMove(long.Plies), shown[i].Line)
	}
	return call.Show(c, shown, text.String())
}
