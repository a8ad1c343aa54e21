package nnue

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2

// hasWideVectors asks for VBMI2 only to leave out the older processors, which lower their clock most for 512-bit work.
var hasWideVectors = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VNNI && cpu.X86.HasAVX512VBMI2

func (n *Net) evaluate(h *head, position []Row, moves []MoveInputs, scores []score) {
	switch {
	case hasWideVectors:
		evaluateAVX512(n, h, position, moves, scores[:len(moves)])
	case hasVectors:
		evaluateAVX2(n, h, position, moves, scores[:len(moves)])
	default:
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

// evaluateAVX512 needs the same.
//
//go:noescape
func evaluateAVX512(n *Net, h *head, position []Row, moves []MoveInputs, scores []score)
