package cli

import (
	"context"
	"fmt"

	"lastpiece/app/cli/call"
	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl"
	"lastpiece/solverctl/solution"
)

type overrideJSON struct {
	wire.Place
	wire.Reply
	Shortest board.Plies `json:"shortest_plies,omitempty"`
}

// describeOverrides says what has become of the latest overrides at and below a target, as rows under a result.
func describeOverrides(ctx context.Context, workbench *solverctl.Workbench, target solution.Target) (shown []overrideJSON, text string, err error) {
	outcomes, err := workbench.Review.Overrides(ctx, target)
	for _, outcome := range outcomes {
		shown = append(shown, overrideJSON{wire.PlaceOf(outcome.Line, target.Winner), wire.ReplyOf(outcome.Row), outcome.Shortest})
		place := ""
		if outcome.Line.End() != target.Line.End() {
			place = "after " + call.NameOf(outcome.Line) + ", "
		}
		text += fmt.Sprintf("  Override\t%s%s\n", place, outcome)
	}
	return shown, text, err
}
