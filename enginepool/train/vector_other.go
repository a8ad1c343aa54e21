//go:build !amd64

package train

import "lastpiece/enginepool/nnue"

func addScaled(sum, term []float32, scale float32) { addScaledPortably(sum, term, scale) }

func dot(a, b *[nnue.Narrow]float32) float32 { return dotPortably(a, b) }
