// Package record holds the rows that people see as they are stored: solutions, decisions and requests.
package record

import (
	"time"

	"lastpiece/board"
)

// A Milestone is where a solution stood at one time. Positions is zero if they were not counted.
type Milestone struct {
	Time           time.Time
	Plies, AtLeast board.Plies
	Positions      board.Positions
}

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
