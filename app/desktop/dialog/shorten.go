package dialog

import (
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
		if strings.TrimSpace(limit.Text) != "" {
			move, err := parseMoveNumber(limit.Text, int(root.EndsOnMove(max(1, summary.Result.Plies))))
			if err != nil {
				return err
			}
			j.MaxPlies = pliesUntil(root, move)
		}
		runs.Add(j)
		return nil
	}, limit)
}
