package solverctl

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strings"
	"time"

	"lastpiece/db"
)

// maxWishes is far above years of handwork, and keeps a run from choking on them.
const maxWishes = 100_000

// A wish is a decision from a file. One without an ID gets it from its content, so that it is taken only once.
type wish struct {
	Decision
	// home is nil for a decision that holds in every solution.
	home *home
}

func (im *importer) wish(h *home, decision Decision) error {
	if len(im.wishes) == maxWishes {
		return fmt.Errorf("more than the limit of %d overrides, notes and other decisions", maxWishes)
	}
	im.wishes = append(im.wishes, wish{decision, h})
	return nil
}

// derivedID has the form of any other ID.
func derivedID(format string, args ...any) DecisionID {
	sum := sha256.Sum256(fmt.Appendf(nil, format, args...))
	return DecisionID(strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:26]))
}

func contentID(d Decision) DecisionID {
	end := d.Line.End()
	return derivedID("%x|%s|%d|%d|%d|%s", end.Key().AppendPacked(nil), d.Action, d.Winner, d.Move, d.Plies, d.Text)
}

func (im *importer) mergeWishes(l *ledger) {
	if len(im.wishes) == 0 {
		return
	}
	known, live := map[DecisionID]Decision{}, map[SolutionID]bool{0: true}
	for _, decision := range l.tx.Decisions() {
		known[decision.ID] = decision
	}
	for _, solution := range l.tx.Solutions() {
		live[solution.ID] = true
	}
	// A decision that we hold only in a deleted solution cannot move, so it comes back under another ID.
	idIn := func(solution SolutionID, id DecisionID) DecisionID {
		if earlier, found := known[id]; found && !live[earlier.Solution] {
			return derivedID("%s|%d", id, solution)
		}
		return id
	}
	var added []Decision
	history := map[DecisionID]bool{}
	for _, wished := range im.wishes {
		d := wished.Decision
		if d.Solution = wished.home.solutionID(); d.ID == "" {
			d.ID, d.Author = contentID(d), im.name
			if earlier := known[d.ID]; earlier.Solution != 0 && earlier.Solution != d.Solution {
				// Two solutions may share a position, and each needs the decision.
				d.ID = derivedID("%s|%d", d.ID, d.Solution)
			}
			d.Time = l.timeBeforeOthers(d)
		}
		d.ID, d.Undoes = idIn(d.Solution, d.ID), idIn(d.Solution, d.Undoes)
		history[d.ID] = wished.ID != ""
		if _, found := known[d.ID]; found {
			continue
		}
		// A decision from a clock that runs ahead would outrank every one made here until then.
		if d.Time.After(time.Now()) {
			d.Time = time.Time{}
		}
		// Whether it is undone here follows from the undo's own row.
		d.Undone = false
		d = l.tx.PutDecision(d)
		known[d.ID], added = d, append(added, d)
	}
	im.summary.Decisions += int64(len(added))
	for _, d := range added {
		if d.Action == Undo {
			d = known[d.Undoes]
			d.Undone = true
		}
		l.apply(d)
	}
	im.queueClashes(l, history, slices.DeleteFunc(added, func(d Decision) bool { return !takesSides(d) }))
}

// timeBeforeOthers dates a decision from a file that has no dates so that it does not displace anyone else's.
// It is zero, for now, if there is none to displace.
func (l *ledger) timeBeforeOthers(d Decision) time.Time {
	position := d.Line.End()
	for _, other := range slices.Backward(l.tx.DecisionsAt(position.Key(), d.Winner, l.solutionAround(d))) {
		if takesSides(d) && takesSides(other) && other.Author != d.Author {
			return other.Time.Add(-time.Millisecond)
		}
	}
	return time.Time{}
}

// solutionAround is a decision's solution or, if it holds in all, the one that its position lies in.
func (l *ledger) solutionAround(d Decision) SolutionID {
	if d.Solution != 0 || !takesSides(d) {
		return d.Solution
	}
	around, _ := l.solutionOf(Target{Line: d.Line, Winner: d.Winner})
	return around.ID
}

// takesSides reports whether a decision says how its position is to be won, so that another can contradict it.
func takesSides(d Decision) bool {
	return d.Action == Approve || d.Action == Override || d.Action == Skip
}

// queueClashes sends a position to review if a new decision contradicts ours, and its author had not seen that one.
// The later of the two holds until a person decides. history marks the decisions of the other database.
func (im *importer) queueClashes(l *ledger, history map[DecisionID]bool, added []Decision) {
	clashed := map[workKey]bool{}
	for _, theirs := range added {
		position, solution := theirs.Line.End(), l.solutionAround(theirs)
		key := workKey{position.Key(), theirs.Winner}
		var ours, theirLast Decision
		for _, d := range l.tx.DecisionsAt(key.position, key.winner, solution) {
			if takesSides(d) && (d.ID == theirs.ID || history[d.ID]) {
				theirLast = d
			} else if takesSides(d) {
				ours = d
			}
		}
		clash := im.theirClashes[key]
		if ours.ID != "" && (ours.Move != theirs.Move || ours.Plies != theirs.Plies) {
			clash = sideOf(ours) + ", but " + sideOf(theirs)
		}
		switch {
		case theirLast.ID != theirs.ID || clashed[key]:
		case clash == "" && ours.ID == "":
			l.tx.DeleteReview(key.position, key.winner)
		case clash == "":
			// Agreeing with one side of a clash, without having seen the other, settles nothing.
			l.tx.ReleaseReview(key.position, key.winner)
		default:
			clashed[key] = true
			im.summary.Clashes++
			l.tx.PutReview(db.Review{
				Line: theirs.Line, Winner: key.winner, Solution: solution, Reason: db.Clash,
				Text: clash, Share: 1, Entered: time.Now(),
			})
		}
	}
}

func sideOf(d Decision) string {
	if d.Action == Skip {
		return fmt.Sprintf("%s skips it as won in %d plies", d.Author, d.Plies)
	}
	position := d.Line.End()
	return fmt.Sprintf("%s chooses %s", d.Author, position.NumberedSAN(d.Move))
}
