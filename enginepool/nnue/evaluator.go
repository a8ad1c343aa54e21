package nnue

import "lastpiece/board"

// A Cost is the effort estimated for proving and for refuting the win behind a move. Both are at least 1.
type Cost struct{ Proof, Disproof Effort }

// An Estimate is what the net makes of a move.
type Estimate struct {
	Cost
	// Penalty is the factor by which the move counts as dearer among its rivals, for looking wrong or, if it is the
	// winner's, long. Unlike the cost it is not replaced by what the search finds.
	Penalty Effort
	// Plies is the length of the win that a search would first find with the move, if there is one.
	Plies float32
}

// An Evaluator applies a net. It holds scratch space, so each thread needs its own.
type Evaluator struct {
	// Inputs describe the position that was evaluated last.
	Inputs
	// Net, when set, replaces the built-in net of its variant.
	Net *Net
	// Unlifted leaves the costs as the net has learned them, for searches that it will learn from in turn.
	Unlifted bool

	scores    []score
	estimates []Estimate
}

// Evaluate estimates each move. There must be at least one. The result is valid until the next call.
func (e *Evaluator) Evaluate(s Situation, moves []board.Move, history *HistoryKeys) []Estimate {
	e.Describe(s, moves)
	history.describe(moves, e.Moves)
	if len(e.scores) < len(moves) {
		e.scores, e.estimates = make([]score, cap(e.Moves)), make([]Estimate, cap(e.Moves))
	}
	net := e.Net
	if net == nil || net.Variant() != s.Position.Variant() {
		net = BuiltIn(s.Position.Variant())
	}
	scores, estimates := e.scores[:len(moves)], e.estimates[:len(moves)]
	net.evaluate(&net.heads[flag(e.Defending)], e.Position, e.Moves, scores)
	c := calibrations[s.Position.Variant()][flag(e.Defending)]
	if e.Unlifted {
		c.lift = score{}
	}
	estimate(scores, estimates, &c)
	return estimates
}
