package nnue

import (
	"math"

	"lastpiece/board/proof"
)

// Effort is an amount of search on the scale that the prover compares: nodes to the power of flattening.
// It is a float because estimates span many orders of magnitude.
type Effort float32

// A Magnitude is log2 of a number of nodes: the scale on which the net estimates and learns.
type Magnitude float32

// Estimates are rough, so a search that takes them at face value follows a bad one for too long.
// On a flatter scale, what the search finds soon outweighs them.
const (
	flatteningSixteenths = 6
	flattening           = flatteningSixteenths / 16.0
)

// MagnitudeOf is at least 0. Conversions go through int64, which takes one instruction.
func MagnitudeOf(n proof.Nodes) Magnitude { return Magnitude(log2(float32(int64(n)))) }

// EffortOf is at least 1.
func EffortOf(n proof.Nodes) Effort { return Effort(exp2(float32(MagnitudeOf(n)) * flattening)) }

// Magnitude is that of the effort's nodes, up to 60.
func (e Effort) Magnitude() Magnitude { return Magnitude(min(log2(float32(e))/flattening, 60)) }

// Nodes is the inverse of EffortOf.
func (e Effort) Nodes() proof.Nodes { return proof.Nodes(int64(exp2(float32(e.Magnitude())))) }

// Log is log2 of the effort, or 0 below 1.
func (e Effort) Log() float32 { return log2(float32(e)) }

// PowerOfTwo is the inverse of Log. It also takes exponents below 0.
func PowerOfTwo(x float32) Effort { return Effort(exp2(x)) }

// log2 and exp2 are good to a tenth of a bit: a float's bits are a piecewise linear logarithm of its value.
// Anything below 1 has the logarithm of 1.
func log2(x float32) float32 { return float32(max(int32(math.Float32bits(x))-oneBits, 0)) / (1 << 23) }
func exp2(x float32) float32 { return math.Float32frombits(uint32(int32(x*(1<<23)) + oneBits)) }

const oneBits = 127 << 23
