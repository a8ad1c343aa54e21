package wire

import (
	"lastpiece/board"
	"lastpiece/solverctl/solution"
)

// A Reply is one legal move, with what is known after it.
type Reply struct {
	Move  string `json:"move"`
	SAN   string `json:"san"`
	State string `json:"state"`
	// Plies counts the move itself, so that it compares with the position's.
	Plies      *board.Plies    `json:"plies"`
	Positions  board.Positions `json:"positions"`
	Left       int             `json:"left"`
	Chosen     bool            `json:"chosen,omitempty"`
	Overridden bool            `json:"overridden,omitempty"`
	Refutation string          `json:"refutation,omitempty"`
	Defence    string          `json:"defence,omitempty"`
}

// ReplyOf is the reply of a row.
func ReplyOf(reply solution.Row) Reply {
	shown := Reply{
		Move: UCI(reply.Move), SAN: reply.SAN, State: reply.After.State.String(), Positions: reply.After.Positions,
		Left: reply.Left, Chosen: reply.Chosen, Overridden: reply.Overridden, Refutation: UCI(reply.Refutation), Defence: UCI(reply.Defence),
	}
	if reply.After.State.Closed() {
		shown.Plies = new(reply.After.Plies + 1)
	}
	return shown
}
