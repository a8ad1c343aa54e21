package db

import (
	"time"

	"lastpiece/board"
	"lastpiece/db/record"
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
func (t SolutionTables) Size(position *board.Position, winner board.Color, solution record.SolutionID) (s Size, found bool) {
	found = t.row(`SELECT stamp, move, plies, positions, stored FROM sizes
		WHERE position = ? AND winner = ? AND clock = ? AND solution = ?`,
		params{packed(position.Key()), winner, position.Clock(), solution}, &s.Stamp, &s.Move, &s.Plies, &s.Positions, &s.Stored)
	return s, found
}

// PutSize stores the size of a position at its clock.
func (t SolutionTables) PutSize(position *board.Position, winner board.Color, solution record.SolutionID, s Size) {
	t.exec("INSERT OR REPLACE INTO sizes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
		packed(position.Key()), winner, position.Clock(), solution, s.Stamp, s.Move, s.Plies, s.Positions, s.Stored)
}

// AddMilestone adds to a solution's history.
func (t SolutionTables) AddMilestone(solution record.SolutionID, m record.Milestone) {
	t.exec("INSERT INTO history VALUES (?, ?, ?, ?, ?)", solution, m.Time.UnixMilli(), m.Plies, m.AtLeast, m.Positions)
}

// History lists a solution's milestones, the oldest first.
func (t SolutionTables) History(solution record.SolutionID) (history []record.Milestone) {
	var m record.Milestone
	t.rows("SELECT time, plies, at_least, positions FROM history WHERE solution = ? ORDER BY rowid", params{solution},
		func() { history = append(history, m) }, timeColumn(&m.Time), &m.Plies, &m.AtLeast, &m.Positions)
	return history
}

// AddReplyTime adds to the time that a solution has spent on the position after one of its replies.
func (t SolutionTables) AddReplyTime(solution record.SolutionID, key board.Key, spent time.Duration) {
	t.exec("INSERT INTO reply_times VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET spent = spent + excluded.spent",
		solution, packed(key), spent.Microseconds())
}

// ReplyTime is the sum of what AddReplyTime was given.
func (t SolutionTables) ReplyTime(solution record.SolutionID, key board.Key) (spent time.Duration) {
	t.row("SELECT spent * 1000 FROM reply_times WHERE solution = ? AND position = ?", params{solution, packed(key)}, &spent)
	return spent
}

// A ReplyStanding is how one of a solution's replies stood at some time.
type ReplyStanding struct {
	Answer board.Move `json:"answer"`
	// Plies is the length, closed or assumed, or zero.
	Plies  board.Plies `json:"plies"`
	Closed bool        `json:"closed"`
	// Left counts the defences that were open.
	Left int `json:"left"`
}

// ReplyMarks gives what PutTarget and PutEarlier were last given, or zero and nil.
func (t SolutionTables) ReplyMarks(solution record.SolutionID, key board.Key) (target board.MoveNumber, earlier *ReplyStanding) {
	t.row("SELECT target, earlier FROM reply_marks WHERE solution = ? AND position = ?", params{solution, packed(key)}, &target, jsonColumn(&earlier))
	return target, earlier
}

// PutTarget stores the move number that a reply is to beat.
func (t SolutionTables) PutTarget(solution record.SolutionID, key board.Key, target board.MoveNumber) {
	t.exec("INSERT INTO reply_marks (solution, position, target) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET target = excluded.target", solution, packed(key), target)
}

// PutEarlier stores how a reply stands before a run.
func (t SolutionTables) PutEarlier(solution record.SolutionID, key board.Key, earlier ReplyStanding) {
	t.exec("INSERT INTO reply_marks (solution, position, earlier) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET earlier = excluded.earlier", solution, packed(key), asJSON{earlier})
}
