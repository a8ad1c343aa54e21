package guess

import "math"

// Effort is an amount of search on the scale that the prover compares: nodes to the power of caution.
// It is a float because estimates span many orders of magnitude.
type Effort float32

// Nodes counts positions visited, measured or estimated.
type Nodes float32

// A Magnitude is log2 of Nodes: the scale on which the net guesses and learns.
type Magnitude float32

// caution flattens the guesses. They are rough, so a search that takes them at face value follows a bad one for too
// long; on a flatter scale, what the search finds soon outweighs them.
const (
	cautionSixteenths = 6
	caution           = cautionSixteenths / 16.0
)

// Effort is at least 1.
func (n Nodes) Effort() Effort { return Effort(exp2(float32(n.magnitude()) * caution)) }

// Nodes is the inverse of Nodes.Effort, up to 2 to the 60th.
func (e Effort) Nodes() Nodes { return Nodes(exp2(min(log2(float32(e))/caution, 60))) }

func (n Nodes) magnitude() Magnitude { return Magnitude(log2(float32(n))) }

// log2 and exp2 are good to a tenth of a bit: a float's bits are a piecewise linear logarithm of its value.
// Anything below 1 has the logarithm of 1.
func log2(x float32) float32 { return float32(max(int32(math.Float32bits(x))-oneBits, 0)) / (1 << 23) }
func exp2(x float32) float32 { return math.Float32frombits(uint32(int32(x*(1<<23)) + oneBits)) }

const oneBits = 127 << 23
