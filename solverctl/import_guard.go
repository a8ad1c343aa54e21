package solverctl

import (
	"fmt"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/db"
)

// A guard keeps imported decisions from lengthening or reopening one solution.
type guard struct {
	*scope
	// lengthened holds the positions from which an override makes a win longer than stored. It is nil if they are not known.
	lengthened map[board.Key]bool
}

// harmOf says how a solution of ours could suffer if a decision came into force, or were undone. It is empty if none can.
func (m *merger) harmOf(d Decision, acts bool) string {
	if !acts || m.asked.TakeDecisions || d.Action == Approve {
		return ""
	}
	for _, solution := range m.solutions {
		concerned := d.Solution == solution.ID || d.Solution == 0 && solution.Winner == d.Winner && solution.Root.Start.Variant() == d.Line.Start.Variant()
		if !concerned || !m.isOurs(solution.ID) {
			continue
		}
		if harm := m.guardOf(solution).harmOfOverride(d); harm != "" {
			return harm
		}
	}
	// An assumed length is shared by every solution.
	return m.harmOfSkip(d)
}

func (m *merger) guardOf(solution Solution) guard {
	return guard{m.scopeIn(solution, solution.Winner), m.lengthened[solution.ID]}
}

// findLengthened comes before the turns, since with thousands of overrides it takes longer than one.
func (m *merger) findLengthened(l *ledger) error {
	for _, solution := range l.tx.Solutions() {
		if s := l.scopeIn(solution, solution.Winner); m.isOurs(solution.ID) && !s.hasPins {
			m.lengthened[solution.ID], _ = s.aboveOverrides()
		}
	}
	return nil
}

func (g guard) harmOfOverride(d Decision) string {
	position := d.Line.End()
	if d.Action != Override {
		return ""
	}
	played, proven := g.provenWin(&position)
	if !proven {
		return ""
	}
	move := d.Move
	if d.Undone {
		move = g.moveWithout(d, &position)
	}
	if move == played.Move {
		return ""
	}
	win, won := g.minimaxGate(&position, move, db.Proven)
	ours := fmt.Sprintf("%s wins by #%d", position.NumberedSAN(played.Move), position.EndsOnMove(played.Plies))
	isLengthened := func(key board.Key) bool { _, above := g.lengthened[key]; return above }
	switch {
	case !won:
		return fmt.Sprintf("%s is not proven, and %s", position.NumberedSAN(move), ours)
	case win.Plies > played.Plies:
		return fmt.Sprintf("%s takes until #%d, and %s", position.NumberedSAN(move), position.EndsOnMove(win.Plies), ours)
	case g.lengthened == nil || win.Haste > played.Haste && win.Haste+position.Clock() > board.ClockLimit ||
		slices.ContainsFunc(defencesTo(position, move), isLengthened):
		return fmt.Sprintf("%s may take longer with the moves that are chosen below it, and %s", position.NumberedSAN(move), ours)
	}
	return ""
}

// moveWithout is the move that the solution would want in a proven position if an override were undone.
func (g guard) moveWithout(undone Decision, position *board.Position) board.Move {
	for _, other := range slices.Backward(g.tx.ChoicesAt(position.Key(), g.winner, g.solution.ID)) {
		if other.Action == Override && other.ID != undone.ID {
			return other.Move
		}
	}
	bare := *g.scope
	bare.overrides = nil
	win, _ := bare.provenWin(position)
	return win.Move
}

func (m *merger) harmOfSkip(d Decision) string {
	for key, plies := range assumptionsOf(d) {
		position := key.Position()
		if _, proven := m.winAt(&position, d.Winner, db.Proven); proven || m.skipped[key] {
			continue
		}
		stored := m.winsOf(key)
		if i := slices.IndexFunc(stored, isSkip); i >= 0 && (d.Undone || stored[i].Plies < plies) {
			return fmt.Sprintf("a win in %d plies is assumed here", stored[i].Plies)
		}
	}
	for key := range assumptionsOf(d) {
		m.skipped[key] = !d.Undone
	}
	return ""
}

// suggest puts a decision before a person, once. For an undo, effect is the decision that it takes back.
func (m *merger) suggest(d, effect Decision, harm string) {
	if !m.tx.AddSuggestion(d) {
		return
	}
	m.summary.Suggestions++
	text := sideOf(d)
	if d.Action == Undo {
		text = fmt.Sprintf("%s takes back that %s", d.Author, sideOf(effect))
	}
	m.tx.PutReview(db.Review{
		Line: d.Line, Winner: d.Winner, Solution: m.solutionAround(effect), Reason: db.Suggestion,
		Text: text + ". Not taken: " + harm, Entered: time.Now(),
	})
}
