package nnue

import "math"

// The sizes of the two hidden layers.
const (
	Wide   = 128
	Narrow = 64
)

// An Output is one of the net's estimates for a move. All are in bits.
type Output = Row

// The first two outputs see how the move fared in like positions. The others see only the position, so that they stay
// the same however often the search comes back to it.
const (
	// ProofOutput and DisproofOutput are magnitudes.
	ProofOutput Output = iota
	DisproofOutput
	// PolicyOutput is log2 of the odds that the move is the one to play, up to a constant for the position.
	PolicyOutput
	// LengthOutput is log2 of the plies of a win with the move.
	LengthOutput
	Outputs
)

const (
	// Activations are fixed-point numbers with 8 bits after the point, and weights that multiply them have 10.
	activationBits = 8
	weightBits     = 10
	outputBits     = activationBits + weightBits
)

// A Net is the learned model in small integers, so that it gives the same estimates on every machine.
//
// The position's rows add up to a wide layer. A dense layer narrows it, once for the position, and each move adds its
// own rows to that. The narrow layer is too small to say which of all moves suits the position, so the move's origin and
// destination also read the wide layer directly. The winner and the defender have a head each.
type Net struct {
	header   header
	position [positionRows][Wide]int16
	heads    [2]head
}

type head struct {
	// dense[i][j] holds the weights from wide units 2i and 2i+1 to narrow unit j, as the vector unit pairs them.
	dense  [Wide / 2][Narrow][2]int16
	moves  [moveRows][Narrow]int16
	direct [directRows][Wide]int16
	output [Outputs][Narrow]int16
	// gain is each output's share of what the direct rows read.
	gain, bias score
	_          [32]byte // keeps the next head on a cache line
}

// A score is the net's outputs for one move.
type score [Outputs]int32

// evaluatePortably gives the same numbers as the vector code.
func (n *Net) evaluatePortably(h *head, position []Row, moves []MoveInputs, scores []score) {
	var wide [Wide]int16
	for _, row := range position {
		for i, weight := range &n.position[row] {
			wide[i] += weight
		}
	}
	var sums [Narrow]int32
	for i := range wide {
		if wide[i] = max(wide[i], 0); wide[i] > 0 {
			for j := range sums {
				sums[j] += int32(wide[i]) * int32(h.dense[i/2][j][i%2])
			}
		}
	}
	var shared [Narrow]int16
	for j, sum := range &sums {
		shared[j] = int16(min(max(sum>>weightBits, math.MinInt16), math.MaxInt16))
	}
	for i := range moves {
		scores[i] = h.scoreMove(&moves[i], &wide, shared)
	}
}

func (h *head) scoreMove(move *MoveInputs, wide *[Wide]int16, narrow [Narrow]int16) (s score) {
	var direct int32
	to, from := &h.direct[move[0]], &h.direct[move[1]]
	for i, activation := range wide {
		direct += int32(activation) * int32(to[i]+from[i])
	}
	stage := func(rows []Row, first Output) {
		for _, row := range rows {
			for j, weight := range &h.moves[row] {
				narrow[j] += weight
			}
		}
		for k := first; k < first+2; k++ {
			s[k] = h.bias[k] + h.gain[k]*(direct>>weightBits)
			for j, activation := range &narrow {
				s[k] += int32(max(activation, 0)) * int32(h.output[k][j])
			}
		}
	}
	stage(move[:BoardInputs], PolicyOutput)
	stage(move[BoardInputs:], ProofOutput)
	return s
}
