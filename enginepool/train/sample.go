package train

import (
	"encoding/binary"
	"errors"

	"lastpiece/board"
	"lastpiece/enginepool/nnue"
)

// A sample is a position of a search, with what its moves turned out to cost. It holds no inputs of the net, so that
// sample files outlast a change to those.
type sample struct {
	position board.Position
	winner   board.Color
	left     board.Plies
	moves    []board.Move
	outcomes []outcome
	// best is the index of the move to play, or noBest.
	best uint8
}

const noBest = 255

// An outcome is what the net was told of one move, and what it should have said.
type outcome struct {
	history                 nnue.MoveHistory
	proof, disproof, length label
}

// A label is a target of the net in eighths of a bit, plus one. Zero is none.
type label uint8

func labelOf(bits float32) label { return label(min(bits*8+1.5, 255)) }
func (l label) bits() float32    { return float32(l-1) / 8 }

func (s *sample) situation() nnue.Situation {
	return nnue.Situation{Position: &s.position, Winner: s.winner, Left: s.left}
}

// A sample is stored as its packed position, padded; that position's size; the winner; the length bound; the best move;
// the number of moves; and then each move with its outcome.
const (
	packedBytes = 26
	headBytes   = packedBytes + 6
	moveBytes   = 8
)

// A shard is samples in a row, as they also are in a file.
type shard struct {
	data   []byte
	starts []int
}

func (h *shard) add(s *sample) {
	if len(s.moves) >= noBest {
		return
	}
	start := len(h.data)
	h.starts = append(h.starts, start)
	data := s.position.Key().AppendPacked(h.data)
	size := len(data) - start
	data = append(data, make([]byte, packedBytes-size)...)
	data = binary.LittleEndian.AppendUint16(append(data, byte(size), byte(s.winner)), uint16(s.left))
	data = append(data, s.best, byte(len(s.moves)))
	for i, o := range s.outcomes {
		data = binary.LittleEndian.AppendUint16(data, uint16(s.moves[i]))
		data = append(data, byte(o.history[0]), byte(o.history[1]), byte(o.history[2]), byte(o.proof), byte(o.disproof), byte(o.length))
	}
	h.data = data
}

// fuller is the sample with more pieces, which take more bytes.
func (h *shard) fuller(a, b int) int {
	if h.data[h.starts[b]+packedBytes] > h.data[h.starts[a]+packedBytes] {
		return b
	}
	return a
}

// read reuses the sample's slices.
func (h *shard) read(index int, s *sample) error {
	data := h.data[h.starts[index]:]
	key, err := board.Unpack(data[:min(data[packedBytes], packedBytes)])
	if err != nil {
		return err
	}
	head := data[packedBytes:]
	s.position, s.winner, s.left, s.best = key.Position(), board.Color(head[1]&1), board.Plies(binary.LittleEndian.Uint16(head[2:])), head[4]
	s.moves, s.outcomes = s.moves[:0], s.outcomes[:0]
	for i := range int(head[5]) {
		m := data[headBytes+i*moveBytes:][:moveBytes]
		history := nnue.MoveHistory{nnue.HistoryEntry(m[2]), nnue.HistoryEntry(m[3]), nnue.HistoryEntry(m[4])}
		s.moves = append(s.moves, board.Move(binary.LittleEndian.Uint16(m)))
		s.outcomes = append(s.outcomes, outcome{history, label(m[5]), label(m[6]), label(m[7])})
	}
	return nil
}

var errBadSample = errors.New("a sample is damaged")

// shardOf finds the samples in a file's bytes.
func shardOf(data []byte) (*shard, error) {
	h := &shard{data: data}
	for start := 0; start < len(data); {
		if len(data)-start < headBytes {
			return nil, errBadSample
		}
		best, moves := data[start+headBytes-2], data[start+headBytes-1]
		h.starts = append(h.starts, start)
		start += headBytes + int(moves)*moveBytes
		if start > len(data) || moves == 0 || best != noBest && best >= moves {
			return nil, errBadSample
		}
	}
	return h, nil
}
