package guess

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func (n *Net) evaluate(h *head, position []Row, moves []MoveInputs, scores []score) {
	if hasVectors {
		evaluateAVX2(n, h, position, moves, scores[:len(moves)])
	} else {
		n.evaluatePortably(h, position, moves, scores)
	}
}

func addScaled(sum, term []float32, scale float32) {
	if hasVectors {
		addScaledAVX2(sum, term[:len(sum)], scale)
	} else {
		addScaledPortably(sum, term, scale)
	}
}

func dot(a, b *[narrow]float32) float32 {
	if hasVectors {
		return dotAVX2(a, b)
	}
	return dotPortably(a, b)
}

// evaluateAVX2 needs at least one row and one move.
//
//go:noescape
func evaluateAVX2(n *Net, h *head, position []Row, moves []MoveInputs, scores []score)

// addScaledAVX2 needs a length that is a positive multiple of 32.
//
//go:noescape
func addScaledAVX2(sum, term []float32, scale float32)

//go:noescape
func dotAVX2(a, b *[narrow]float32) float32
