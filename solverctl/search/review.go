package search

import (
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
)

// A doubt is a ground for a person to look at a position.
type doubt struct {
	reason record.Reason
	text   string
}

// queue enters a position for review. One that waits for another reason does not take up NoProgress in its place.
func (r *run) queue(s *step, why doubt) {
	entry := db.Review{Line: s.line(), Winner: s.goal.winner, Solution: s.goal.solution.ID, Reason: why.reason, Text: why.text, Share: s.share, Entered: time.Now()}
	key := s.position.Key()
	r.writer.add(func(l *facts.Ledger) {
		var waits bool
		l.Tx.Reviews().ReviewedFor([]board.Key{key}, func(_ board.Key, winner board.Color, _ record.Reason) { waits = waits || winner == entry.Winner })
		if waits && (why.reason == record.NoProgress || why.reason == record.ResistsShorter) {
			l.Tx.Reviews().SetShare(key, entry.Winner, entry.Share)
		} else if why.reason != record.ResistsShorter || !isDecided(l.Tx, key, entry) {
			l.Tx.Reviews().PutReview(entry)
			r.report.Log(job.NeedsReview, entry.Line, "%s", why.text)
		}
	})
}

// isDecided reports whether a person has had their say on a position, and so is not asked again.
func isDecided(tx *db.Tx, key board.Key, entry db.Review) bool {
	return slices.ContainsFunc(tx.Decisions().DecisionsAt(key, entry.Winner, entry.Solution), func(d record.Decision) bool { return d.Action != record.Note })
}

// advance notes progress at one of the winner's positions. Where a position of the guide has closed, that counts for all above.
func (r *run) advance(from *step, onGuide bool) {
	for s := range from.upwards() {
		if key := s.key; s.Retries > 0 && key.within == 0 {
			r.writer.add(func(l *facts.Ledger) { l.Tx.Reviews().DeleteReviewFor(key.position, key.winner, record.NoProgress) })
		}
		s.Advanced, s.Retries = s.Effort, 0
		r.tree.touch(s.node)
		if !onGuide {
			return
		}
	}
}

// lastSureChoice is the last choice on a task's line that the search is sure to need, or nil. Only there is a person asked:
// below it the line itself is in doubt, and their word may come to nothing.
func lastSureChoice(leaf *step) *step {
	for s := range leaf.upwards() {
		if s.doubts == 0 && s.hasChoice() {
			return s
		}
	}
	return nil
}

// reviewIfStuck queues a position that has eaten its allowance.
func (r *run) reviewIfStuck(s *step) {
	idle := s.Effort - s.Advanced
	if idle <= r.Budgets.Allowance(s.Retries+s.steer().Doublings()) {
		return
	}
	s.Retries++
	text := "no defence has closed in " + inWords(idle) + " nodes"
	if s.canTry(s.Move) {
		text += " after " + s.position.NumberedSAN(s.Move)
	}
	r.queue(s, doubt{record.NoProgress, text})
}

func inWords(n proof.Nodes) string { return humanize.SIWithDigits(float64(n), 0, "") }

// resistingShare is the part of the patience after which a position resists: the positions above it get as much each.
const resistingShare = 4

// reviewIfResisting queues a position that holds the headline up, has eaten its allowance, and has nothing below it left to try.
func (r *run) reviewIfResisting(s *step) {
	at := slices.IndexFunc(r.goals.shortenings, func(of *shortening) bool { return of.lowering == s.goal && of.stride == 2 && of.budget == 0 })
	moveFailed := s.lead.kind == longWin && !s.canTry(s.lead.move)
	if at < 0 || !moveFailed || s.rivalEffort() < r.Budgets.Allowance(s.Retries)/resistingShare {
		return
	}
	s.Retries++
	of := r.goals.shortenings[at]
	r.queue(s, doubt{record.ResistsShorter, fmt.Sprintf("it holds the headline at %s, and %s nodes have found no win within %d plies",
		of.standing.Headline(of.target.Line.End()), inWords(s.rivalEffort()), s.key.within)})
}

// releaseResisting takes out of the queue the positions that held up a headline that has fallen or cannot.
func releaseResisting(tx *db.Tx, solution record.SolutionID, root board.Position) {
	for _, entry := range tx.Reviews().All() {
		if keys := board.KeysOf(board.PositionsOn(entry.Line)); entry.Solution == solution && slices.Contains(keys, root.Key()) {
			tx.Reviews().DeleteReviewFor(keys[len(keys)-1], entry.Winner, record.ResistsShorter)
		}
	}
}
