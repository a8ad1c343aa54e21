package record

import (
	"time"

	"lastpiece/board"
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
