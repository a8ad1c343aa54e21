package nnue

import (
	"math"

	"lastpiece/board"
)

// A calibration turns one side's outputs into the estimates with which the search does best.
type calibration struct {
	// lift is added to the outputs. They are optimistic on purpose, which suits a move that may be dropped better than
	// defences that must all be proven.
	lift score
	// policy and length are the bits of penalty for a bit of those outputs, in 256ths.
	policy, length int32
	// from is the proof estimate, in sixteenths of a bit, up to which there is no penalty: a move that looks cheap is
	// worth its try whatever else is thought of it. From there the penalty grows to the full over 1<<rampBits sixteenths.
	from int32
}

const rampBits = 7

// calibrations are the winner's and the defender's, tuned by node counts on positions that training held out.
var calibrations = [...][2]calibration{
	board.Antichess: {
		{lift: score{2 << outputBits, 5 << outputBits / 2}, policy: 26, length: 52, from: 48},
		{lift: score{21 << outputBits / 4, 3 << outputBits / 2}, policy: 76},
	},
	board.Atomic: {{policy: 36, length: 50, from: 72}, {policy: 80}},
}

// Lift is about how much higher the search's estimates run than the net's outputs.
func Lift(variant board.Variant) Magnitude {
	c := &calibrations[variant]
	return Magnitude(c[0].lift[ProofOutput]+c[1].lift[ProofOutput]) / (2 << outputBits)
}

// limits are the largest outputs that count, with the penalty in the policy's place.
var limits = score{32 << outputBits, 32 << outputBits, 8 << outputBits, 10 << outputBits}

func (c *calibration) merit(s *score) int32 {
	return s[PolicyOutput]>>8*c.policy - s[LengthOutput]>>8*c.length
}

// estimatePortably gives the same numbers as the vector code.
func estimatePortably(scores []score, estimates []Estimate, c *calibration) {
	best := int32(math.MinInt32)
	for i := range scores {
		best = max(best, c.merit(&scores[i]))
	}
	for i, s := range scores {
		s[PolicyOutput] = best - c.merit(&s)
		for k := range s {
			s[k] = min(max(s[k]+c.lift[k], 0), limits[k])
		}
		share := min(max(s[ProofOutput]>>(outputBits-4)-c.from, 0), 1<<rampBits)
		estimates[i] = Estimate{
			Cost{Effort(power(s[ProofOutput] * flatteningSixteenths >> 4)), Effort(power(s[DisproofOutput] * flatteningSixteenths >> 4))},
			Effort(power(s[PolicyOutput] * share >> rampBits)), power(s[LengthOutput]),
		}
	}
}

// power is exp2 of an output, without leaving the integers.
func power(output int32) float32 {
	return math.Float32frombits(uint32(output<<(23-outputBits) + oneBits))
}
