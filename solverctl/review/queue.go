// Package review is where people steer: the queue of positions that wait for them, their decisions and their requests.
package review

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/solution"
)

// A Service keeps what people decide and request in one database.
type Service struct {
	Facts     *facts.Store
	Solutions *solution.Service
	// Author signs decisions and requests. When empty it is the user's login name.
	Author string
}

// An Entry is a position that waits for a person.
type Entry struct {
	Target solution.Target
	Reason record.Reason
	// Text says in a sentence what happened.
	Text string
	// Share is the part of the solution's open work that waits on the position, from 0 to 1.
	Share   float64
	Entered time.Time
	// Move is the machine's choice, which Approve keeps.
	Move board.Move
	// Effort is what has been spent on the position and below it.
	Effort     proof.Nodes
	Candidates []Candidate
	// Scores is the engine's score by depth. It is empty without an engine.
	Scores []ScorePoint
	// GuideMove is NoMove where no guide has advised, and EngineMove until the engine's has been weighed against it.
	// Why says in a sentence why Move was taken, and is empty without a guide's move.
	GuideMove, EngineMove board.Move
	Why                   string
	// SuggestedMove is the move that an imported file would have played, if that is why the position waits.
	SuggestedMove board.Move
}

// A Candidate is a move that the winner might play, as the prover and the engine see it.
type Candidate struct {
	Move board.Move
	SAN  string
	// State is that of the position after the move.
	State solution.State
	// Effort is what has been spent below the move. Estimate is the prover's figure of what is left, or zero.
	Effort, Estimate proof.Nodes
	// Score is the engine's, as in "+3.20" or "#12", or empty. Depth is that of its search.
	Score string
	Depth int
}

// A ScorePoint is the engine's score for the winner at one depth.
type ScorePoint struct {
	Depth int
	// Pawns is the score for a plot, on which mates lie beyond every other score.
	Pawns float64
	Score string
}

// plotLimit is the height of a mate in the plot of scores, in pawns.
const plotLimit = 30

// Queue lists the review queue of every solution, first the position on which the most waits.
func (w *Service) Queue(ctx context.Context) (reviews []Entry, err error) {
	err = w.Facts.Read(ctx, func(l *facts.Ledger) error {
		for _, entry := range l.Tx.Reviews().All() {
			sol, _ := solution.WithID(l, entry.Solution)
			if s := solution.ScopeIn(l, sol, entry.Winner); stillMatters(s, entry) {
				reviews = append(reviews, describe(s, entry))
			}
		}
		return nil
	})
	return reviews, err
}

// stillMatters is false for an entry whose position, or one on the way to it, has been settled or skipped since.
func stillMatters(s *solution.Scope, entry db.Review) bool {
	if entry.Reason == record.ResistsShorter || entry.Reason.FromPeople() {
		return true
	}
	for _, position := range slices.Backward(board.PositionsOn(entry.Line)) {
		if move, overridden := s.Overrides[position.Key()]; overridden {
			// An override is tried whatever else wins.
			next := position.After(move)
			return !IsSettled(s, &next)
		}
		if IsSettled(s, &position) || isSkipped(s, &position) {
			return false
		}
		if s.Solution.ID == 0 || position == s.Solution.Root.End() {
			break
		}
	}
	return true
}

// isSkipped tells a person's skip from the like assumption of an imported book, which the loop works on.
func isSkipped(s *solution.Scope, position *board.Position) bool {
	return position.Turn() == s.Winner && slices.ContainsFunc(s.WinsOf(position.Key()), facts.IsSkip) &&
		SteeringOf(s.Tx.Decisions().Steering(s.Winner, s.Solution.ID))[position.Key()].Skipped
}

func IsSettled(s *solution.Scope, position *board.Position) bool {
	_, proven := s.WinAt(position, s.Winner, proof.Proven)
	return proven || s.BoundAt(position, s.Winner) == db.Never
}

// Candidates gives what a Review shows, for any position with the winner to move. It has no Reason unless it is queued.
func (w *Service) Candidates(ctx context.Context, target solution.Target) (review Entry, err error) {
	position := target.Line.End()
	err = w.Solutions.Within(ctx, target, func(s *solution.Scope) error {
		entry := db.Review{}
		for _, queued := range s.Tx.Reviews().All() {
			if end := queued.Line.End(); end.Key() == position.Key() && queued.Winner == s.Winner && stillMatters(s, queued) {
				entry = queued
			}
		}
		entry.Line = target.Line
		review = describe(s, entry)
		return nil
	})
	return review, err
}

func describe(s *solution.Scope, entry db.Review) Entry {
	position := entry.Line.End()
	review := Entry{
		Target: solution.Target{Line: entry.Line, Winner: s.Winner, Solution: s.Solution.Name},
		Reason: entry.Reason, Text: entry.Text, Share: entry.Share, Entered: entry.Entered,
	}
	if entry.Reason == record.Suggestion {
		review.SuggestedMove = s.Tx.Reviews().SuggestedMove(position.Key(), s.Winner)
	}
	work, _ := s.Tx.Search().Work(position.Key(), s.Winner)
	review.Effort = work.Effort
	if position.Turn() != s.Winner || position.Outcome() != board.Ongoing {
		return review
	}
	// Stored analyses need no engine.
	analysis, _ := advice.New(advice.Config{Endgames: s.Endgames}).Stored(s.Tx, position)
	for _, point := range analysis.History {
		review.Scores = append(review.Scores, ScorePoint{int(point.Depth), point.Score.Pawns(plotLimit), point.Score.String()})
	}
	review.Move = s.Result(&position).Move
	review.Candidates = candidates(s, &position, work, analysis, review.Move)
	if best := review.Candidates[0]; review.Move == board.NoMove && best.State != solution.Refuted && (best.Score != "" || best.Estimate > 0) {
		review.Move = best.Move
	}
	review.GuideMove, review.EngineMove, review.Why = work.Guidance.Move, work.Guidance.Rival, explainChoice(work.Guidance, review.Move)
	return review
}

// candidates lists every legal move: the chosen one, then in the engine's order, then in the prover's.
func candidates(s *solution.Scope, position *board.Position, work db.Work, analysis advice.Advice, chosen board.Move) (candidates []Candidate) {
	rank, options := map[board.Move]int{}, map[board.Move]db.Option{}
	for _, move := range position.Moves() {
		next := position.After(move)
		candidate := Candidate{Move: move, SAN: position.SAN(move), State: s.Result(&next).State}
		if i := slices.IndexFunc(work.Options, func(o db.Option) bool { return o.Move == move }); i >= 0 {
			options[move] = work.Options[i]
			candidate.Effort, candidate.Estimate = work.Options[i].Spent(), work.Options[i].Estimate
		}
		rank[move] = len(analysis.Candidates)
		if i := slices.IndexFunc(analysis.Candidates, func(c advice.Candidate) bool { return c.Move == move }); i >= 0 {
			rank[move], candidate.Score, candidate.Depth = i, analysis.Candidates[i].ScoreText(), int(analysis.Candidates[i].Depth)
		}
		if move == chosen {
			rank[move] = -1
		} else if candidate.State == solution.Refuted {
			rank[move] = len(analysis.Candidates) + 1
		}
		candidates = append(candidates, candidate)
	}
	slices.SortFunc(candidates, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(rank[a.Move], rank[b.Move]), db.ByPromise(options[a.Move], options[b.Move]),
			cmp.Compare(cmp.Or(a.Estimate, Unrated), cmp.Or(b.Estimate, Unrated)), cmp.Compare(a.SAN, b.SAN))
	})
	return candidates
}

// Unrated is the estimate of a move that the prover has said nothing of, or has run out of lines for.
const Unrated = 1 << 60

// explainChoice says why the move in hand is or is not the guide's.
func explainChoice(guidance db.Guidance, chosen board.Move) string {
	switch {
	case guidance.Move == board.NoMove:
		return ""
	case guidance.Overruled && chosen == guidance.Rival, guidance.Favours(chosen) && guidance.Why != "":
		return guidance.Why
	case guidance.Favours(chosen):
		return "The guide's move comes first, and the engine has not been asked."
	}
	return "Another move is in hand: a person chose it, or the prover finds it far cheaper."
}
