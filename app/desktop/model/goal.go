package model

import (
	"strings"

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
	// automatic marks the first launch's work, which sends no notification.
	automatic bool
}

func (j Goal) Same(other Goal) bool {
	return j.Kind == other.Kind && j.Objective == other.Objective && (j.Kind == Answering || TargetID(j.Target) == TargetID(other.Target))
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
	if len(j.Target.Line.Moves) == 0 && j.Target.Solution != "" {
		return display.Name(j.Target.Solution, j.Target.Line)
	}
	return display.Line(j.Target.Line)
}
