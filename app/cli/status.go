package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"lastpiece/app/phrase"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
)

type statusJSON struct {
	wire.Result
	FEN       string         `json:"fen"`
	Solution  string         `json:"solution,omitempty"`
	Source    string         `json:"source,omitempty"`
	Replies   []wire.Reply   `json:"replies"`
	Decisions []decisionJSON `json:"decisions"`
	Overrides []overrideJSON `json:"overrides,omitempty"`
}

func (c *call) statusCommand() *cobra.Command {
	var where positionFlags
	command := &cobra.Command{
		Use:   "status",
		Short: "Show what is known of a position, and of each move from it",
		Example: `  lastpiece status --moves "1. e4"
  lastpiece status --moves "e3 g6 Ba6" --json`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.locate(command.Context(), where)
			if err != nil {
				return err
			}
			return c.withWorkbench(readEmpty, func(workbench *solverctl.Workbench) error {
				view, err := countedStatus(command.Context(), workbench, target)
				if err != nil {
					return err
				}
				overrides, text, err := describeOverrides(command.Context(), workbench, target)
				if err != nil {
					return err
				}
				if err := c.showStatus(target.Line, view, overrides, text); err != nil {
					return err
				}
				if where.winner == nil && !view.State.Closed() {
					c.pointToOtherWinner(command.Context(), workbench, target)
				}
				return nil
			})
		},
	}
	where.addLocatedTo(command)
	return command
}

// rowCountingTime leaves room for the position's own count, so that status answers within a second.
const rowCountingTime = 400 * time.Millisecond

// countedStatus adds the sizes of the rows, where that takes no longer than a user would wait.
func countedStatus(ctx context.Context, workbench *solverctl.Workbench, target solverctl.Target) (solverctl.View, error) {
	counting, cancel := context.WithTimeout(ctx, rowCountingTime)
	defer cancel()
	_, _ = workbench.Count(counting, target) // a row without its size is still worth showing
	return workbench.Status(ctx, target)
}

// pointToOtherWinner helps a user who steps into a solution at a position where the defender is to move.
func (c *call) pointToOtherWinner(ctx context.Context, workbench *solverctl.Workbench, target solverctl.Target) {
	target.Winner = target.Winner.Other()
	if view, err := workbench.Look(ctx, target); err == nil && (view.State.Closed() || view.Solution != "") {
		c.notef("\nThe win for %s is %s here: to see it, add --winner %s", target.Winner.Title(), view.State, target.Winner)
	}
}

func (c *call) showStatus(line board.Line, view solverctl.View, overrides []overrideJSON, overridesText string) error {
	position := line.End()
	status := statusJSON{
		Result: wire.ResultOf(position, view.Result), FEN: position.FEN(), Solution: view.Solution, Source: view.Source,
		Replies: []wire.Reply{}, Decisions: []decisionJSON{}, Overrides: overrides,
	}
	lines := []string{resultAsText(line, view.Result) + overridesText}
	if view.Source != "" {
		lines[0] += row("  Source", cell(view.Source)) + "\n"
	}
	if len(view.Rows) > 0 {
		lines = append(lines, row("Move", "Result", "Length", "Positions", ""))
	}
	for _, reply := range view.Rows {
		status.Replies = append(status.Replies, wire.ReplyOf(reply))
		after := position.After(reply.Move)
		lines = append(lines, row(reply.SAN, reply.After.State.String(), reply.After.Headline(after), positions(reply.After), remarks(after, reply, view.State)))
	}
	if len(view.Decisions) > 0 {
		lines = append(lines, "", decisionHeader)
	}
	for _, decision := range view.Decisions {
		shown, text := describeDecision(decision)
		status.Decisions, lines = append(status.Decisions, shown), append(lines, text)
	}
	return show(c, status, strings.Join(lines, "\n"))
}

func remarks(after board.Position, reply solverctl.Row, above solverctl.State) string {
	var parts []string
	if reply.Chosen {
		parts = append(parts, "chosen")
	}
	if reply.Overridden {
		parts = append(parts, "override")
	}
	if reply.Left > 0 && (above == solverctl.Open || reply.Overridden) {
		parts = append(parts, phrase.Counted(reply.Left, "defence")+" left")
	}
	if reply.Refutation != board.NoMove {
		parts = append(parts, "refuted by "+after.NumberedSAN(reply.Refutation))
	} else if reply.Defence != board.NoMove {
		parts = append(parts, "no win after "+after.NumberedSAN(reply.Defence))
	}
	if reply.Transposed {
		parts = append(parts, "transposes")
	}
	if reply.Ending.Result != enginepool.EndingUnknown {
		parts = append(parts, fmt.Sprintf("table: %s for %s", reply.Ending.Result, after.Turn().Title()))
	}
	return strings.Join(parts, ", ")
}
