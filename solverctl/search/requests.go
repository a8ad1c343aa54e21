package search

import (
	"slices"

	"lastpiece/db"
	"lastpiece/solverctl/job"
)

// finishRequests ends the requests that are settled, or have had their budget and the engine's answer.
func (r *surveyor) finishRequests(tx *db.Tx) {
	r.goals = slices.DeleteFunc(r.goals, func(g *goal) bool {
		if !g.isRequest() {
			return false
		}
		if g.root.status == statusOpen && (g.spent < r.budgets.RequestBudget(g.request.Step) || r.isRunning(g.root, Consulting)) {
			return false
		}
		r.report.Log(job.Detail, g.root.line, "analysed as requested, step %d", g.request.Step)
		r.abandon(tx, g.root)
		tx.Requests().FinishRequest(g.request.ID)
		return true
	})
}
