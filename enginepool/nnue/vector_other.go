//go:build !amd64 && !arm64

package nnue

func (n *Net) evaluate(h *head, position []Row, moves []MoveInputs, scores []score) {
	n.evaluatePortably(h, position, moves, scores)
}

func estimate(scores []score, estimates []Estimate, c *calibration) {
	estimatePortably(scores, estimates, c)
}
