//go:build !amd64

package guess

func (n *Net) evaluate(h *head, position []Row, moves []MoveInputs, scores []score) {
	n.evaluatePortably(h, position, moves, scores)
}

func addScaled(sum, term []float32, scale float32) { addScaledPortably(sum, term, scale) }

func dot(a, b *[narrow]float32) float32 { return dotPortably(a, b) }
