package wire

import (
	"time"

	"lastpiece/db/record"
)

// A Request is an entry of the queue for analysis.
type Request struct {
	ID record.RequestID `json:"id"`
	Place
	Step    int       `json:"step"`
	Author  string    `json:"author"`
	Created time.Time `json:"created"`
}

// RequestOf is the entry of a request.
func RequestOf(request record.Request) Request {
	return Request{request.ID, PlaceOf(request.Line, request.Winner), request.Step, request.Author, request.Created}
}
