package remote

import (
	"crypto/hmac"
	"encoding/hex"
	"encoding/json"
	"time"
)

// TicketLife is how long after its task was given out a result is still taken.
const TicketLife = 7 * 24 * time.Hour

// A Receipt names one lease, and so one result.
type Receipt struct {
	// Name is the person's, and Worker the id of their process.
	Name   string `json:"name"`
	Worker string `json:"worker"`
	// Granted rises strictly from one lease to the next.
	Granted time.Time `json:"granted"`
}

// A grant gives a task to one worker.
type grant struct {
	Receipt
	// Hub is the id of the hub that made the grant, and Posting that of the task there.
	Hub     string `json:"hub"`
	Posting string `json:"posting"`
	Task    Task   `json:"task"`
}

// A ticket is a sealed grant, which the worker keeps. So a server that has restarted, and remembers nothing, still
// knows what a result answers and that it was asked for.
type ticket struct {
	Grant []byte `json:"grant"`
	Seal  []byte `json:"seal"`
}

func (k key) issue(g grant) (ticket, error) {
	data, err := json.Marshal(g)
	return ticket{data, k.seal("ticket", data)}, err
}

// redeem opens a ticket, if it is genuine, current and the worker's own.
func (k key) redeem(t ticket, name, worker string) (g grant, ok bool) {
	ok = hmac.Equal(t.Seal, k.seal("ticket", t.Grant)) && json.Unmarshal(t.Grant, &g) == nil
	return g, ok && g.Name == name && g.Worker == worker && time.Since(g.Granted) < TicketLife
}

// object is the name of the ticket's result in the object store. Nobody else can guess it.
func (t ticket) object() string { return hex.EncodeToString(t.Seal) }
