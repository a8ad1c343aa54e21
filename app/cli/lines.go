package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/board"
	"lastpiece/solverctl"
)

type longLineJSON struct {
	Plies board.Plies `json:"plies"`
	Line  string      `json:"line"`
	Moves string      `json:"moves"`
}

const mostLines = 1000

func (c *call) linesCommand() *cobra.Command {
	var where positionFlags
	count := 10
	command := &cobra.Command{
		Use:     "lines",
		Short:   "List the longest lines of a solution",
		Example: `  lastpiece lines --moves "e3 g6" --count 3`,
		Args:    noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.locate(command.Context(), where)
			if err != nil {
				return err
			}
			return c.withWorkbench(refuse, func(workbench *solverctl.Workbench) error {
				lines, err := workbench.LongestLines(command.Context(), target, count)
				if err != nil {
					return err
				} else if len(lines) == 0 {
					return fmt.Errorf("the win for %s is %w", target.Winner.Title(), solverctl.ErrNotProven)
				}
				return c.showLines(target.Line.End(), lines)
			})
		},
	}
	where.addLocatedTo(command)
	command.Flags().Func("count", "list `N` lines (default: 10)", into(&count, func(text string) (int, error) { return parseCount(text, mostLines) }))
	return command
}

func (c *call) showLines(position board.Position, lines []solverctl.LongLine) error {
	shown := make([]longLineJSON, len(lines))
	var text strings.Builder
	for i, long := range lines {
		shown[i] = longLineJSON{long.Plies, long.Target.Line.String(), long.Target.Line.UCI()}
		fmt.Fprintf(&text, "#%d\t%s\n", position.EndsOnMove(long.Plies), shown[i].Line)
	}
	return show(c, shown, text.String())
}
