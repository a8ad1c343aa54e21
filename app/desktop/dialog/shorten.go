package dialog

import (
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/app/desktop/model"
	"lastpiece/app/desktop/widgets"
	"lastpiece/db/record"
	"lastpiece/solverctl/solution"
)

func FewestPositions(h *Host, solutions *model.Solutions, runs *model.Runner) {
	summary, found := solutions.Chosen()
	if !found {
		return
	}
	root, limit := summary.Root.End(), h.newField("", "no limit")
	about := widgets.Paragraph("Looks for the fewest positions to know, even if the win gets longer. The result is a second solution beside this one.")
	h.form("Fewest positions", "Start", container.NewVBox(about, widget.NewForm(widget.NewFormItem("End by move", limit))), func() error {
		j := model.Goal{Kind: model.Shortening, Target: solution.TargetOf(summary.Solution), Objective: record.ForPositions}
		if text := strings.TrimPrefix(strings.TrimSpace(limit.Text), "#"); text != "" {
			first := int(root.EndsOnMove(max(1, summary.Result.Plies)))
			move, err := strconv.Atoi(text)
			if err != nil || move < first || move > first+maxAssumedMoves {
				return fmt.Errorf("give a move number from %d to %d, or none", first, first+maxAssumedMoves)
			}
			for int(root.EndsOnMove(j.MaxPlies+1)) <= move {
				j.MaxPlies++
			}
		}
		runs.Add(j)
		return nil
	}, limit)
}
