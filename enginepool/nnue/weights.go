package nnue

import "math"

// Weights are a net in floats, as a trainer needs it.
type Weights struct {
	Position [positionRows][Wide]float32
	Heads    [2]struct {
		Dense  [Wide][Narrow]float32
		Moves  [moveRows][Narrow]float32
		Output [2][Narrow]float32
		Bias   [2]float32
	}
}

// Net rounds the weights to integers.
func (w *Weights) Net() *Net {
	n := new(Net)
	round := func(weight float32, bits int) int16 {
		return int16(min(max(math.Round(math.Ldexp(float64(weight), bits)), math.MinInt16), math.MaxInt16))
	}
	roundAll := func(to []int16, from []float32, bits int) {
		for i, weight := range from {
			to[i] = round(weight, bits)
		}
	}
	for row := range n.position {
		roundAll(n.position[row][:], w.Position[row][:], activationBits)
	}
	for i := range n.heads {
		to, from := &n.heads[i], &w.Heads[i]
		for unit := range from.Dense {
			for j, weight := range &from.Dense[unit] {
				to.dense[unit/2][j][unit%2] = round(weight, weightBits)
			}
		}
		for row := range to.moves {
			roundAll(to.moves[row][:], from.Moves[row][:], activationBits)
		}
		for k := range to.output {
			roundAll(to.output[k][:], from.Output[k][:], weightBits)
			to.bias[k] = int32(from.Bias[k] * (1 << outputBits))
		}
	}
	return n
}
