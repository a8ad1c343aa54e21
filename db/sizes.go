package db

import (
	"time"

	"lastpiece/board"
)

// A Size is what a walk of the solution below a position found.
type Size struct {
	// Stamp describes the state of the file at the time, so that the caller can tell whether the size is current.
	Stamp             string
	Move              board.Move
	Plies             board.Plies
	Positions, Stored board.Positions
}

// Size finds the last size of a position at its clock.
func (t *Tx) Size(position *board.Position, winner board.Color, solution SolutionID) (s Size, found bool) {
	found = t.row(`SELECT stamp, move, plies, positions, stored FROM sizes
		WHERE position = ? AND winner = ? AND clock = ? AND solution = ?`,
		params{packed(position.Key()), winner, position.Clock(), solution}, &s.Stamp, &s.Move, &s.Plies, &s.Positions, &s.Stored)
	return s, found
}

// PutSize stores the size of a position at its clock.
func (t *Tx) PutSize(position *board.Position, winner board.Color, solution SolutionID, s Size) {
	t.exec("INSERT OR REPLACE INTO sizes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
		packed(position.Key()), winner, position.Clock(), solution, s.Stamp, s.Move, s.Plies, s.Positions, s.Stored)
}

// A Milestone is where a solution stood at one time. Positions is zero if they were not counted.
type Milestone struct {
	Time           time.Time
	Plies, AtLeast board.Plies
	Positions      board.Positions
}

// AddMilestone adds to a solution's history.
func (t *Tx) AddMilestone(solution SolutionID, m Milestone) {
	t.exec("INSERT INTO history VALUES (?, ?, ?, ?, ?)", solution, m.Time.UnixMilli(), m.Plies, m.AtLeast, m.Positions)
}

// History lists a solution's milestones, the oldest first.
func (t *Tx) History(solution SolutionID) (history []Milestone) {
	var m Milestone
	t.rows("SELECT time, plies, at_least, positions FROM history WHERE solution = ? ORDER BY rowid", params{solution},
		func() { history = append(history, m) }, timeColumn(&m.Time), &m.Plies, &m.AtLeast, &m.Positions)
	return history
}
