package db

import (
	"time"

	"lastpiece/board"
)

// A RequestID names a request within one file.
type RequestID int64

// A Request asks for a position to be analysed before the rest.
type Request struct {
	ID       RequestID
	Solution SolutionID
	Line     board.Line
	Winner   board.Color
	// Step counts from 1. Steps 1 to 3 search the position, each four times as long; later ones the lines below it.
	Step    int
	Author  string
	Created time.Time
}

const frontRank = "(SELECT coalesce(max(rank), 0) + 1 FROM requests WHERE NOT answered)"

// AddRequest queues a request at the front, one step deeper than the last that was answered for its position.
// If one is queued for the position already, it returns that one as it is.
func (t *Tx) AddRequest(r Request) Request {
	position := endOf(r.Line)
	t.exec(`INSERT OR IGNORE INTO requests (position, winner, solution, line, author, created, rank, step)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, `+frontRank+`,
			(SELECT coalesce(max(step), 0) + 1 FROM requests WHERE position = ?1 AND winner = ?2))`,
		position, r.Winner, r.Solution, lineText(r.Line), r.Author, time.Now().UnixMilli())
	t.Advance(Steered)
	if queued := t.requests("position = ? AND winner = ?", position, r.Winner); len(queued) > 0 {
		return queued[0]
	}
	return Request{}
}

// Requests lists those that are queued, the next first.
func (t *Tx) Requests() []Request { return t.requests("true") }

func (t *Tx) requests(condition string, values ...any) (requests []Request) {
	var r Request
	t.rows("SELECT id, solution, line, winner, step, author, created FROM requests WHERE NOT answered AND "+condition+" ORDER BY rank DESC",
		values, func() { requests = append(requests, r) },
		&r.ID, &r.Solution, lineColumn(&r.Line), &r.Winner, &r.Step, &r.Author, timeColumn(&r.Created))
	return requests
}

// PromoteRequest moves a request to the front, and reports whether it was queued.
func (t *Tx) PromoteRequest(id RequestID) bool {
	return t.changeRequest("UPDATE requests SET rank = "+frontRank, id)
}

// WithdrawRequest removes a request, and reports whether it was queued.
func (t *Tx) WithdrawRequest(id RequestID) bool { return t.changeRequest("DELETE FROM requests", id) }

// FinishRequest takes a request out of the queue as answered.
func (t *Tx) FinishRequest(id RequestID) { t.changeRequest("UPDATE requests SET answered = 1", id) }

func (t *Tx) changeRequest(statement string, id RequestID) bool {
	t.Advance(Steered)
	return t.exec(statement+" WHERE id = ? AND NOT answered", id) > 0
}
