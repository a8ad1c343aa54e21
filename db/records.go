// Package db is the store.
package db

import (
	"errors"
	"time"

	"lastpiece/board"
)

// The ways in which a file cannot be used.
var (
	ErrNotOurs = errors.New("not a Lastpiece database")
	ErrNewer   = errors.New("written by a newer release of Lastpiece")
	ErrLocked  = errors.New("another Lastpiece is solving this file")
)

// A SolutionID names a solution within one file. Zero is no solution.
type SolutionID int64

// An Objective is what a solution is made small in.
type Objective string

// The objectives.
const (
	ForLength    Objective = "length"
	ForPositions Objective = "positions"
)

// A Solution is a root and a winner. Its moves are the facts that the root reaches, and its own pins.
type Solution struct {
	ID        SolutionID
	Name      string
	Tags      []string
	Root      board.Line
	Winner    board.Color
	Objective Objective
	// MaxPlies limits the length of a solution that is made small in positions. Zero sets no limit.
	MaxPlies board.Plies
	Created  time.Time
	// Spent is the time for which it has been solved and shortened.
	Spent time.Duration
}

// A DecisionID is unique across files.
type DecisionID string

// An Action is what a person decided.
type Action string

// The actions.
const (
	Approve  Action = "approve"
	Override Action = "override"
	MoreTime Action = "more-time"
	Skip     Action = "skip"
	Note     Action = "note"
	Undo     Action = "undo"
)

// A Decision is a person's word on a position. It is never changed or removed.
type Decision struct {
	ID     DecisionID
	Time   time.Time
	Author string
	Action Action
	// Solution is zero for a decision that holds in every solution.
	Solution SolutionID
	Line     board.Line
	Winner   board.Color
	// Move is what Approve and Override choose.
	Move board.Move
	// Plies is the length that Skip assumes.
	Plies board.Plies
	Text  string
	// Undoes is the decision that Undo takes back.
	Undoes DecisionID
	// Undone says that a later decision took this one back.
	Undone bool
}

// A Reason says why a position is in the review queue.
type Reason string

// The reasons.
const (
	NoProgress     Reason = "no-progress"
	EvaluationFell Reason = "evaluation-fell"
	MateVanished   Reason = "mate-vanished"
	Disagreement   Reason = "disagreement"
	DrawTrap       Reason = "draw-trap"
	ResistsShorter Reason = "resists-shortening"
	Clash          Reason = "clashing-decisions"
)

// A RequestID names a request within one file.
type RequestID int64

// A Request asks for a position to be analysed before the rest.
type Request struct {
	ID       RequestID
	Solution SolutionID
	Line     board.Line
	Winner   board.Color
	// Step counts from 1. Steps 1 to 3 search the position, each four times as long; later ones the lines below it.
	Step    int
	Author  string
	Created time.Time
}

// A Gate names the way in which a win was closed. Its values are stored in users' files.
type Gate uint8

// NoGate is that of a position that is not closed.
const (
	NoGate Gate = iota
	TerminalGate
	TablebaseGate
	ProofGate
	MateLineGate
	MinimaxGate
)

// String is the gate's name, such as "mate line", or empty.
func (g Gate) String() string {
	return [...]string{"", "terminal", "tablebase", "proof", "mate line", "minimax"}[g]
}
