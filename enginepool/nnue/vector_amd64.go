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

// evaluateAVX2 needs at least one row and one move.
//
//go:noescape
func evaluateAVX2(n *Net, h *head, position []Row, moves []MoveInputs, scores []score)
