package db

import (
	"crypto/rand"
	"time"

	"lastpiece/db/record"
)

// AddSolution stores a new solution, whose name must be free, and returns it with its ID and time.
func (t SolutionTables) AddSolution(s record.Solution) record.Solution {
	t.row(`INSERT INTO solutions (uid, name, tags, root, winner, objective, max_plies, created)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id, created`,
		params{rand.Text(), s.Name, asJSON{s.Tags}, lineText(s.Root), s.Winner, s.Objective, s.MaxPlies, time.Now().UnixMilli()},
		&s.ID, timeColumn(&s.Created))
	return s
}

// All lists those that are not deleted, the oldest first.
func (t SolutionTables) All() []record.Solution { return t.solutions("NOT deleted") }

// DeletedSolution finds a solution that has been deleted.
func (t SolutionTables) DeletedSolution(id record.SolutionID) (record.Solution, bool) {
	if found := t.solutions("deleted AND id = ?", id); len(found) > 0 {
		return found[0], true
	}
	return record.Solution{}, false
}

func (t SolutionTables) solutions(condition string, values ...any) (solutions []record.Solution) {
	var s record.Solution
	t.rows("SELECT id, name, tags, root, winner, objective, max_plies, created, spent * 1000000 FROM solutions WHERE "+condition+" ORDER BY id",
		values, func() { solutions = append(solutions, s) },
		&s.ID, &s.Name, jsonColumn(&s.Tags), lineColumn(&s.Root), &s.Winner, &s.Objective, &s.MaxPlies, timeColumn(&s.Created), &s.Spent)
	return solutions
}

// UpdateSolution stores a solution's name, which must be free, its tags and its objective, and restores it if it was deleted.
func (t SolutionTables) UpdateSolution(s record.Solution) {
	t.exec("UPDATE solutions SET name = ?, tags = ?, objective = ?, max_plies = ?, deleted = 0 WHERE id = ?",
		s.Name, asJSON{s.Tags}, s.Objective, s.MaxPlies, s.ID)
}

// DeleteSolution hides a solution, and reports whether there was one to hide.
func (t SolutionTables) DeleteSolution(id record.SolutionID) bool {
	return t.exec("UPDATE solutions SET deleted = 1 WHERE id = ? AND NOT deleted", id) > 0
}

// AddTime adds to the time spent on a solution.
func (t SolutionTables) AddTime(id record.SolutionID, spent time.Duration) {
	t.exec("UPDATE solutions SET spent = spent + ? WHERE id = ?", spent.Milliseconds(), id)
}
