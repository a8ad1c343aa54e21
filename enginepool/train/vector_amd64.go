package train

import (
	"golang.org/x/sys/cpu"

	"lastpiece/enginepool/nnue"
)

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func addScaled(sum, term []float32, scale float32) {
	if hasVectors {
		addScaledAVX2(sum, term[:len(sum)], scale)
	} else {
		addScaledPortably(sum, term, scale)
	}
}

func dot(a, b *[nnue.Narrow]float32) float32 {
	if hasVectors {
		return dotAVX2(a, b)
	}
	return dotPortably(a, b)
}

// addScaledAVX2 needs a length that is a positive multiple of 32.
//
//go:noescape
func addScaledAVX2(sum, term []float32, scale float32)

//go:noescape
func dotAVX2(a, b *[nnue.Narrow]float32) float32
