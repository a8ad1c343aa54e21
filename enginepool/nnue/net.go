package nnue

import (
	_ "embed"
	"math"
	"sync"
	"unsafe"

	"lastpiece/board"
)

// A Cost is the effort estimated for proving and for refuting the win behind a move. Both are at least 1.
type Cost struct{ Proof, Disproof Effort }

// The sizes of the two hidden layers.
const (
	Wide   = 128
	Narrow = 32
)

const (
	// Activations are fixed-point numbers with 8 bits after the point, and weights that multiply them have 10.
	activationBits = 8
	weightBits     = 10
	outputBits     = activationBits + weightBits

	// maxMagnitude is that of the largest estimate.
	maxMagnitude = 30
)

// A Net is the learned model in small integers, so that it gives the same estimates on every machine.
//
// The position's rows add up to a wide layer. A dense layer narrows it, once for the position; each move adds its own
// rows to that, and two outputs give log2 of the efforts. The winner and the defender have a head each.
type Net struct {
	position [positionRows][Wide]int16
	heads    [2]head
}

type head struct {
	// dense[i][j] holds the weights from wide units 2i and 2i+1 to narrow unit j, as the vector unit pairs them.
	dense  [Wide / 2][Narrow][2]int16
	moves  [moveRows][Narrow]int16
	output [2][Narrow]int16
	bias   [2]int32
	_      [56]byte // keeps the next head on a cache line
}

// A score is the net's two outputs for one move.
type score [2]int32

var (
	//go:embed antichess.bin
	antichessNet string
	//go:embed atomic.bin
	atomicNet string

	builtIn = [...]func() *Net{board.Antichess: loadOnce(antichessNet), board.Atomic: loadOnce(atomicNet)}
)

func loadOnce(file string) func() *Net {
	return sync.OnceValue(func() *Net {
		net := new(Net)
		copy(net.Bytes(), file)
		return net
	})
}

// BuiltIn is the variant's net that ships with the program.
func BuiltIn(variant board.Variant) *Net { return builtIn[variant]() }

// Bytes is the net's memory, which is also the form of its file. Every supported processor is little-endian.
func (n *Net) Bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(n)), unsafe.Sizeof(*n)) }

// An Evaluator applies a net. It holds scratch space, so each thread needs its own.
type Evaluator struct {
	// Inputs describe the position that was evaluated last.
	Inputs
	// Net, when nil, is the built-in one of each position's variant.
	Net *Net

	scores []score
	costs  []Cost
}

// Evaluate estimates the cost of each move. There must be at least one. The result is valid until the next call.
func (e *Evaluator) Evaluate(s Situation, moves []board.Move, history *HistoryKeys) []Cost {
	e.describe(s, moves, history)
	if len(e.scores) < len(moves) {
		e.scores, e.costs = make([]score, cap(e.Moves)), make([]Cost, cap(e.Moves))
	}
	net := e.Net
	if net == nil {
		net = BuiltIn(s.Position.Variant())
	}
	net.evaluate(&net.heads[flag(e.Defending)], e.Position, e.Moves, e.scores)
	costs := e.costs[:len(moves)]
	for i, s := range e.scores[:len(costs)] {
		costs[i] = Cost{effortOf(s[0]), effortOf(s[1])}
	}
	return costs
}

// effortOf is EffortOf of an output, without leaving the integers.
func effortOf(output int32) Effort {
	flattened := min(max(output, 0), maxMagnitude<<outputBits) * flatteningSixteenths >> 4
	return Effort(math.Float32frombits(uint32(flattened<<(23-outputBits) + oneBits)))
}

// evaluatePortably gives the same numbers as the vector code.
func (n *Net) evaluatePortably(h *head, position []Row, moves []MoveInputs, scores []score) {
	var first [Wide]int16
	for _, row := range position {
		for i, weight := range &n.position[row] {
			first[i] += weight
		}
	}
	var sums [Narrow]int32
	for i, activation := range &first {
		if activation > 0 {
			for j := range sums {
				sums[j] += int32(activation) * int32(h.dense[i/2][j][i%2])
			}
		}
	}
	var shared [Narrow]int16
	for j, sum := range &sums {
		shared[j] = int16(min(max(sum>>weightBits, math.MinInt16), math.MaxInt16))
	}
	for i := range moves {
		second, s := shared, score(h.bias)
		for _, row := range &moves[i] {
			for j, weight := range &h.moves[row] {
				second[j] += weight
			}
		}
		for j, activation := range &second {
			s[0] += int32(max(activation, 0)) * int32(h.output[0][j])
			s[1] += int32(max(activation, 0)) * int32(h.output[1][j])
		}
		scores[i] = s
	}
}
