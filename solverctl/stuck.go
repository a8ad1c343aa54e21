package solverctl

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/db"
)

// advance notes that one of a node's defences has closed.
func (r *run) advance(tx *db.Tx, n *node) {
	n.work.Advanced, n.work.Retries, n.work.changed = n.work.Effort, 0, true
	tx.DeleteReviewFor(n.position.Key(), n.goal.winner, db.NoProgress)
}

// updateReviews parks the nodes that have eaten their allowance, and brings the review queue up to date.
func (r *run) updateReviews(tx *db.Tx) {
	queued := map[workKey]Reason{}
	tx.ReviewedFor(r.positions(), func(key board.Key, winner board.Color, reason Reason) { queued[workKey{key, winner}] = reason })
	open, waiting := map[*work]bool{}, map[*work]bool{}
	for _, g := range r.goals {
		g.root.walk(func(n *node) {
			if n.status != statusOpen || n.twin != nil {
				return
			}
			n.shareOut()
			key := workKey{n.position.Key(), g.winner}
			r.checkProgress(n, queued[key])
			for _, doubt := range n.doubts {
				queued[key] = doubt.reason
				r.queue(tx, n, doubt)
			}
			n.doubts, open[n.work] = nil, true
			if queued[key] != "" {
				waiting[n.work] = true
				if !g.isRequest() {
					tx.SetShare(key.position, key.winner, n.share)
				}
			}
		})
	}
	r.open, r.reviews = len(open), len(waiting)
}

// shareOut divides what waits on a node among its open defences, and half of what has been spent on it: the rest is
// taken to have gone into its other moves.
func (n *node) shareOut() {
	var open []*node
	for _, defence := range n.defences {
		if defence.status == statusOpen {
			open = append(open, defence)
		}
	}
	for _, defence := range open {
		defence.share = n.share / float64(len(open))
		defence.inherited = (n.inherited + n.work.Own) / db.Nodes(2*len(open))
	}
}

// checkProgress parks a node where a person could help. One that has a reason to be in the queue keeps that reason.
func (r *run) checkProgress(n *node, queuedFor Reason) {
	idle := n.work.Effort - n.work.Advanced
	wasParked := n.parked
	n.parked = n.hasChoice() && !n.goal.isRequest() && idle > r.pace.allowance(n.work.Retries+n.steer().doublings())
	if n.parked && !wasParked && queuedFor == "" {
		text := "no defence has closed in " + humanize.SIWithDigits(float64(idle), 0, "") + " nodes"
		if n.move != board.NoMove {
			text = fmt.Sprintf("%s after %s", text, n.position.NumberedSAN(n.move))
		}
		n.doubts = append(n.doubts, doubt{db.NoProgress, text})
	}
}

func (r *run) queue(tx *db.Tx, n *node, doubt doubt) {
	tx.PutReview(db.Review{
		Line: n.line, Winner: n.goal.winner, Solution: n.goal.solution.ID,
		Reason: doubt.reason, Text: doubt.text, Share: n.share, Entered: time.Now(),
	})
	r.report.log(NeedsReview, n.line, "%s", doubt.text)
}
