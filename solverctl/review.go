package solverctl

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/advice"
)

// A Review is a position that waits for a person.
type Review struct {
	Target Target
	Reason Reason
	// Text says in a sentence what happened.
	Text string
	// Share is the part of the solution's open work that waits on the position, from 0 to 1.
	Share   float64
	Entered time.Time
	// Move is the machine's choice, which Approve keeps.
	Move board.Move
	// Effort is what has been spent on the position and below it.
	Effort     enginepool.Nodes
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
	State State
	// Effort is what has been spent below the move. Estimate is the prover's guess of what is left, or zero.
	Effort, Estimate enginepool.Nodes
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

// Reviews lists the review queue of every solution, first the position on which the most waits.
func (w *Workbench) Reviews(ctx context.Context) (reviews []Review, err error) {
	err = w.read(ctx, func(l *ledger) error {
		for _, entry := range l.tx.Reviews() {
			solution, _ := l.solutionWithID(entry.Solution)
			if s := l.scopeIn(solution, entry.Winner); s.stillMatters(entry) {
				reviews = append(reviews, s.review(entry))
			}
		}
		return nil
	})
	return reviews, err
}

// stillMatters is false for an entry whose position, or one on the way to it, has been settled or skipped since.
func (s *scope) stillMatters(entry db.Review) bool {
	if entry.Reason == db.ResistsShorter || entry.Reason.FromPeople() {
		return true
	}
	for _, position := range slices.Backward(positionsOn(entry.Line)) {
		if move, overridden := s.overrides[position.Key()]; overridden {
			// An override is tried whatever else wins.
			next := position.After(move)
			return !s.isSettled(&next)
		}
		if s.isSettled(&position) || s.isSkipped(&position) {
			return false
		}
		if s.solution.ID == 0 || position == s.solution.Root.End() {
			break
		}
	}
	return true
}

// isSkipped tells a person's skip from the like assumption of an imported book, which the loop works on.
func (s *scope) isSkipped(position *board.Position) bool {
	return position.Turn() == s.winner && slices.ContainsFunc(s.winsOf(position.Key()), isSkip) &&
		steeringOf(s.tx.Steering(s.winner, s.solution.ID))[position.Key()].skipped
}

func (s *scope) isSettled(position *board.Position) bool {
	_, proven := s.winAt(position, s.winner, db.Proven)
	return proven || s.boundAt(position, s.winner) == db.Never
}

// Candidates gives what a Review shows, for any position with the winner to move. It has no Reason unless it is queued.
func (w *Workbench) Candidates(ctx context.Context, target Target) (review Review, err error) {
	position := target.Line.End()
	err = w.within(ctx, target, func(s *scope) error {
		entry := db.Review{}
		for _, queued := range s.tx.Reviews() {
			if end := queued.Line.End(); end.Key() == position.Key() && queued.Winner == s.winner && s.stillMatters(queued) {
				entry = queued
			}
		}
		entry.Line = target.Line
		review = s.review(entry)
		return nil
	})
	return review, err
}

func (s *scope) review(entry db.Review) Review {
	position := entry.Line.End()
	review := Review{
		Target: Target{Line: entry.Line, Winner: s.winner, Solution: s.solution.Name},
		Reason: entry.Reason, Text: entry.Text, Share: entry.Share, Entered: entry.Entered,
	}
	if entry.Reason == db.Suggestion {
		review.SuggestedMove = s.tx.SuggestedMove(position.Key(), s.winner)
	}
	work, _ := s.tx.Work(position.Key(), s.winner)
	review.Effort = enginepool.Nodes(work.Effort)
	if position.Turn() != s.winner || position.Outcome() != board.Ongoing {
		return review
	}
	// Stored analyses need no engine.
	analysis, _ := advice.New(advice.Config{Endgames: s.endgames}).Stored(s.tx, position)
	for _, point := range analysis.History {
		review.Scores = append(review.Scores, ScorePoint{int(point.Depth), point.Score.Pawns(plotLimit), point.Score.String()})
	}
	review.Move = s.result(&position).Move
	review.Candidates = s.candidates(&position, work, analysis, review.Move)
	if best := review.Candidates[0]; review.Move == board.NoMove && best.State != Refuted && (best.Score != "" || best.Estimate > 0) {
		review.Move = best.Move
	}
	review.GuideMove, review.EngineMove, review.Why = work.Guidance.Move, work.Guidance.Rival, explainChoice(work.Guidance, review.Move)
	return review
}

// candidates lists every legal move: the chosen one, then in the engine's order, then in the prover's.
func (s *scope) candidates(position *board.Position, work db.Work, analysis advice.Advice, chosen board.Move) (candidates []Candidate) {
	rank := map[board.Move]int{}
	for _, move := range position.Moves() {
		next := position.After(move)
		candidate := Candidate{Move: move, SAN: position.SAN(move), State: s.result(&next).State}
		if i := slices.IndexFunc(work.Options, func(o db.Option) bool { return o.Move == move }); i >= 0 {
			candidate.Effort, candidate.Estimate = enginepool.Nodes(work.Options[i].Effort), enginepool.Nodes(work.Options[i].Estimate)
		}
		rank[move] = len(analysis.Candidates)
		if i := slices.IndexFunc(analysis.Candidates, func(c advice.Candidate) bool { return c.Move == move }); i >= 0 {
			rank[move], candidate.Score, candidate.Depth = i, analysis.Candidates[i].ScoreText(), int(analysis.Candidates[i].Depth)
		}
		if move == chosen {
			rank[move] = -1
		} else if candidate.State == Refuted {
			rank[move] = len(analysis.Candidates) + 1
		}
		candidates = append(candidates, candidate)
	}
	slices.SortFunc(candidates, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(rank[a.Move], rank[b.Move]),
			cmp.Compare(cmp.Or(a.Estimate, unrated), cmp.Or(b.Estimate, unrated)), cmp.Compare(a.SAN, b.SAN))
	})
	return candidates
}
