package search

import (
	"context"
	"errors"
	"slices"

	"lastpiece/board"
	"lastpiece/enginepool/uci"
)

// guideCredit is how many times dearer than its own favourite the prover may find the guide's move before it gives way.
const guideCredit = 64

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
	verdict, err := s.Adviser.Weigh(ctx, s.question, s.advice, s.guide)
	if errors.Is(err, uci.ErrNoEngine) || ctx.Err() != nil {
		return nil //nolint:nilerr // The guide's move stands, or the run is ending.
	}
	guidance.Rival, guidance.Overruled, guidance.Why = s.advice.Candidates[0].Move, verdict.ForEngine, verdict.Why
	return err
}
