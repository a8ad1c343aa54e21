package shorten

import (
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
)

// reviewIfResisting queues a position that holds the headline up, has eaten its allowance, and has nothing below it
// left to try. One that is settled leaves the queue. A person who has decided on a position is not asked again.
func (t *trimming) reviewIfResisting(l *facts.Ledger, a attempt) {
	winner := t.target.Winner
	if a.tally.failed == db.Exhausted {
		l.Tx.Reviews().DeleteReviewFor(a.Position, winner, record.ResistsShorter)
		return
	}
	if !a.cornered || a.tally.queued || a.tally.failed < t.budgets.Patience/resistingShare || a.position.Turn() != winner || a.position.CountMoves() == 1 {
		return
	}
	a.tally.queued = true
	if slices.ContainsFunc(l.Tx.Decisions().DecisionsAt(a.Position, winner, t.solution.ID), func(d record.Decision) bool { return d.Action != record.Note }) {
		return
	}
	root := t.target.Line.End()
	text := fmt.Sprintf("it holds the headline at %s, and %s nodes have found no win within %d plies",
		t.standing.Headline(root), humanize.SIWithDigits(float64(a.tally.failed), 0, ""), a.Within)
	l.Tx.Reviews().PutReview(db.Review{
		Line: a.line, Winner: winner, Solution: t.solution.ID, Reason: record.ResistsShorter, Text: text, Entered: time.Now(),
		Share: min(1, float64(a.tally.spent)/float64(max(t.strideSpent, 1))),
	})
	t.report.Log(job.NeedsReview, a.line, "%s", text)
}

// resistingShare is the part of the patience after which a position resists: the positions above it get as much each.
const resistingShare = 4

// releaseReviews takes out of the queue the positions that held up a headline that has fallen or cannot.
func (t *trimming) releaseReviews(tx *db.Tx) {
	target := t.target.Line.End()
	for _, review := range tx.Reviews().All() {
		if position := review.Line.End(); review.Solution == t.solution.ID && passesThrough(review.Line, target.Key()) {
			tx.Reviews().DeleteReviewFor(position.Key(), review.Winner, record.ResistsShorter)
		}
	}
}
