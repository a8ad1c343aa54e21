package verify

import (
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/board/reference"
	"lastpiece/internal/spill"
)

// A node is a position with the winner to move. The defender's positions need none: each follows from one move of the
// winner, so a line cannot repeat without repeating a node.
type node struct {
	move   board.Move
	plies  board.Plies
	dtz    uint8
	source source
	state  state
}

type state uint8

const (
	// unvisited nodes have not been replayed in this pass.
	unvisited state = iota
	// onLine nodes lie between the root and the position at hand.
	onLine
	closed
)

func (n node) span() span { return span{n.plies, board.Plies(n.dtz)} }

func (n node) win() proof.Win {
	return proof.Win{Move: n.move, Plies: n.plies, DTZ: board.Plies(n.dtz)}
}

// A memo is an exact map from positions to nodes, in the order in which they were reached.
type memo = spill.Map[reference.Key, node]
