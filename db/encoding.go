package db

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/lsm"
)

const winSize = 7

func encodeWins(wins []proof.Win) []byte {
	stored := make([]byte, 0, winSize*len(wins))
	for _, w := range wins {
		stored = binary.BigEndian.AppendUint16(stored, uint16(w.Move))
		stored = binary.BigEndian.AppendUint16(stored, uint16(w.Plies))
		stored = append(stored, byte(w.DTZ), byte(w.ShortestDTZ), byte(w.Trust)|byte(w.Gate)<<2|byte(w.Basis)<<5)
	}
	return stored
}

func decodeWins(stored []byte) ([]proof.Win, error) {
	if len(stored) == 0 || len(stored)%winSize != 0 {
		return nil, fmt.Errorf("wins of %d bytes", len(stored))
	}
	wins := make([]proof.Win, len(stored)/winSize)
	for i := range wins {
		b := stored[i*winSize:]
		w := proof.Win{
			Move: board.Move(binary.BigEndian.Uint16(b)), Plies: board.Plies(binary.BigEndian.Uint16(b[2:])),
			DTZ: board.Plies(b[4]), ShortestDTZ: board.Plies(b[5]),
			Trust: proof.Trust(b[6] & 3), Gate: proof.Gate(b[6] >> 2 & 7), Basis: proof.Basis(b[6] >> 5),
		}
		if w.Trust == 0 || w.Gate > proof.MinimaxGate || w.DTZ < 1 || w.DTZ > min(w.Plies, board.ClockLimit) {
			return nil, fmt.Errorf("an impossible win, %x", b[:winSize])
		}
		wins[i] = w
	}
	return wins, nil
}

func treeKey(key board.Key) (stored lsm.Key) {
	key.AppendPacked(stored[:0])
	return stored
}

// The parts of a packed key start at these bytes.
const stateAt, piecesAt = 8, 10

// packedSize is more than lsm.KeySize only for a damaged key.
func packedSize(stored *lsm.Key) int {
	return piecesAt + (bits.OnesCount64(binary.BigEndian.Uint64(stored[:]))+1)/2
}

func positionKey(stored *lsm.Key) (board.Key, error) {
	key, err := board.Unpack(stored[:min(packedSize(stored), lsm.KeySize)])
	return key, damaged(err)
}

// decodeFact gives the key even if the wins are unreadable.
func decodeFact(r *lsm.Record) (board.Key, []proof.Win, error) {
	key, err := positionKey(&r.Key)
	if err != nil {
		return key, nil, err
	}
	wins, err := decodeWins(r.Value)
	return key, wins, damaged(err)
}

// cells are a packed key spread out: the half byte of each square, and then the two bytes of the state.
// Zeros fill the last word.
type cells [64 + 8]byte

func cellsOf(stored *lsm.Key) (c cells) {
	for i, b := 0, binary.BigEndian.Uint64(stored[:]); b != 0; i, b = i+1, b&(b-1) {
		c[bits.TrailingZeros64(b)] = stored[piecesAt+i/2] >> (4 - i%2*4) & 15
	}
	copy(c[64:], stored[stateAt:piecesAt])
	return c
}

func (c *cells) key() (board.Key, error) {
	var packed [piecesAt + 64/2]byte
	var occupied uint64
	count := 0
	for square, piece := range c[:64] {
		if piece != 0 {
			packed[piecesAt+count/2] |= piece & 15 << (4 - count%2*4)
			occupied, count = occupied|1<<square, count+1
		}
	}
	binary.BigEndian.PutUint64(packed[:], occupied)
	copy(packed[stateAt:piecesAt], c[64:])
	return board.Unpack(packed[:piecesAt+(count+1)/2])
}

// edgeRecord stores the move, the parent's pieces on its two squares, and each other cell in which the parent differs
// from the child.
func edgeRecord(edge Edge) lsm.Record {
	childKey, parentKey := treeKey(edge.Child), treeKey(edge.Parent)
	child, parent := cellsOf(&childKey), cellsOf(&parentKey)
	from, to := edge.Move.From(), edge.Move.To()
	var room [3 + 2*len(cells{})]byte
	member := append(binary.BigEndian.AppendUint16(room[:0], uint16(edge.Move)), parent[from]<<4|parent[to])
	child[from], child[to] = parent[from], parent[to]
	for word := 0; word < len(parent); word += 8 {
		for differ := binary.LittleEndian.Uint64(parent[word:]) ^ binary.LittleEndian.Uint64(child[word:]); differ != 0; {
			i := bits.TrailingZeros64(differ) / 8
			member, differ = append(member, byte(word+i), parent[word+i]), differ&^(0xff<<(8*i))
		}
	}
	return lsm.Record{Key: childKey, Set: lsm.SetOf(member)}
}

func appendEdges(edges []Edge, child board.Key, set lsm.Set) ([]Edge, error) {
	for len(set) > 0 {
		var member []byte
		member, set = set.Cut()
		edge, err := decodeEdge(child, member)
		if err != nil {
			return edges, damaged(err)
		}
		edges = append(edges, edge)
	}
	return edges, nil
}

func decodeEdge(child board.Key, member []byte) (edge Edge, err error) {
	if len(member) < 3 || len(member)%2 == 0 {
		return Edge{}, fmt.Errorf("an edge of %d bytes", len(member))
	}
	edge = Edge{Child: child, Move: board.Move(binary.BigEndian.Uint16(member))}
	parent := cellsOf(new(treeKey(child)))
	parent[edge.Move.From()], parent[edge.Move.To()] = member[2]>>4, member[2]&15
	for rest := member[3:]; len(rest) > 0; rest = rest[2:] {
		if int(rest[0]) >= len(parent) {
			return Edge{}, fmt.Errorf("an impossible edge, %x", member)
		}
		parent[rest[0]] = rest[1]
	}
	edge.Parent, err = parent.key()
	return edge, err
}
