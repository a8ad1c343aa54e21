package nnue

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2

func (n *Net) evaluate(h *head, position []Row, moves []MoveInputs, scores []score) {
	if hasVectors {
		evaluateAVX2(n, h, position, moves, scores[:len(moves)])
	} else {
		n.evaluatePortably(h, position, moves, scores)
	}
}

func estimate(scores []score, estimates []Estimate, c *calibration) {
	if hasVectors {
		estimateAVX2(scores, estimates[:len(scores)], c, &conversion)
	} else {
		estimatePortably(scores, estimates, c)
	}
}

// conversion holds, for each output, its limit, its factor in sixteenths, and the bits of the float 1.
var conversion = [3]score{limits, {flatteningSixteenths, flatteningSixteenths, 16, 16}, {oneBits, oneBits, oneBits, oneBits}}

//go:noescape
func estimateAVX2(scores []score, estimates []Estimate, c *calibration, conversion *[3]score)

// evaluateAVX2 needs at least one row and one move.
//
//go:noescape
func evaluateAVX2(n *Net, h *head, position []Row, moves []MoveInputs, scores []score)
