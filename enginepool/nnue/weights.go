package nnue

import (
	"math"

	"lastpiece/board"
)

// A Block is as many floats as the trainer's vector code takes at once: the narrow layer, or a part of the wide one.
type Block [Narrow]float32

// WideBlocks is the number of parts of the wide layer.
const WideBlocks = Wide / Narrow

// Weights are a net in floats, as a trainer needs it. They consist of whole blocks.
type Weights struct {
	Position [WideBlocks][positionRows]Block
	Heads    [2]HeadWeights
}

// HeadWeights are those of one side's moves.
type HeadWeights struct {
	Dense  [Wide]Block
	Moves  [moveRows]Block
	Direct [WideBlocks][directRows]Block
	Output [Outputs]Block
	// Gain and Bias use their first Outputs entries.
	Gain, Bias Block
}

// Net rounds the weights to integers.
func (w *Weights) Net(variant board.Variant) *Net {
	n := new(Net)
	w.pair(n, func(weight *float32, rounded *int16, bits int) {
		*rounded = int16(min(max(math.Round(float64(*weight)*float64(int(1)<<bits)), math.MinInt16), math.MaxInt16))
	}, func(weight *float32, rounded *int32, bits int) {
		*rounded = int32(math.Round(math.Ldexp(float64(*weight), bits)))
	})
	n.seal(variant)
	return n
}

// Weights are those that round to the net.
func (n *Net) Weights() *Weights {
	w := new(Weights)
	w.pair(n, unround[int16], unround[int32])
	return w
}

func unround[Integer int16 | int32](weight *float32, rounded *Integer, bits int) {
	*weight = float32(math.Ldexp(float64(*rounded), -bits))
}

// pair visits each weight with its place in a net, and the bits after the point that it has there.
func (w *Weights) pair(n *Net, short func(*float32, *int16, int), long func(*float32, *int32, int)) {
	block := func(weights *Block, rounded []int16, bits int) {
		for i := range weights {
			short(&weights[i], &rounded[i], bits)
		}
	}
	for part := range WideBlocks {
		for row := range n.position {
			block(&w.Position[part][row], n.position[row][part*Narrow:], activationBits)
		}
	}
	for i := range n.heads {
		to, from := &n.heads[i], &w.Heads[i]
		for unit := range from.Dense {
			for j := range Narrow {
				short(&from.Dense[unit][j], &to.dense[unit/2][j][unit%2], weightBits)
			}
		}
		for row := range to.moves {
			block(&from.Moves[row], to.moves[row][:], activationBits)
		}
		for part := range WideBlocks {
			for row := range to.direct {
				block(&from.Direct[part][row], to.direct[row][part*Narrow:], weightBits)
			}
		}
		for k := range Outputs {
			block(&from.Output[k], to.output[k][:], weightBits)
			long(&from.Gain[k], &to.gain[k], weightBits)
			long(&from.Bias[k], &to.bias[k], outputBits)
		}
	}
}
