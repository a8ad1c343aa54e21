package db

import (
	"time"

	"lastpiece/db/record"
)

const frontRank = "(SELECT coalesce(max(rank), 0) + 1 FROM requests WHERE NOT answered)"

// AddRequest queues a request at the front, one step deeper than the last that was answered for its position.
// If one is queued for the position already, it returns that one as it is.
func (t RequestTables) AddRequest(r record.Request) record.Request {
	position := endOf(r.Line)
	t.exec(`INSERT OR IGNORE INTO requests (position, winner, solution, line, author, created, rank, step)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, `+frontRank+`,
			(SELECT coalesce(max(step), 0) + 1 FROM requests WHERE position = ?1 AND winner = ?2))`,
		position, r.Winner, r.Solution, lineText(r.Line), r.Author, time.Now().UnixMilli())
	t.Advance(Steered)
	if queued := t.requests("position = ? AND winner = ?", position, r.Winner); len(queued) > 0 {
		return queued[0]
	}
	return record.Request{}
}

// All lists those that are queued, the next first.
func (t RequestTables) All() []record.Request { return t.requests("true") }

func (t RequestTables) requests(condition string, values ...any) (requests []record.Request) {
	var r record.Request
	t.rows("SELECT id, solution, line, winner, step, author, created FROM requests WHERE NOT answered AND "+condition+" ORDER BY rank DESC",
		values, func() { requests = append(requests, r) },
		&r.ID, &r.Solution, lineColumn(&r.Line), &r.Winner, &r.Step, &r.Author, timeColumn(&r.Created))
	return requests
}

// PromoteRequest moves a request to the front, and reports whether it was queued.
func (t RequestTables) PromoteRequest(id record.RequestID) bool {
	return t.changeRequest("UPDATE requests SET rank = "+frontRank, id)
}

// WithdrawRequest removes a request, and reports whether it was queued.
func (t RequestTables) WithdrawRequest(id record.RequestID) bool {
	return t.changeRequest("DELETE FROM requests", id)
}

// FinishRequest takes a request out of the queue as answered.
func (t RequestTables) FinishRequest(id record.RequestID) {
	t.changeRequest("UPDATE requests SET answered = 1", id)
}

func (t RequestTables) changeRequest(statement string, id record.RequestID) bool {
	t.Advance(Steered)
	return t.exec(statement+" WHERE id = ? AND NOT answered", id) > 0
}
