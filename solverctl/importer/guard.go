package importer

import (
	"fmt"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/solution"
)

// A guard keeps imported decisions from lengthening or reopening one solution.
type guard struct {
	*solution.Scope
	// lengthened holds the positions from which an override makes a win longer than stored. It is nil if they are not known.
	lengthened map[board.Key]bool
}

// harmOf says how a solution of ours could suffer if a decision came into force, or were undone. It is empty if none can.
func (m *merger) harmOf(d record.Decision, acts bool) string {
	if !acts || m.options.TakeDecisions || d.Action == record.Approve {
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

func (m *merger) guardOf(sol record.Solution) guard {
	if _, made := m.guards[sol.ID]; !made {
		m.guards[sol.ID] = guard{solution.ScopeIn(m.Ledger, sol, sol.Winner), m.lengthened[sol.ID]}
	}
	return m.guards[sol.ID]
}

// findLengthened comes before the turns, since with thousands of overrides it takes longer than one.
func (m *merger) findLengthened(l *facts.Ledger) error {
	for _, sol := range l.Tx.Solutions().All() {
		if s := solution.ScopeIn(l, sol, sol.Winner); m.isOurs(sol.ID) && !s.HasPins {
			m.lengthened[sol.ID], _ = s.AboveOverrides()
		}
	}
	return nil
}

func (g guard) harmOfOverride(d record.Decision) string {
	position := d.Line.End()
	if d.Action != record.Override {
		return ""
	}
	played, proven := g.ProvenWin(&position)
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
	win, won := g.MinimaxGate(&position, move, proof.Proven)
	ours := fmt.Sprintf("%s wins by #%d", position.NumberedSAN(played.Move), position.EndsOnMove(played.Plies))
	isLengthened := func(key board.Key) bool { _, above := g.lengthened[key]; return above }
	switch {
	case !won:
		return fmt.Sprintf("%s is not proven, and %s", position.NumberedSAN(move), ours)
	case win.Plies > played.Plies:
		return fmt.Sprintf("%s takes until #%d, and %s", position.NumberedSAN(move), position.EndsOnMove(win.Plies), ours)
	case g.lengthened == nil || win.ShortestDTZ > played.ShortestDTZ && win.ShortestDTZ+position.Clock() > board.ClockLimit ||
		slices.ContainsFunc(proof.ChildKeys(position, move), isLengthened):
		return fmt.Sprintf("%s may take longer with the moves that are chosen below it, and %s", position.NumberedSAN(move), ours)
	}
	return ""
}

// moveWithout is the move that the solution would want in a proven position if an override were undone.
func (g guard) moveWithout(undone record.Decision, position *board.Position) board.Move {
	for _, other := range slices.Backward(g.Tx.Decisions().ChoicesAt(position.Key(), g.Winner, g.Solution.ID)) {
		if other.Action == record.Override && other.ID != undone.ID {
			return other.Move
		}
	}
	bare := *g.Scope
	bare.Overrides = nil
	win, _ := bare.ProvenWin(position)
	return win.Move
}

func (m *merger) harmOfSkip(d record.Decision) string {
	for key, plies := range review.AssumptionsOf(d) {
		position := key.Position()
		if _, proven := m.WinAt(&position, d.Winner, proof.Proven); proven || m.skipped[key] {
			continue
		}
		stored := m.WinsOf(key)
		if i := slices.IndexFunc(stored, facts.IsSkip); i >= 0 && (d.Undone || stored[i].Plies < plies) {
			return fmt.Sprintf("a win in %d plies is assumed here", stored[i].Plies)
		}
	}
	for key := range review.AssumptionsOf(d) {
		m.skipped[key] = !d.Undone
	}
	return ""
}

// suggest puts a decision before a person, once. For an undo, effect is the decision that it takes back.
func (m *merger) suggest(d, effect record.Decision, harm string) {
	if !m.Tx.Reviews().AddSuggestion(d) {
		return
	}
	m.summary.Suggestions++
	text := sideOf(d)
	if d.Action == record.Undo {
		text = fmt.Sprintf("%s takes back that %s", d.Author, sideOf(effect))
	}
	m.Tx.Reviews().PutReview(db.Review{
		Line: d.Line, Winner: d.Winner, Solution: solutionAround(m.Ledger, effect), Reason: record.Suggestion,
		Text: text + ". Not taken: " + harm, Entered: time.Now(),
	})
}
