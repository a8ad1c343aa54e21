package solverctl

import (
	"context"
	"errors"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool/uci"
)

// guideCredit is how many times dearer than its own favourite the prover may find the guide's move before it gives way.
const guideCredit = 64

// askGuide notes the guide's move at a node that has just been found open, in place of an earlier run's.
func (r *run) askGuide(n *node) {
	if n.goal.isRequest() || n.triesOverride() {
		return
	}
	move := board.NoMove
	if r.guide != nil && n.winnerToMove() {
		if move = r.guide.Move(n.line); move == board.NoMove && n.parent == nil {
			r.report.log(Warning, n.line, "the guide has no move here")
		}
	}
	n.followsGuide = move != board.NoMove || r.guide != nil && !n.winnerToMove()
	if move != n.work.Guidance.Move {
		n.work.Guidance, n.work.changed, n.reconsider = db.Guidance{Move: move}, true, true
	}
}

// learnGuide leaves a node to the usual work once the guide has given all that it has there.
func (n *node) learnGuide(s *search) {
	n.followsGuide, n.hardestFirst = s.moreToFollow || s.interrupted, s.hardestFirst
	if s.saved > 0 {
		n.work.Advanced = n.work.Effort
	}
}

// guideRank orders the defences of the guide's move by the guide's sizes.
func (n *node) guideRank(defence *node) int {
	if rank := slices.Index(n.hardestFirst, defence.line.Moves[len(defence.line.Moves)-1]); rank >= 0 && n.move == n.work.Guidance.Move {
		return rank
	}
	return len(n.hardestFirst)
}

// weighAgainstGuide settles a difference between the engine's advice and the guide, unless an earlier search has.
func (s *search) weighAgainstGuide(ctx context.Context) error {
	guidance := &s.guidance
	if s.guide == nil || s.guide.Move(s.line) == board.NoMove || len(s.advice.Candidates) == 0 || guidance.Rival == s.advice.Candidates[0].Move {
		return nil
	}
	verdict, err := s.adviser.Weigh(ctx, s.question, s.advice, s.guide)
	if errors.Is(err, uci.ErrNoEngine) || ctx.Err() != nil {
		return nil //nolint:nilerr // The guide's move stands, or the run is ending.
	}
	guidance.Rival, guidance.Overruled, guidance.Why = s.advice.Candidates[0].Move, verdict.ForEngine, verdict.Why
	return err
}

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
