package nnue

// Go requires NEON of every ARM64 processor, so there is nothing to detect.
func (n *Net) evaluate(h *head, position []Row, moves []MoveInputs, scores []score) {
	evaluateNEON(n, h, position, moves, scores[:len(moves)])
}

func estimate(scores []score, estimates []Estimate, c *calibration) {
	estimatePortably(scores, estimates, c)
}

// evaluateNEON needs at least one row and one move.
//
//go:noescape
func evaluateNEON(n *Net, h *head, position []Row, moves []MoveInputs, scores []score)
