package cli

import (
	"context"
	"fmt"

	"lastpiece/app/wire"
	"lastpiece/board"
	"lastpiece/solverctl"
)

type overrideJSON struct {
	wire.Place
	wire.Reply
	Shortest board.Plies `json:"shortest_plies,omitempty"`
}

// describeOverrides says what has become of the latest overrides at and below a target, as rows under a result.
func describeOverrides(ctx context.Context, workbench *solverctl.Workbench, target solverctl.Target) (shown []overrideJSON, text string, err error) {
	outcomes, err := workbench.Overrides(ctx, target)
	for _, outcome := range outcomes {
		shown = append(shown, overrideJSON{wire.PlaceOf(outcome.Line, target.Winner), wire.ReplyOf(outcome.Row), outcome.Shortest})
		place := ""
		if outcome.Line.End() != target.Line.End() {
			place = "after " + named(outcome.Line) + ", "
		}
		text += fmt.Sprintf("  Override\t%s%s\n", place, outcome)
	}
	return shown, text, err
}
