package importer

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strings"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// maxDecisions is far above years of handwork, and keeps a run from choking on them.
const maxDecisions = 100_000

// A stagedDecision is a decision from a file. One without an ID gets it from its content, so that it is taken only once.
type stagedDecision struct {
	record.Decision
	// destination is nil for a decision that holds in every solution.
	dest *destination
}

func (im *run) stageDecision(h *destination, decision record.Decision) error {
	if len(im.decisions) == maxDecisions {
		return fmt.Errorf("more than the limit of %d overrides, notes and other decisions", maxDecisions)
	}
	im.decisions = append(im.decisions, stagedDecision{decision, h})
	return nil
}

// derivedID has the form of any other ID.
func derivedID(format string, args ...any) record.DecisionID {
	sum := sha256.Sum256(fmt.Appendf(nil, format, args...))
	return record.DecisionID(strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:26]))
}

func contentID(d record.Decision) record.DecisionID {
	end := d.Line.End()
	return derivedID("%x|%s|%d|%d|%d|%s", end.Key().AppendPacked(nil), d.Action, d.Winner, d.Move, d.Plies, d.Text)
}

// A merger stores the decisions of one file.
type merger struct {
	*run
	*facts.Ledger
	solutions []record.Solution
	// history marks the decisions that the other database holds, and clashed the positions that have gone to review.
	history map[record.DecisionID]bool
	clashed map[solution.WorkKey]bool
	// skipped marks the positions whose assumed length is the file's own, which it may change.
	skipped map[board.Key]bool
	// lengthened holds that of each solution's guard.
	lengthened map[record.SolutionID]map[board.Key]bool

	// These last for one turn. changed are the decisions that it has brought into force or undone.
	changed []record.Decision
	choices map[choiceKey][]record.Decision
	guards  map[record.SolutionID]guard
}

type choiceKey struct {
	solution.WorkKey
	solution record.SolutionID
}

func (im *run) mergeDecisions(ctx context.Context) (err error) {
	m := &merger{run: im, history: map[record.DecisionID]bool{}, clashed: map[solution.WorkKey]bool{}, skipped: map[board.Key]bool{}}
	m.lengthened = map[record.SolutionID]map[board.Key]bool{}
	if slices.ContainsFunc(im.decisions, func(w stagedDecision) bool { return w.Action == record.Override || w.Action == record.Undo }) {
		err = im.Facts.Read(ctx, m.findLengthened)
	}
	var undos, others []stagedDecision
	for _, staged := range im.decisions {
		m.history[staged.ID] = staged.ID != ""
		if staged.Action == record.Undo {
			undos = append(undos, staged)
		} else {
			others = append(others, staged)
		}
	}
	// With its undo stored first, a decision that was taken back is never in force here.
	for left := append(undos, others...); len(left) > 0 && err == nil; {
		err = im.takeTurn(ctx, func(l *facts.Ledger, timeIsUp func() bool) error {
			m.Ledger, m.solutions, m.changed = l, l.Tx.Solutions().All(), nil
			m.choices, m.guards = map[choiceKey][]record.Decision{}, map[record.SolutionID]guard{}
			for ; len(left) > 0 && !timeIsUp(); left = left[1:] {
				m.merge(left[0])
			}
			review.Apply(l, m.changed...)
			return nil
		})
	}
	return err
}

func (m *merger) merge(staged stagedDecision) {
	d := staged.Decision
	d.Solution = staged.dest.solutionID()
	if d.ID == "" {
		d = m.signed(d)
	} else {
		d.ID, d.Undoes = m.idIn(d.Solution, d.ID), m.idIn(d.Solution, d.Undoes)
		m.history[d.ID] = true
	}
	if _, known := m.Tx.Decisions().Decision(d.ID); known {
		return
	}
	// A decision from a clock that runs ahead would outrank every one made here until then.
	if d.Time.After(time.Now()) {
		d.Time = time.Time{}
	}
	effect := d
	if d.Action == record.Undo {
		effect, _ = m.Tx.Decisions().Decision(d.Undoes)
		effect.Undone = !effect.Undone
	}
	acts := review.TakesSides(effect) && (d.Action == record.Undo) == effect.Undone
	if harm := m.harmOf(effect, acts); harm != "" {
		if around := solutionAround(m.Ledger, d); d.Solution != 0 || d.Action == record.Undo || around == 0 || m.isOurs(around) {
			m.suggest(d, effect, harm)
			return
		}
		// It was meant for every solution, and can at least hold in the new one that it lies in.
		d.Solution = solutionAround(m.Ledger, d)
		effect = d
	}
	key := solution.WorkKey{Position: new(d.Line.End()).Key(), Winner: d.Winner}
	if m.Tx.Reviews().DeleteSuggestion(d.ID) {
		m.Tx.Reviews().DeleteReviewFor(key.Position, key.Winner, record.Suggestion)
	}
	d = m.Tx.Decisions().PutDecision(d)
	m.summary.Decisions++
	m.summary.Taken, m.summary.ID = append(m.summary.Taken, d), cmp.Or(m.summary.ID, record.ImportID(time.Now().UnixNano()))
	m.Tx.Decisions().PutImported(d.ID, m.summary.ID, m.name)
	switch {
	case acts && d.Action == record.Undo:
		m.changed = append(m.changed, effect)
		clear(m.choices)
	case acts:
		m.changed = append(m.changed, d)
		m.queueClash(d)
	}
}

func (m *merger) isOurs(solution record.SolutionID) bool {
	_, existed := m.before[solution]
	return existed
}

// idIn gives another ID for a decision that we hold only in a deleted solution, since it cannot move.
func (m *merger) idIn(solution record.SolutionID, id record.DecisionID) record.DecisionID {
	earlier, found := m.Tx.Decisions().Decision(id)
	if found && earlier.Solution != 0 && !slices.ContainsFunc(m.solutions, func(s record.Solution) bool { return s.ID == earlier.Solution }) {
		return derivedID("%s|%d", id, solution)
	}
	return id
}

// signed gives an ID, an author and a time to a decision from a file that has none. It comes after the earlier ones of
// a file of that name, and displaces nobody else's.
func (m *merger) signed(d record.Decision) record.Decision {
	d.ID, d.Author = contentID(d), m.name
	if earlier, _ := m.Tx.Decisions().Decision(d.ID); earlier.Solution != 0 && earlier.Solution != d.Solution {
		// Two solutions may share a position, and each needs the decision.
		d.ID = derivedID("%s|%d", d.ID, d.Solution)
	}
	if !review.TakesSides(d) {
		d.Time = time.Now()
		return d
	}
	choices := m.choicesAt(d)
	for _, own := range slices.Backward(choices) {
		if own.Author != d.Author {
			continue
		}
		// A file that has gone back to an earlier move makes that choice again.
		if earlier, known := m.Tx.Decisions().Decision(d.ID); known && !earlier.Undone && contentID(own) != contentID(d) {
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
func (m *merger) choicesAt(d record.Decision) []record.Decision {
	key := m.choiceKeyOf(d)
	if _, read := m.choices[key]; !read {
		m.choices[key] = m.Tx.Decisions().ChoicesAt(key.Position, key.Winner, key.solution)
	}
	return m.choices[key]
}

func (m *merger) choiceKeyOf(d record.Decision) choiceKey {
	return choiceKey{solution.WorkKey{Position: new(d.Line.End()).Key(), Winner: d.Winner}, solutionAround(m.Ledger, d)}
}

// queueClash sends a position to review if a new decision contradicts ours, and its author had not seen that one.
// The later of the two holds until a person decides.
func (m *merger) queueClash(theirs record.Decision) {
	key := m.choiceKeyOf(theirs)
	if known, read := m.choices[key]; read {
		after := len(known)
		for after > 0 && known[after-1].Time.After(theirs.Time) {
			after--
		}
		m.choices[key] = slices.Insert(known, after, theirs)
	}
	var ours, theirLast record.Decision
	for _, d := range m.choicesAt(theirs) {
		if d.ID == theirs.ID || m.history[d.ID] || !m.history[theirs.ID] && d.Author == theirs.Author {
			theirLast = d
		} else {
			ours = d
		}
	}
	clash := m.theirClashes[key.WorkKey]
	if ours.ID != "" && (ours.Move != theirs.Move || ours.Plies != theirs.Plies) {
		clash = sideOf(ours) + ", but " + sideOf(theirs)
	}
	if theirLast.ID != theirs.ID {
		return
	}
	if m.clashed[key.WorkKey] {
		// The file has changed its mind since the decision that clashed.
		m.summary.Clashes--
		m.Tx.Reviews().DeleteReviewFor(key.Position, key.Winner, record.Clash)
	}
	m.clashed[key.WorkKey] = clash != ""
	switch {
	case clash == "" && ours.ID == "":
		m.Tx.Reviews().DeleteReview(key.Position, key.Winner)
	case clash == "":
		// Agreeing with one side of a clash, without having seen the other, settles nothing.
		m.Tx.Reviews().ReleaseReview(key.Position, key.Winner)
	default:
		m.summary.Clashes++
		m.Tx.Reviews().PutReview(db.Review{
			Line: theirs.Line, Winner: key.Winner, Solution: key.solution, Reason: record.Clash, Text: clash, Share: 1, Entered: time.Now(),
		})
	}
}

// solutionAround is a decision's solution or, if it holds in all, the one that its position lies in.
func solutionAround(l *facts.Ledger, d record.Decision) record.SolutionID {
	if d.Solution != 0 || !review.TakesSides(d) {
		return d.Solution
	}
	around, _ := solution.Of(l, solution.Target{Line: d.Line, Winner: d.Winner})
	return around.ID
}

func sideOf(d record.Decision) string {
	if d.Action == record.Skip {
		return fmt.Sprintf("%s skips it as won in %d plies", d.Author, d.Plies)
	}
	position := d.Line.End()
	return fmt.Sprintf("%s chooses %s", d.Author, position.NumberedSAN(d.Move))
}
