package review

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/user"
	"slices"
	"strings"
	"unicode/utf8"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

const (
	// MaxNoteLength is in characters: some twenty pages.
	MaxNoteLength = 50_000
	// MaxAssumedPlies is several times the longest known win.
	MaxAssumedPlies board.Plies = 2000
)

// A Ruling is a decision to be made.
type Ruling struct {
	// Action is Approve, Override, Try, MoreTime, Skip or Note.
	Action record.Action
	// Move is needed by Override. Approve takes the machine's choice when it is NoMove.
	Move board.Move
	// Plies is the length that Skip assumes from the position.
	Plies board.Plies
	// Text is needed by Note, and may go with any action.
	Text string
}

// Decide records a decision on any position. A run notices it within a second, in any process.
func (w *Service) Decide(ctx context.Context, target solution.Target, ruling Ruling) (decision record.Decision, err error) {
	err = w.Facts.Write(ctx, func(l *facts.Ledger) error {
		s, err := solution.ScopeOf(l, target)
		if err != nil {
			return err
		}
		if decision, err = decisionFor(s, target.Line, ruling); err != nil {
			return fmt.Errorf("%w: %w", ErrBadDecision, err)
		}
		decision.Author = w.author()
		decision = l.Tx.Decisions().AddDecision(decision)
		if position := target.Line.End(); decision.Action != record.Note && decision.Action != record.Try {
			l.Tx.Reviews().DeleteReview(position.Key(), target.Winner)
		}
		Apply(l, decision)
		return nil
	})
	if err != nil {
		return record.Decision{}, err
	}
	return decision, w.Facts.DB.Sync(context.WithoutCancel(ctx))
}

// decisionFor checks a ruling against its position.
func decisionFor(s *solution.Scope, line board.Line, ruling Ruling) (record.Decision, error) {
	position := line.End()
	decision := record.Decision{Action: ruling.Action, Solution: s.Solution.ID, Line: line, Winner: s.Winner, Text: strings.TrimSpace(ruling.Text)}
	if utf8.RuneCountInString(decision.Text) > MaxNoteLength {
		return decision, fmt.Errorf("the text is longer than %d characters", MaxNoteLength)
	}
	if ruling.Action != record.Note && position.Outcome() != board.Ongoing {
		return decision, fmt.Errorf("the game is over in %s", position.FEN())
	}
	var err error
	switch ruling.Action {
	case record.Approve, record.Override, record.Try:
		decision.Move, err = checkedMove(s, line, ruling)
	case record.Skip:
		decision.Plies, err = ruling.Plies, checkSkip(s, &position, ruling.Plies)
	case record.Note:
		if decision.Text == "" {
			err = errors.New("the note is empty")
		}
	case record.MoreTime:
	default:
		err = fmt.Errorf("%q is not something to decide", ruling.Action)
	}
	return decision, err
}

func checkedMove(s *solution.Scope, line board.Line, ruling Ruling) (board.Move, error) {
	position, move := line.End(), ruling.Move
	if position.Turn() != s.Winner {
		return move, fmt.Errorf("%s is to move, and only %s's moves are chosen", position.Turn().Title(), s.Winner.Title())
	}
	if move == board.NoMove && ruling.Action == record.Approve {
		move = describe(s, db.Review{Line: line}).Move
	}
	switch {
	case move == board.NoMove && ruling.Action == record.Approve:
		return move, errors.New("no move has been chosen there yet")
	case move == board.NoMove:
		return move, errors.New("an override needs a move")
	case !position.IsLegal(move):
		return move, fmt.Errorf("%s is %w in %s", move, board.ErrIllegalMove, position.FEN())
	}
	return move, nil
}

func checkSkip(s *solution.Scope, position *board.Position, plies board.Plies) error {
	switch result := s.Result(position); {
	case result.State == solution.Proven || result.State == solution.Refuted:
		return fmt.Errorf("the position is %s, so there is nothing to skip", result.State)
	case plies < max(result.AtLeast, 2):
		return fmt.Errorf("the assumed length must be at least %d plies", max(result.AtLeast, 2))
	case plies > MaxAssumedPlies:
		return fmt.Errorf("the assumed length must be at most %d plies", MaxAssumedPlies)
	}
	return nil
}

// Apply brings the facts in line with decisions that have just been made or undone.
func Apply(l *facts.Ledger, decisions ...record.Decision) {
	var skips []record.Decision
	for _, decision := range decisions {
		if decision.Undone && TakesSides(decision) {
			l.Tx.Reviews().DeleteReviewFor(new(decision.Line.End()).Key(), decision.Winner, record.Clash)
		}
		switch decision.Action {
		case record.Override:
			l.Tx.Advance(db.Pinned)
		case record.Skip:
			skips = append(skips, decision)
		}
	}
	if len(skips) > 0 {
		reassume(l, skips)
	}
}

// AssumptionsOf gives the lengths that a skip assumes. At the defender's turn it skips every defence.
func AssumptionsOf(decision record.Decision) map[board.Key]board.Plies {
	if decision.Action != record.Skip {
		return nil
	}
	position := decision.Line.End()
	if position.Turn() == decision.Winner {
		return map[board.Key]board.Plies{position.Key(): decision.Plies}
	}
	assumptions := map[board.Key]board.Plies{}
	for _, defended := range board.Successors(&position) {
		if defended.Outcome() == board.Ongoing {
			assumptions[defended.Key()] = decision.Plies - 1
		}
	}
	return assumptions
}

// reassume gives each position that the skips concern the length of the latest skip in force there, or none.
func reassume(l *facts.Ledger, skips []record.Decision) {
	concerned := map[board.Key]board.Plies{}
	for _, skip := range skips {
		maps.Copy(concerned, AssumptionsOf(skip))
	}
	for key := range concerned {
		l.Withdraw(key, facts.IsSkip)
	}
	for _, decision := range slices.Backward(l.Tx.Decisions().Skips()) {
		for key, plies := range AssumptionsOf(decision) {
			if _, ok := concerned[key]; ok {
				delete(concerned, key)
				l.AddUnproven(key, proof.Win{Plies: plies, DTZ: 1, ShortestDTZ: 1, Trust: proof.Assumed}, "skipped by "+decision.Author)
			}
		}
	}
	for _, skip := range skips {
		l.BackUpLine(skip.Line, skip.Winner)
	}
}

// Undo takes back the decision whose id starts with id, or the latest one in force when id is empty. It returns that decision.
func (w *Service) Undo(ctx context.Context, id record.DecisionID) (undone record.Decision, err error) {
	err = w.Facts.Write(ctx, func(l *facts.Ledger) error {
		if undone, err = findDecision(l.Tx.Decisions().All(), id); err != nil {
			return fmt.Errorf("%w: %w", ErrBadDecision, err)
		}
		l.Tx.Decisions().AddDecision(record.Decision{
			Author: w.author(), Action: record.Undo, Solution: undone.Solution, Line: undone.Line, Winner: undone.Winner, Undoes: undone.ID,
		})
		undone.Undone = true
		Apply(l, undone)
		return nil
	})
	if err != nil {
		return record.Decision{}, err
	}
	return undone, w.Facts.DB.Sync(context.WithoutCancel(ctx))
}

func findDecision(decisions []record.Decision, id record.DecisionID) (record.Decision, error) {
	prefix := strings.ToLower(strings.TrimSpace(string(id)))
	if prefix == "" {
		for _, decision := range slices.Backward(decisions) {
			if decision.Action != record.Undo && !decision.Undone {
				return decision, nil
			}
		}
		return record.Decision{}, errors.New("there is nothing to undo")
	}
	matches := slices.DeleteFunc(decisions, func(d record.Decision) bool { return !strings.HasPrefix(string(d.ID), prefix) })
	switch {
	case len(matches) == 0:
		return record.Decision{}, fmt.Errorf("no decision has the id %q", id)
	case len(matches) > 1:
		return record.Decision{}, fmt.Errorf("%d decisions have an id that starts with %q", len(matches), id)
	case matches[0].Action == record.Undo:
		return record.Decision{}, fmt.Errorf("%q is itself an undo; make the decision again instead", id)
	case matches[0].Undone:
		return record.Decision{}, fmt.Errorf("%q has been undone already", id)
	}
	return matches[0], nil
}

// Decisions lists every decision, the oldest first.
func (w *Service) Decisions(ctx context.Context) (decisions []record.Decision, err error) {
	err = w.Facts.DB.View(ctx, func(tx *db.Tx) error {
		decisions = tx.Decisions().All()
		return nil
	})
	return decisions, err
}

// TakesSides reports whether a decision says how its position is to be won, so that another can contradict it.
func TakesSides(d record.Decision) bool {
	return d.Action == record.Approve || d.Action == record.Override || d.Action == record.Skip
}

// ErrBadDecision is returned by Decide and Undo for a decision that does not fit its position.
var ErrBadDecision = errors.New("cannot record the decision")

func (w *Service) author() string {
	if w.Author != "" {
		return w.Author
	}
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return "unknown"
}
