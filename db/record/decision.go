package record

import (
	"time"

	"lastpiece/board"
)

// A DecisionID is unique across files.
type DecisionID string

// An ImportID names one import of a file. A later import has a higher one.
type ImportID int64

// An Action is what a person decided.
type Action string

// The actions.
const (
	Approve  Action = "approve"
	Override Action = "override"
	Try      Action = "try"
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
	// Move is what Approve and Override choose, and what Try tries.
	Move board.Move
	// Plies is the length that Skip assumes.
	Plies board.Plies
	Text  string
	// Undoes is the decision that Undo takes back.
	Undoes DecisionID
	// Undone says that a later decision took this one back.
	Undone bool
}
