package solverctl

import "lastpiece/db"

// The store's records that the facade hands on.
type (
	// A Solution is a name, a root and a winner.
	Solution = db.Solution
	// A SolutionID names a solution within one file.
	SolutionID = db.SolutionID
	// A Decision is a person's word on a position.
	Decision = db.Decision
	// A DecisionID is unique across files.
	DecisionID = db.DecisionID
	// An Action is what a person decided.
	Action = db.Action
	// A Reason says why a position is in the review queue.
	Reason = db.Reason
	// A Request asks for a position to be analysed before the rest.
	Request = db.Request
	// A RequestID names a request within one file.
	RequestID = db.RequestID
)

// What a person can decide.
const (
	// Approve keeps the search on a move until it is refuted.
	Approve = db.Approve
	// Override solves a move beside the current one, and plays it once it is proven.
	Override = db.Override
	// MoreTime sends a position back to the search with four times its budget.
	MoreTime = db.MoreTime
	// Skip leaves a branch unsolved, with an assumed length.
	Skip = db.Skip
	// Note leaves a text on a position.
	Note = db.Note
	// Undo takes a decision back.
	Undo = db.Undo
)

// A Gate names the way in which a win was closed.
type Gate = db.Gate

// The gates that close a win.
const (
	TerminalGate  = db.TerminalGate
	TablebaseGate = db.TablebaseGate
	ProofGate     = db.ProofGate
	MateLineGate  = db.MateLineGate
	MinimaxGate   = db.MinimaxGate
)
