package db

import (
	"crypto/rand"
	"time"

	"lastpiece/board"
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

// AddSolution stores a new solution, whose name must be free, and returns it with its ID and time.
func (t *Tx) AddSolution(s Solution) Solution {
	t.row(`INSERT INTO solutions (uid, name, tags, root, winner, objective, max_plies, created)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id, created`,
		params{rand.Text(), s.Name, asJSON{s.Tags}, lineText(s.Root), s.Winner, s.Objective, s.MaxPlies, time.Now().UnixMilli()},
		&s.ID, timeColumn(&s.Created))
	return s
}

// Solutions lists those that are not deleted, the oldest first.
func (t *Tx) Solutions() []Solution { return t.solutions("NOT deleted") }

// DeletedSolution finds a solution that has been deleted.
func (t *Tx) DeletedSolution(id SolutionID) (Solution, bool) {
	if found := t.solutions("deleted AND id = ?", id); len(found) > 0 {
		return found[0], true
	}
	return Solution{}, false
}

func (t *Tx) solutions(condition string, values ...any) (solutions []Solution) {
	var s Solution
	t.rows("SELECT id, name, tags, root, winner, objective, max_plies, created, spent * 1000000 FROM solutions WHERE "+condition+" ORDER BY id",
		values, func() { solutions = append(solutions, s) },
		&s.ID, &s.Name, jsonColumn(&s.Tags), lineColumn(&s.Root), &s.Winner, &s.Objective, &s.MaxPlies, timeColumn(&s.Created), &s.Spent)
	return solutions
}

// UpdateSolution stores a solution's name, which must be free, its tags and its objective, and restores it if it was deleted.
func (t *Tx) UpdateSolution(s Solution) {
	t.exec("UPDATE solutions SET name = ?, tags = ?, objective = ?, max_plies = ?, deleted = 0 WHERE id = ?",
		s.Name, asJSON{s.Tags}, s.Objective, s.MaxPlies, s.ID)
}

// DeleteSolution hides a solution, and reports whether there was one to hide.
func (t *Tx) DeleteSolution(id SolutionID) bool {
	return t.exec("UPDATE solutions SET deleted = 1 WHERE id = ? AND NOT deleted", id) > 0
}

// AddTime adds to the time spent on a solution.
func (t *Tx) AddTime(id SolutionID, spent time.Duration) {
	t.exec("UPDATE solutions SET spent = spent + ? WHERE id = ?", spent.Milliseconds(), id)
}
