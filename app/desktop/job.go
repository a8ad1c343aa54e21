package desktop

import (
	"strings"

	"lastpiece/board"
	"lastpiece/solverctl"
)

// A jobKind is what the status bar calls the work.
type jobKind string

const (
	solving    jobKind = "Solving"
	shortening jobKind = "Shortening"
	answering  jobKind = "Analysing"
)

func (k jobKind) noun() string { return strings.ToLower(string(k)) }

// A job is one run of the solver.
type job struct {
	kind   jobKind
	target solverctl.Target
	// objective and maxPlies are for shortening. Their zero values keep the solution's own.
	objective solverctl.Objective
	maxPlies  board.Plies
	// unasked marks the first launch's work, which sends no notification.
	unasked bool
}

func (j job) same(other job) bool {
	return j.kind == other.kind && j.objective == other.objective && (j.kind == answering || subjectOf(j.target) == subjectOf(other.target))
}

// at is a position that the job works on.
func (j job) at(line board.Line) solverctl.Target {
	j.target.Line = line
	return j.target
}

func (j job) subject() string {
	if j.kind == answering {
		return "requested positions"
	}
	if len(j.target.Line.Moves) == 0 && j.target.Solution != "" {
		return j.target.Solution
	}
	return lineText(j.target.Line)
}
