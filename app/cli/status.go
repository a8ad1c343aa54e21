package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"lastpiece/app/cli/call"
	"lastpiece/app/display"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/solution"
)

type statusJSON struct {
	wire.Result
	wire.Estimates
	FEN       string         `json:"fen"`
	Solution  string         `json:"solution,omitempty"`
	Source    string         `json:"source,omitempty"`
	Replies   []wire.Reply   `json:"replies"`
	Decisions []decisionJSON `json:"decisions"`
	Overrides []overrideJSON `json:"overrides,omitempty"`
}

func statusCommand(c *call.Call) *cobra.Command {
	var where call.PositionFlags
	command := &cobra.Command{
		Use:   "status",
		Short: "Show what is known of a position, and of each move from it",
		Example: `  lastpiece status --moves "1. e4"
  lastpiece status --moves "e3 g6 Ba6" --json`,
		Args: call.NoArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			target, err := c.Locate(command.Context(), where)
			if err != nil {
				return err
			}
			return c.WithWorkbench(call.ReadEmpty, func(workbench *solverctl.Workbench) error {
				view, err := workbench.Solutions.CountedStatus(command.Context(), target)
				if err != nil {
					return err
				}
				overrides, text, err := describeOverrides(command.Context(), workbench, target)
				if err != nil {
					return err
				}
				estimates, err := workbench.OpenWork.Estimates(command.Context(), target)
				if err != nil {
					return err
				}
				if err := showStatus(c, target.Line, view, estimates, overrides, text); err != nil {
					return err
				}
				if where.Winner == nil && !view.State.Closed() {
					pointToOtherWinner(command.Context(), c, workbench, target)
				}
				return nil
			})
		},
	}
	where.AddLocatedTo(command)
	return command
}

// pointToOtherWinner helps a user who steps into a solution at a position where the defender is to move.
func pointToOtherWinner(ctx context.Context, c *call.Call, workbench *solverctl.Workbench, target solution.Target) {
	target.Winner = target.Winner.Other()
	if view, err := workbench.Solutions.Look(ctx, target); err == nil && (view.State.Closed() || view.Solution != "") {
		c.Notef("\nThe win for %s is %s here: to see it, add --winner %s", target.Winner.Title(), view.State, target.Winner)
	}
}

func showStatus(c *call.Call, line board.Line, view solution.View, estimates openwork.Estimates, overrides []overrideJSON, overridesText string) error {
	position := line.End()
	status := statusJSON{
		Result: wire.ResultOf(position, view.Result), FEN: position.FEN(), Solution: view.Solution, Source: view.Source,
		Replies: []wire.Reply{}, Decisions: []decisionJSON{}, Overrides: overrides, Estimates: wire.EstimatesOf(position, estimates),
	}
	lines := []string{call.ResultAsText(line, view.Result) + overridesText}
	if view.Source != "" {
		lines[0] += call.Row("  Source", call.Cell(view.Source)) + "\n"
	}
	if estimates.Least > 0 {
		lines[0] += call.Row("  Work left", "an estimate: "+display.Forecast(estimates.Forecast)+" of one core") + "\n"
	}
	for _, path := range estimates.Guides {
		lines[0] += call.Row("  Guide", call.Cell(path)) + "\n"
	}
	lines = append(lines, rivalRows(position, estimates)...)
	if len(view.Rows) > 0 {
		lines = append(lines, call.Row("Move", "Result", "Length", "Positions", ""))
	}
	for _, reply := range view.Rows {
		status.Replies = append(status.Replies, wire.ReplyOf(reply))
		after := position.After(reply.Move)
		lines = append(lines, call.Row(reply.SAN, reply.After.State.String(), reply.After.Headline(after), call.PositionsText(reply.After), remarks(after, reply, view.State)))
	}
	if len(view.Decisions) > 0 {
		lines = append(lines, "", decisionHeader)
	}
	for _, decision := range view.Decisions {
		shown, text := describeDecision(decision)
		status.Decisions, lines = append(status.Decisions, shown), append(lines, text)
	}
	return call.Show(c, status, strings.Join(lines, "\n"))
}

func rivalRows(position board.Position, estimates openwork.Estimates) []string {
	if len(estimates.Rivals) == 0 {
		return nil
	}
	rows := []string{call.Row("Rival", "Estimated length", "Estimated work left", "Spent", "Proven")}
	for _, rival := range estimates.Rivals {
		length, closed := display.Rival(position, rival)
		rows = append(rows, call.Row(position.SAN(rival.Move), length, display.Forecast(rival.Forecast), display.Work(rival.Spent), closed))
	}
	return append(rows, "")
}

func remarks(after board.Position, reply solution.Row, above solution.State) string {
	var parts []string
	if reply.Chosen {
		parts = append(parts, "chosen")
	}
	if reply.Overridden {
		parts = append(parts, "override")
	}
	if reply.Left > 0 && (above == solution.Open || reply.Overridden) {
		parts = append(parts, display.Counted(reply.Left, "defence")+" left")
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
