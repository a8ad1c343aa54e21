package db

import (
	"time"

	"lastpiece/board"
)

// AddReplyTime adds to the time that a solution has spent on the position after one of its replies.
func (t *Tx) AddReplyTime(solution SolutionID, key board.Key, spent time.Duration) {
	t.exec("INSERT INTO reply_times VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET spent = spent + excluded.spent",
		solution, packed(key), spent.Microseconds())
}

// ReplyTime is the sum of what AddReplyTime was given.
func (t *Tx) ReplyTime(solution SolutionID, key board.Key) (spent time.Duration) {
	t.row("SELECT spent * 1000 FROM reply_times WHERE solution = ? AND position = ?", params{solution, packed(key)}, &spent)
	return spent
}
