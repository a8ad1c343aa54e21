package review

import (
	"context"
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/solverctl/solution"
)

// An OverrideOutcome says what has become of a person's move.
type OverrideOutcome struct {
	// Line leads to the position in which Row is the move.
	Line board.Line
	solution.Row
	// Shortest is the length of the shortest proven win in that position, or zero.
	Shortest board.Plies
}

// listedOverrides keeps a report to a screen, and its cost to a moment.
const listedOverrides = 10

// Overrides gives the outcomes of the latest overrides at and below the target, the newest first.
func (w *Service) Overrides(ctx context.Context, target solution.Target) (outcomes []OverrideOutcome, err error) {
	err = w.Solutions.Within(ctx, target, func(s *solution.Scope) error {
		overrides := OverridesBelow(target.Line, s.Solution, s.Tx.Decisions().Steering(s.Winner, s.Solution.ID))
		for _, override := range overrides[:min(len(overrides), listedOverrides)] {
			outcomes = append(outcomes, OutcomeOf(s, override))
		}
		return nil
	})
	return outcomes, err
}

func OutcomeOf(s *solution.Scope, override record.Decision) OverrideOutcome {
	position := override.Line.End()
	shortest, _ := s.WinAt(&position, s.Winner, proof.Proven)
	return OverrideOutcome{override.Line, s.Row(&position, override.Move), shortest.Plies}
}

// OverridesBelow lists the latest override of each position at or below the end of a line, the newest first.
func OverridesBelow(line board.Line, solution record.Solution, decisions []record.Decision) (overrides []record.Decision) {
	target, root := line.End(), solution.Root.End()
	seen := map[board.Key]bool{}
	for _, decision := range slices.Backward(decisions) {
		keys := board.KeysOf(board.PositionsOn(decision.Line))
		end := keys[len(keys)-1]
		if decision.Action != record.Override || seen[end] {
			continue
		}
		seen[end] = true
		if slices.Contains(keys, target.Key()) || decision.Solution == solution.ID && solution.ID != 0 && target.Key() == root.Key() {
			overrides = append(overrides, decision)
		}
	}
	return overrides
}

// String is as in "2. Ba6 is played: #21, where the shortest known win is #19".
func (o OverrideOutcome) String() string {
	position := o.Line.End()
	move, after := position.NumberedSAN(o.Move), position.After(o.Move)
	switch {
	case o.Refutation != board.NoMove:
		return fmt.Sprintf("%s is refuted by %s, and is not played", move, after.NumberedSAN(o.Refutation))
	case o.Defence != board.NoMove:
		return fmt.Sprintf("%s is refuted, with no win after %s, and is not played", move, after.NumberedSAN(o.Defence))
	case o.After.State == solution.Refuted:
		return move + " is refuted, and is not played"
	case o.After.State != solution.Proven:
		return move + " is not proven yet"
	case o.Shortest > 0 && o.Shortest <= o.After.Plies:
		return fmt.Sprintf("%s is played: %s, where the shortest known win is #%d", move, o.After.Headline(after), position.EndsOnMove(o.Shortest))
	}
	return fmt.Sprintf("%s is played: %s", move, o.After.Headline(after))
}
