package search

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

// advance notes that one of a node's defences has closed.
func (r *surveyor) advance(tx *db.Tx, n *node) {
	n.work.Advanced, n.work.Retries, n.work.changed = n.work.Effort, 0, true
	tx.Reviews().DeleteReviewFor(n.position.Key(), n.goal.winner, record.NoProgress)
}

// updateReviews parks the nodes that have eaten their allowance, and brings the review queue up to date.
func (r *surveyor) updateReviews(tx *db.Tx) {
	queued := map[solution.WorkKey]record.Reason{}
	tx.Reviews().ReviewedFor(r.positions(), func(key board.Key, winner board.Color, reason record.Reason) {
		queued[solution.WorkKey{Position: key, Winner: winner}] = reason
	})
	open, waiting := map[*Work]bool{}, map[*Work]bool{}
	for _, g := range r.goals {
		g.root.walk(func(n *node) {
			if n.status != statusOpen || n.transposition != nil {
				return
			}
			n.shareOut()
			key := solution.WorkKey{Position: n.position.Key(), Winner: g.winner}
			r.checkProgress(n, queued[key])
			for _, doubt := range n.reviewReasons {
				queued[key] = doubt.reason
				r.queue(tx, n, doubt)
			}
			n.reviewReasons, open[n.work] = nil, true
			if queued[key] != "" {
				waiting[n.work] = true
				if !g.isRequest() {
					tx.Reviews().SetShare(key.Position, key.Winner, n.share)
				}
			}
		})
	}
	r.open, r.reviews = len(open), len(waiting)
}

// checkProgress parks a node where a person could help. One that has a reason to be in the queue keeps that reason.
func (r *surveyor) checkProgress(n *node, queuedFor record.Reason) {
	idle := n.work.Effort - n.work.Advanced
	wasParked := n.parked
	n.parked = n.hasChoice() && !n.goal.isRequest() && idle > r.budgets.Allowance(n.work.Retries+n.steer().Doublings())
	if n.parked && !wasParked && queuedFor == "" {
		text := "no defence has closed in " + humanize.SIWithDigits(float64(idle), 0, "") + " nodes"
		if n.move != board.NoMove {
			text = fmt.Sprintf("%s after %s", text, n.position.NumberedSAN(n.move))
		}
		n.reviewReasons = append(n.reviewReasons, reviewReason{record.NoProgress, text})
	}
}

func (r *surveyor) queue(tx *db.Tx, n *node, doubt reviewReason) {
	tx.Reviews().PutReview(db.Review{
		Line: n.line, Winner: n.goal.winner, Solution: n.goal.solution.ID,
		Reason: doubt.reason, Text: doubt.text, Share: n.share, Entered: time.Now(),
	})
	r.report.Log(job.NeedsReview, n.line, "%s", doubt.text)
}
