package verify

import (
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/board/reference"
)

// A node is a position with the winner to move. The defender's positions need none: each follows from one move of the
// winner, so a line cannot repeat without repeating a node.
type node struct {
	key    reference.Key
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

func (n *node) span() span { return span{n.plies, board.Plies(n.dtz)} }

func (n *node) win() proof.Win {
	return proof.Win{Move: n.move, Plies: n.plies, DTZ: board.Plies(n.dtz)}
}

// A memo is an exact map from positions to nodes. Nodes never move, so growth copies only the index, and nothing in it
// is a pointer for the collector to follow.
type memo struct {
	chunks []*[chunkSize]node
	size   uint32
	// index is probed linearly, and is at most two thirds full.
	index []slot
}

// A slot points to a node. Its hash spares a look at nodes that cannot match.
type slot struct {
	hash uint32
	// ordinal counts from 1; zero is an empty slot.
	ordinal uint32
}

// chunkSize keeps the memo of a tiny proof cheap.
const chunkSize = 512

func newMemo() *memo { return &memo{index: make([]slot, chunkSize)} }

func (m *memo) node(i uint32) *node { return &m.chunks[i/chunkSize][i%chunkSize] }

func (m *memo) find(key *reference.Key) *node {
	hash, mask := uint32(key.Hash()), uint32(len(m.index)-1)
	for i := hash & mask; m.index[i].ordinal != 0; i = (i + 1) & mask {
		if m.index[i].hash == hash {
			if n := m.node(m.index[i].ordinal - 1); n.key == *key {
				return n
			}
		}
	}
	return nil
}

// add makes a node for a key that has none.
func (m *memo) add(key *reference.Key) *node {
	if 3*int(m.size) >= 2*len(m.index) {
		m.grow()
	}
	if m.size%chunkSize == 0 {
		m.chunks = append(m.chunks, new([chunkSize]node))
	}
	n := m.node(m.size)
	n.key = *key
	m.size++
	m.place(slot{uint32(key.Hash()), m.size})
	return n
}

func (m *memo) place(s slot) {
	mask := uint32(len(m.index) - 1)
	i := s.hash & mask
	for m.index[i].ordinal != 0 {
		i = (i + 1) & mask
	}
	m.index[i] = s
}

func (m *memo) grow() {
	old := m.index
	m.index = make([]slot, 2*len(old))
	for _, s := range old {
		if s.ordinal != 0 {
			m.place(s)
		}
	}
}

// reopen readies the nodes for another pass. They keep their choices.
func (m *memo) reopen() {
	for i := range m.size {
		m.node(i).state = unvisited
	}
}
