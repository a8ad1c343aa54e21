package desktop

import (
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"lastpiece/board"
	"lastpiece/solverctl"
)

// shorten works on the solution's headline, and solves it first if need be.
func (w *window) shorten() {
	if summary, found := w.chosen(); found {
		w.runs.add(job{kind: shortening, target: solverctl.TargetOf(summary.Solution)})
	}
}

func (w *window) showShrink() {
	summary, found := w.chosen()
	if !found {
		return
	}
	root, limit := summary.Root.End(), w.newField("", "no limit")
	about := paragraph("Looks for the fewest positions to know, even if the win gets longer. The result is a second solution beside this one.")
	w.form("Fewest positions", "Start", container.NewVBox(about, widget.NewForm(widget.NewFormItem("End by move", limit))), func() error {
		j := job{kind: shortening, target: solverctl.TargetOf(summary.Solution), objective: solverctl.ForPositions}
		if text := strings.TrimPrefix(strings.TrimSpace(limit.Text), "#"); text != "" {
			first := int(root.EndsOnMove(max(1, summary.Result.Plies)))
			move, err := strconv.Atoi(text)
			if err != nil || move < first || move > first+maxAssumedMoves {
				return fmt.Errorf("give a move number from %d to %d, or none", first, first+maxAssumedMoves)
			}
			for int(root.EndsOnMove(j.maxPlies+1)) <= move {
				j.maxPlies++
			}
		}
		w.runs.add(j)
		return nil
	}, limit)
}

// gainText gives length and size before and after.
func gainText(root board.Position, gain solverctl.Shortening) string {
	figures := func(result solverctl.Result) string {
		if result.Positions == 0 {
			return result.Headline(root)
		}
		return result.Headline(root) + " in " + sizeText(result)
	}
	before, after := figures(gain.Before), figures(gain.Result)
	if before != after {
		after = "from " + before + " to " + after
	}
	if gain.BestPossible() {
		return joined(after, "best possible")
	}
	return joined(after, boundsText(gain.Result, fromStart(root)))
}
