package solverctl

import (
	"context"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strings"
	"time"

	"lastpiece/board"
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

// A merger stores the decisions of one file.
type merger struct {
	*importer
	*ledger
	solutions []Solution
	// history marks the decisions that the other database holds, and clashed the positions that have gone to review.
	history map[DecisionID]bool
	clashed map[workKey]bool
	// skipped marks the positions whose assumed length is the file's own, which it may change.
	skipped map[board.Key]bool
	// lengthened holds that of each solution's guard.
	lengthened map[SolutionID]map[board.Key]bool

	// These last for one turn. changed are the decisions that it has brought into force or undone.
	changed []Decision
	choices map[choiceKey][]Decision
}

type choiceKey struct {
	workKey
	solution SolutionID
}

func (im *importer) mergeWishes(ctx context.Context) (err error) {
	m := &merger{importer: im, history: map[DecisionID]bool{}, clashed: map[workKey]bool{}, skipped: map[board.Key]bool{}}
	m.lengthened = map[SolutionID]map[board.Key]bool{}
	if slices.ContainsFunc(im.wishes, func(w wish) bool { return w.Action == Override || w.Action == Undo }) {
		err = im.read(ctx, m.findLengthened)
	}
	var undos, others []wish
	for _, wished := range im.wishes {
		m.history[wished.ID] = wished.ID != ""
		if wished.Action == Undo {
			undos = append(undos, wished)
		} else {
			others = append(others, wished)
		}
	}
	// With its undo stored first, a decision that was taken back is never in force here.
	for left := append(undos, others...); len(left) > 0 && err == nil; {
		err = im.takeTurn(ctx, func(l *ledger, timeIsUp func() bool) error {
			m.ledger, m.solutions, m.changed = l, l.tx.Solutions(), nil
			m.choices = map[choiceKey][]Decision{}
			for ; len(left) > 0 && !timeIsUp(); left = left[1:] {
				m.merge(left[0])
			}
			l.apply(m.changed...)
			return nil
		})
	}
	return err
}

func (m *merger) merge(wished wish) {
	d := wished.Decision
	d.Solution = wished.home.solutionID()
	if d.ID == "" {
		d = m.signed(d)
	} else {
		d.ID, d.Undoes = m.idIn(d.Solution, d.ID), m.idIn(d.Solution, d.Undoes)
		m.history[d.ID] = true
	}
	if _, known := m.tx.Decision(d.ID); known {
		return
	}
	// A decision from a clock that runs ahead would outrank every one made here until then.
	if d.Time.After(time.Now()) {
		d.Time = time.Time{}
	}
	effect := d
	if d.Action == Undo {
		effect, _ = m.tx.Decision(d.Undoes)
		effect.Undone = !effect.Undone
	}
	acts := takesSides(effect) && (d.Action == Undo) == effect.Undone
	if harm := m.harmOf(effect, acts); harm != "" {
		if around := m.solutionAround(d); d.Solution != 0 || d.Action == Undo || around == 0 || m.isOurs(around) {
			m.suggest(d, effect, harm)
			return
		}
		// It was meant for every solution, and can at least hold in the new one that it lies in.
		d.Solution = m.solutionAround(d)
		effect = d
	}
	key := workKey{new(d.Line.End()).Key(), d.Winner}
	if m.tx.DeleteSuggestion(d.ID) {
		m.tx.DeleteReviewFor(key.position, key.winner, db.Suggestion)
	}
	d = m.tx.PutDecision(d)
	m.summary.Decisions++
	switch {
	case acts && d.Action == Undo:
		m.changed = append(m.changed, effect)
		clear(m.choices)
	case acts:
		m.changed = append(m.changed, d)
		m.queueClash(d)
	}
}

func (m *merger) isOurs(solution SolutionID) bool {
	_, existed := m.before[solution]
	return existed
}

// idIn gives another ID for a decision that we hold only in a deleted solution, since it cannot move.
func (m *merger) idIn(solution SolutionID, id DecisionID) DecisionID {
	earlier, found := m.tx.Decision(id)
	if found && earlier.Solution != 0 && !slices.ContainsFunc(m.solutions, func(s Solution) bool { return s.ID == earlier.Solution }) {
		return derivedID("%s|%d", id, solution)
	}
	return id
}

// signed gives an ID, an author and a time to a decision from a file that has none. It comes after the earlier ones of
// a file of that name, and displaces nobody else's.
func (m *merger) signed(d Decision) Decision {
	d.ID, d.Author = contentID(d), m.name
	if earlier, _ := m.tx.Decision(d.ID); earlier.Solution != 0 && earlier.Solution != d.Solution {
		// Two solutions may share a position, and each needs the decision.
		d.ID = derivedID("%s|%d", d.ID, d.Solution)
	}
	if !takesSides(d) {
		d.Time = time.Now()
		return d
	}
	choices := m.choicesAt(d)
	for _, own := range slices.Backward(choices) {
		if own.Author != d.Author {
			continue
		}
		// A file that has gone back to an earlier move makes that choice again.
		if earlier, known := m.tx.Decision(d.ID); known && !earlier.Undone && contentID(own) != contentID(d) {
			d.ID = derivedID("%s|%s", d.ID, own.ID)
		}
		d.Time = own.Time
		return d
	}
	if len(choices) > 0 {
		d.Time = choices[0].Time.Add(-time.Millisecond)
	}
	return d
}

// choicesAt lists the decisions in force that take sides in a decision's position, the oldest first.
func (m *merger) choicesAt(d Decision) []Decision {
	key := m.choiceKeyOf(d)
	if _, read := m.choices[key]; !read {
		m.choices[key] = m.tx.ChoicesAt(key.position, key.winner, key.solution)
	}
	return m.choices[key]
}

func (m *merger) choiceKeyOf(d Decision) choiceKey {
	return choiceKey{workKey{new(d.Line.End()).Key(), d.Winner}, m.solutionAround(d)}
}

// queueClash sends a position to review if a new decision contradicts ours, and its author had not seen that one.
// The later of the two holds until a person decides.
func (m *merger) queueClash(theirs Decision) {
	key := m.choiceKeyOf(theirs)
	if known, read := m.choices[key]; read {
		after := len(known)
		for after > 0 && known[after-1].Time.After(theirs.Time) {
			after--
		}
		m.choices[key] = slices.Insert(known, after, theirs)
	}
	var ours, theirLast Decision
	for _, d := range m.choicesAt(theirs) {
		if d.ID == theirs.ID || m.history[d.ID] || !m.history[theirs.ID] && d.Author == theirs.Author {
			theirLast = d
		} else {
			ours = d
		}
	}
	clash := m.theirClashes[key.workKey]
	if ours.ID != "" && (ours.Move != theirs.Move || ours.Plies != theirs.Plies) {
		clash = sideOf(ours) + ", but " + sideOf(theirs)
	}
	if theirLast.ID != theirs.ID {
		return
	}
	if m.clashed[key.workKey] {
		// The file has changed its mind since the decision that clashed.
		m.summary.Clashes--
		m.tx.DeleteReviewFor(key.position, key.winner, db.Clash)
	}
	m.clashed[key.workKey] = clash != ""
	switch {
	case clash == "" && ours.ID == "":
		m.tx.DeleteReview(key.position, key.winner)
	case clash == "":
		// Agreeing with one side of a clash, without having seen the other, settles nothing.
		m.tx.ReleaseReview(key.position, key.winner)
	default:
		m.summary.Clashes++
		m.tx.PutReview(db.Review{
			Line: theirs.Line, Winner: key.winner, Solution: key.solution, Reason: db.Clash, Text: clash, Share: 1, Entered: time.Now(),
		})
	}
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

func sideOf(d Decision) string {
	if d.Action == Skip {
		return fmt.Sprintf("%s skips it as won in %d plies", d.Author, d.Plies)
	}
	position := d.Line.End()
	return fmt.Sprintf("%s chooses %s", d.Author, position.NumberedSAN(d.Move))
}
