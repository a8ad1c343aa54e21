package db

import (
	"time"

	"lastpiece/board"
	"lastpiece/db/record"
)

const fromMachine = "reason <> '" + string(record.Clash) + "' AND reason <> '" + string(record.Suggestion) + "'"

// A Review is a position that waits for a person.
type Review struct {
	Line     board.Line
	Winner   board.Color
	Solution record.SolutionID
	Reason   record.Reason
	Text     string
	// Share is the part of the solution's open work that waits on the position, from 0 to 1.
	Share   float64
	Entered time.Time
}

// PutReview queues a position in place of any entry that it had. One from people gives way only to another.
func (t ReviewTables) PutReview(r Review) {
	if !r.Reason.FromPeople() && t.exists("SELECT 1 FROM reviews WHERE position = ? AND winner = ? AND NOT ("+fromMachine+")", endOf(r.Line), r.Winner) {
		return
	}
	t.exec("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		endOf(r.Line), r.Winner, r.Solution, lineText(r.Line), r.Reason, r.Text, r.Share, r.Entered.UnixMilli())
}

// SetShare changes the share of a position, if it is queued.
func (t ReviewTables) SetShare(key board.Key, winner board.Color, share float64) {
	t.exec("UPDATE reviews SET share = ?1 WHERE position = ?2 AND winner = ?3 AND share <> ?1", share, packed(key), winner)
}

// DeleteReview takes a position out of the queue.
func (t ReviewTables) DeleteReview(key board.Key, winner board.Color) {
	t.exec("DELETE FROM reviews WHERE position = ? AND winner = ?", packed(key), winner)
}

// ReleaseReview is DeleteReview for the machine, which cannot settle what people disagree on.
func (t ReviewTables) ReleaseReview(key board.Key, winner board.Color) {
	t.exec("DELETE FROM reviews WHERE position = ? AND winner = ? AND "+fromMachine, packed(key), winner)
}

// DeleteReviewFor is DeleteReview, if the position is queued for that reason.
func (t ReviewTables) DeleteReviewFor(key board.Key, winner board.Color, reason record.Reason) {
	t.exec("DELETE FROM reviews WHERE position = ? AND winner = ? AND reason = ?", packed(key), winner, reason)
}

// All lists the queue, the largest share first, without the entries of deleted solutions.
func (t ReviewTables) All() (reviews []Review) {
	var r Review
	t.rows(`SELECT line, winner, solution, reason, text, share, entered FROM reviews
		WHERE solution NOT IN (SELECT id FROM solutions WHERE deleted) ORDER BY share DESC, entered, position`, nil,
		func() { reviews = append(reviews, r) },
		lineColumn(&r.Line), &r.Winner, &r.Solution, &r.Reason, &r.Text, &r.Share, timeColumn(&r.Entered))
	return reviews
}

// Count is the number of a solution's positions in the queue.
func (t ReviewTables) Count(solution record.SolutionID) (count int) {
	t.row("SELECT count(*) FROM reviews WHERE solution = ?", params{solution}, &count)
	return count
}

// ReviewedFor lists why each position is queued, without the cost of reading the lines.
func (t ReviewTables) ReviewedFor(keys []board.Key, found func(board.Key, board.Color, record.Reason)) {
	var key board.Key
	var winner board.Color
	var reason record.Reason
	t.rowsAt("SELECT position, winner, reason FROM %s reviews ON position = column1", keys,
		func() { found(key, winner, reason) }, keyColumn(&key), &winner, &reason)
}

// AddSuggestion notes that an imported decision was not taken, and reports whether that is news.
func (t ReviewTables) AddSuggestion(d record.Decision) bool {
	return t.exec("INSERT OR IGNORE INTO suggestions VALUES (?, ?, ?, ?)", d.ID, endOf(d.Line), d.Winner, d.Move) > 0
}

// DeleteSuggestion undoes AddSuggestion, and reports whether there was one.
func (t ReviewTables) DeleteSuggestion(id record.DecisionID) bool {
	return t.exec("DELETE FROM suggestions WHERE id = ?", id) > 0
}

// SuggestedMove is the move of the latest suggestion in a position, or NoMove.
func (t ReviewTables) SuggestedMove(key board.Key, winner board.Color) (move board.Move) {
	t.row("SELECT move FROM suggestions WHERE position = ? AND winner = ? ORDER BY rowid DESC LIMIT 1", params{packed(key), winner}, &move)
	return move
}
