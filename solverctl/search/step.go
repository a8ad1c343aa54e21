package search

import (
	"iter"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/solverctl/review"
)

// A step is a position on the way from a goal's root to a task.
type step struct {
	// node is nil until the position has been found open.
	*node
	goal  *goal
	above *step
	// move led here from above.
	move     board.Move
	position board.Position
	depth    board.Plies
	// trust is the least that closes the position.
	trust proof.Trust

	// choices counts the winner's choices above, and doubts those of them where only estimates speak for the move.
	choices, doubts int
	// share is the part of the goal's open work that waits on the position.
	share float64
	// belowWalk says that the guide has been followed to its ends from above.
	belowWalk bool

	// lead is the move that has a claim to the work here, where the winner is to move.
	lead lead
	// least is the price of a position that has yet to be searched for a shorter win.
	least proof.Nodes
}

// A status is what a descent makes of a position.
type status uint8

const (
	open status = iota
	// busy is open, with nothing to start below it for now.
	busy
	closed
	// skipped has nothing left below it but branches that a person has skipped.
	skipped
	// refuted has no win within the goal's length.
	refuted
	// hopeless is where the search has run out of lines, which is no refutation.
	hopeless
)

func (s status) isFailure() bool { return s == refuted || s == hopeless }
func (s status) isOpen() bool    { return s == open || s == busy }

func (s *step) then(move board.Move) *step {
	next := &step{
		goal: s.goal, above: s, move: move, position: s.position.After(move), depth: s.depth + 1, trust: s.trust,
		choices: s.choices, doubts: s.doubts, share: s.share, belowWalk: s.belowWalk || s.walked, least: s.least,
	}
	if s.needsProof {
		next.trust = proof.Proven
	}
	if s.hasChoice() {
		next.choices++
		if move != s.lead.move {
			next.doubts++
		}
	}
	return next
}

// upwards goes from the step to its goal's root.
func (s *step) upwards() iter.Seq[*step] {
	return func(yield func(*step) bool) {
		for at := s; at != nil && yield(at); at = at.above {
		}
	}
}

func (s *step) line() board.Line {
	moves := make([]board.Move, s.depth)
	for at := s; at.above != nil; at = at.above {
		moves[at.depth-1] = at.move
	}
	return s.goal.line.Then(moves...)
}

// within is the most plies that a win may take from here, if the goal is bounded.
func (s *step) within() board.Plies {
	if !s.goal.isBounded() {
		return 0
	}
	return s.goal.within - s.depth
}

func (s *step) nodeKey() nodeKey { return nodeKey{s.position.Key(), s.goal.winner, s.within()} }

func (s *step) winnerToMove() bool { return s.position.Turn() == s.goal.winner }

func (s *step) hasChoice() bool { return s.winnerToMove() && s.position.CountMoves() > 1 }

func (s *step) steer() review.Steer { return s.goal.steering[s.position.Key()] }

// followsLongWin reports that the position is a defender's, after the move of a proven win that is too long.
func (s *step) followsLongWin() bool {
	return s.above != nil && s.above.lead.tooLong && s.above.lead.move == s.move
}

// triesOverride reports whether the step's one task is to settle a person's move, whatever else wins there.
func (s *step) triesOverride() bool { return s.above == nil && s.goal.kind == overriding }

// searchesItself reports whether a request wants its effort spent on the position, and not on the lines below.
func (s *step) searchesItself() bool { return s.above == nil && s.goal.searchesRoot() }

// repeats reports whether the position has already occurred above.
func (s *step) repeats() bool {
	for at := s.above; at != nil && s.depth-at.depth <= s.position.Clock(); at = at.above {
		if at.position.Key() == s.position.Key() {
			return true
		}
	}
	return false
}

// failure is the status of a move that has failed at this clock, or else open.
func (s *step) failure(move board.Move) status { return s.failed[s.attempt(move)] }

func (s *step) attempt(move board.Move) attempt {
	return attempt{move, s.position.Clock(), s.goal.kind == raising}
}

func (s *step) fail(move board.Move, how status) {
	if s.failed == nil {
		s.failed = map[attempt]status{}
	}
	s.failed[s.attempt(move)] = how
}

func (s *step) canTry(move board.Move) bool {
	return move != board.NoMove && s.position.IsLegal(move) && s.failure(move) == open
}

// spent is what the prover has put into the position itself, in its own searches and in those from above.
func (s *step) spent() proof.Nodes {
	if s.above == nil {
		return s.Own
	}
	return s.Own + s.above.Option(s.move).Inherited
}

// limit is the length that a guide's walk from the step should keep to, or zero for none. The longest line of a
// win leaves the others plies to spare, and with those the prover is much quicker.
func (s *step) limit() board.Plies {
	if s.goal.isBounded() {
		return s.within()
	}
	var limit board.Plies
	for at := range s.upwards() {
		if at.winnerToMove() && at != s && s.doubts > at.doubts {
			break
		}
		if at.node != nil && at.stated > 0 {
			limit = max(limit, at.stated-(s.depth-at.depth))
		}
	}
	return limit
}
