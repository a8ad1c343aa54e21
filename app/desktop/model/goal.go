package model

import (
	"fmt"
	"strings"
	"time"

	"lastpiece/app/display"
	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl/solution"
)

// A GoalKind is what the status bar calls the work.
type GoalKind string

const (
	Solving    GoalKind = "Solving"
	Shortening GoalKind = "Shortening"
	Trying     GoalKind = "Trying"
	Answering  GoalKind = "Analysing"
)

func (k GoalKind) Noun() string { return strings.ToLower(string(k)) }

// A Goal is one run of the solver.
type Goal struct {
	Kind   GoalKind
	Target solution.Target
	// Objective and MaxPlies are for shortening. Their zero values keep the solution's own.
	Objective record.Objective
	MaxPlies  board.Plies
	// Move is the one to try at the target.
	Move board.Move
	// Limit, unless zero, ends the goal. Someone is waiting for such a goal, so it goes ahead of all others.
	Limit time.Duration
	// guide is the shipped guide that the goal is to prove. It does not flow into shortening.
	guide string
	// automatic marks the first launch's work, which sends no notification.
	automatic bool
	// unasked marks a try that a move on the board has started. Any other goal ends it.
	unasked bool
}

func (j Goal) Same(other Goal) bool {
	return j.Kind == other.Kind && j.Objective == other.Objective && j.Move == other.Move && j.Limit == other.Limit &&
		(j.Kind == Answering || TargetID(j.Target) == TargetID(other.Target))
}

// At is a position that the job works on.
func (j Goal) At(line board.Line) solution.Target {
	j.Target.Line = line
	return j.Target
}

func (j Goal) Subject() string {
	if j.Kind == Answering {
		return "requested positions"
	}
	if j.Kind == Trying {
		return display.LineTail(j.Target.Line.Then(j.Move))
	}
	if len(j.Target.Line.Moves) == 0 && j.Target.Solution != "" {
		return display.Name(j.Target.Solution, j.Target.Line)
	}
	return display.LineTail(j.Target.Line)
}

// Timing says how long the goal has run, and how long it may.
func (j Goal) Timing(elapsed time.Duration) string {
	switch text := duration(elapsed); {
	case j.automatic:
		return text
	case j.Limit > 0:
		return text + " of " + duration(j.Limit)
	default:
		return text + ", no time limit"
	}
}

// duration is as in "12 s", "1 min" or "2 h 5 min".
func duration(d time.Duration) string {
	hours, minutes, seconds := int(d.Hours()), int(d.Minutes())%60, int(d.Seconds())%60
	switch {
	case hours > 0:
		return strings.TrimSuffix(fmt.Sprintf("%d h %d min", hours, minutes), " 0 min")
	case minutes > 0:
		return strings.TrimSuffix(fmt.Sprintf("%d min %d s", minutes, seconds), " 0 s")
	}
	return fmt.Sprintf("%d s", seconds)
}
