package db

import (
	"crypto/rand"
	"time"

	"lastpiece/board"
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

// AddGuide has a solution remember the path of a guide that it has followed.
func (t SolutionTables) AddGuide(id record.SolutionID, path string) {
	t.exec("INSERT OR IGNORE INTO guides VALUES (?, ?)", id, path)
}

// Guides lists the paths that a solution remembers, the latest first.
func (t SolutionTables) Guides(id record.SolutionID) (paths []string) {
	var path string
	t.rows("SELECT path FROM guides WHERE solution = ? ORDER BY rowid DESC", params{id}, func() { paths = append(paths, path) }, &path)
	return paths
}

// ForgetGuides undoes AddGuide for all of a solution's.
func (t SolutionTables) ForgetGuides(id record.SolutionID) {
	t.exec("DELETE FROM guides WHERE solution = ?", id)
}

// Pin is the move that a solution has chosen in a position for the sake of its size, or NoMove.
// A person's overrides are decisions, and are not kept here.
func (t SolutionTables) Pin(solution record.SolutionID, key board.Key) (move board.Move) {
	t.row("SELECT move FROM pins WHERE solution = ? AND position = ?", params{solution, packed(key)}, &move)
	return move
}

// HasPins reports whether a solution has any pin.
func (t SolutionTables) HasPins(solution record.SolutionID) bool {
	return t.exists("SELECT 1 FROM pins WHERE solution = ?", solution)
}

// ReplacePins gives a solution these pins and no others.
func (t SolutionTables) ReplacePins(solution record.SolutionID, pins map[board.Key]board.Move) {
	t.exec("DELETE FROM pins WHERE solution = ?", solution)
	rows := make([]params, 0, len(pins))
	for key, move := range pins {
		rows = append(rows, params{packed(key), int64(solution), int64(move)})
	}
	t.insert("INSERT INTO pins (position, solution, move) VALUES %s", rows)
	t.Advance(Pinned)
}

// AddPin gives a solution one more pin.
func (t SolutionTables) AddPin(solution record.SolutionID, key board.Key, move board.Move) {
	t.exec("INSERT OR REPLACE INTO pins VALUES (?, ?, ?)", solution, packed(key), move)
	t.Advance(Pinned)
}
