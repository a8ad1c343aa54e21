//go:build !amd64

package nnue

func (n *Net) evaluate(h *head, position []Row, moves []MoveInputs, scores []score) {
	n.evaluatePortably(h, position, moves, scores)
}
