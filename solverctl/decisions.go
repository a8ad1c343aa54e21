package solverctl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"lastpiece/board"
	"lastpiece/db"
)

const (
	// maxNoteLength is in characters: some twenty pages.
	maxNoteLength = 50_000
	// MaxAssumedPlies is several times the longest known win.
	MaxAssumedPlies board.Plies = 2000
)

// A Ruling is a decision to be made.
type Ruling struct {
	// Action is Approve, Override, MoreTime, Skip or Note.
	Action Action
	// Move is needed by Override. Approve takes the machine's choice when it is NoMove.
	Move board.Move
	// Plies is the length that Skip assumes from the position.
	Plies board.Plies
	// Text is needed by Note, and may go with any action.
	Text string
}

// Decide records a decision on any position. A run notices it within a second, in any process.
func (w *Workbench) Decide(ctx context.Context, target Target, ruling Ruling) (decision Decision, err error) {
	err = w.write(ctx, func(l *ledger) error {
		s, err := l.scopeOf(target)
		if err != nil {
			return err
		}
		if decision, err = s.decisionFor(target.Line, ruling); err != nil {
			return fmt.Errorf("%w: %w", ErrBadDecision, err)
		}
		decision.Author = w.author()
		decision = l.tx.AddDecision(decision)
		if position := target.Line.End(); decision.Action != Note {
			l.tx.DeleteReview(position.Key(), target.Winner)
		}
		l.apply(decision)
		return nil
	})
	if err != nil {
		return Decision{}, err
	}
	return decision, w.store.Sync(context.WithoutCancel(ctx))
}

// decisionFor checks a ruling against its position.
func (s *scope) decisionFor(line board.Line, ruling Ruling) (Decision, error) {
	position := line.End()
	decision := Decision{Action: ruling.Action, Solution: s.solution.ID, Line: line, Winner: s.winner, Text: strings.TrimSpace(ruling.Text)}
	if utf8.RuneCountInString(decision.Text) > maxNoteLength {
		return decision, fmt.Errorf("the text is longer than %d characters", maxNoteLength)
	}
	if ruling.Action != Note && position.Outcome() != board.Ongoing {
		return decision, fmt.Errorf("the game is over in %s", position.FEN())
	}
	var err error
	switch ruling.Action {
	case Approve, Override:
		decision.Move, err = s.checkedMove(line, ruling)
	case Skip:
		decision.Plies, err = ruling.Plies, s.checkSkip(&position, ruling.Plies)
	case Note:
		if decision.Text == "" {
			err = errors.New("the note is empty")
		}
	case MoreTime:
	default:
		err = fmt.Errorf("%q is not something to decide", ruling.Action)
	}
	return decision, err
}

func (s *scope) checkedMove(line board.Line, ruling Ruling) (board.Move, error) {
	position, move := line.End(), ruling.Move
	if position.Turn() != s.winner {
		return move, fmt.Errorf("%s is to move, and only %s's moves are chosen", position.Turn().Title(), s.winner.Title())
	}
	if move == board.NoMove && ruling.Action == Approve {
		move = s.review(db.Review{Line: line}).Move
	}
	switch {
	case move == board.NoMove && ruling.Action == Approve:
		return move, errors.New("no move has been chosen there yet")
	case move == board.NoMove:
		return move, errors.New("an override needs a move")
	case !position.IsLegal(move):
		return move, fmt.Errorf("%s is %w in %s", move, board.ErrIllegalMove, position.FEN())
	}
	return move, nil
}

func (s *scope) checkSkip(position *board.Position, plies board.Plies) error {
	switch result := s.result(position); {
	case result.State == Proven || result.State == Refuted:
		return fmt.Errorf("the position is %s, so there is nothing to skip", result.State)
	case plies < max(result.AtLeast, 2):
		return fmt.Errorf("the assumed length must be at least %d plies", max(result.AtLeast, 2))
	case plies > MaxAssumedPlies:
		return fmt.Errorf("the assumed length must be at most %d plies", MaxAssumedPlies)
	}
	return nil
}

// apply brings the facts in line with decisions that have just been made or undone.
func (l *ledger) apply(decisions ...Decision) {
	var skips []Decision
	for _, decision := range decisions {
		if decision.Undone && takesSides(decision) {
			l.tx.DeleteReviewFor(new(decision.Line.End()).Key(), decision.Winner, db.Clash)
		}
		switch decision.Action {
		case Override:
			l.tx.Advance(db.Pinned)
			clear(l.overridesIn)
		case Skip:
			skips = append(skips, decision)
		}
	}
	if len(skips) > 0 {
		l.reassume(skips)
	}
}

// assumptionsOf gives the lengths that a skip assumes. At the defender's turn it skips every defence.
func assumptionsOf(decision Decision) map[board.Key]board.Plies {
	if decision.Action != Skip {
		return nil
	}
	position := decision.Line.End()
	if position.Turn() == decision.Winner {
		return map[board.Key]board.Plies{position.Key(): decision.Plies}
	}
	assumptions := map[board.Key]board.Plies{}
	for _, defended := range successors(&position) {
		if defended.Outcome() == board.Ongoing {
			assumptions[defended.Key()] = decision.Plies - 1
		}
	}
	return assumptions
}

// isSkip reports whether a win is the length that a skip assumes, which alone has no move.
func isSkip(w db.Win) bool { return w.Move == board.NoMove }

// reassume gives each position that the skips concern the length of the latest skip in force there, or none.
func (l *ledger) reassume(skips []Decision) {
	concerned := map[board.Key]board.Plies{}
	for _, skip := range skips {
		maps.Copy(concerned, assumptionsOf(skip))
	}
	for key := range concerned {
		l.withdraw(key, isSkip)
	}
	for _, decision := range slices.Backward(l.tx.Skips()) {
		for key, plies := range assumptionsOf(decision) {
			if _, ok := concerned[key]; ok {
				delete(concerned, key)
				l.addHearsay(key, db.Win{Plies: plies, Quiet: 1, Haste: 1, Trust: db.Assumed}, "skipped by "+decision.Author)
			}
		}
	}
	for _, skip := range skips {
		l.backUpLine(skip.Line, skip.Winner)
	}
}

// Undo takes back the decision whose id starts with id, or the latest one in force when id is empty. It returns that decision.
func (w *Workbench) Undo(ctx context.Context, id DecisionID) (undone Decision, err error) {
	err = w.write(ctx, func(l *ledger) error {
		if undone, err = findDecision(l.tx.Decisions(), id); err != nil {
			return fmt.Errorf("%w: %w", ErrBadDecision, err)
		}
		l.tx.AddDecision(Decision{
			Author: w.author(), Action: Undo, Solution: undone.Solution, Line: undone.Line, Winner: undone.Winner, Undoes: undone.ID,
		})
		undone.Undone = true
		l.apply(undone)
		return nil
	})
	if err != nil {
		return Decision{}, err
	}
	return undone, w.store.Sync(context.WithoutCancel(ctx))
}

func findDecision(decisions []Decision, id DecisionID) (Decision, error) {
	prefix := strings.ToLower(strings.TrimSpace(string(id)))
	if prefix == "" {
		for _, decision := range slices.Backward(decisions) {
			if decision.Action != Undo && !decision.Undone {
				return decision, nil
			}
		}
		return Decision{}, errors.New("there is nothing to undo")
	}
	matches := slices.DeleteFunc(decisions, func(d Decision) bool { return !strings.HasPrefix(string(d.ID), prefix) })
	switch {
	case len(matches) == 0:
		return Decision{}, fmt.Errorf("no decision has the id %q", id)
	case len(matches) > 1:
		return Decision{}, fmt.Errorf("%d decisions have an id that starts with %q", len(matches), id)
	case matches[0].Action == Undo:
		return Decision{}, fmt.Errorf("%q is itself an undo; make the decision again instead", id)
	case matches[0].Undone:
		return Decision{}, fmt.Errorf("%q has been undone already", id)
	}
	return matches[0], nil
}

// Decisions lists every decision, the oldest first.
func (w *Workbench) Decisions(ctx context.Context) (decisions []Decision, err error) {
	err = w.store.View(ctx, func(tx *db.Tx) error {
		decisions = tx.Decisions()
		return nil
	})
	return decisions, err
}
