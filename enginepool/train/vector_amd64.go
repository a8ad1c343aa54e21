package train

import "golang.org/x/sys/cpu"

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func gather(sum *block, table []block, rows []row, scales []float32) {
	if hasVectors {
		gatherAVX2(sum, table, rows, scales[:len(rows)])
	} else {
		gatherPortably(sum, table, rows, scales)
	}
}

func scatter(table []block, rows []row, scales []float32, term *block) {
	if hasVectors {
		scatterAVX2(table, rows, scales[:len(rows)], term)
	} else {
		scatterPortably(table, rows, scales, term)
	}
}

func dots(products []float32, table []block, rows []row, with *block) {
	if hasVectors {
		dotsAVX2(products[:len(rows)], table, rows, with)
	} else {
		dotsPortably(products, table, rows, with)
	}
}

func keepWhere(to, values, levels *block) {
	if hasVectors {
		keepWhereAVX2(to, values, levels)
	} else {
		keepWherePortably(to, values, levels)
	}
}

func blend(sum, term []block, keep, add float32) {
	if hasVectors {
		blendAVX2(sum, term[:len(sum)], keep, add)
	} else {
		blendPortably(sum, term, keep, add)
	}
}

func adam(weights, slopes, squares, gradient []block, s *adamStep) {
	if hasVectors {
		adamAVX2(weights, slopes, squares, gradient, s)
	} else {
		adamPortably(weights, slopes, squares, gradient, s)
	}
}

//go:noescape
func gatherAVX2(sum *block, table []block, rows []row, scales []float32)

//go:noescape
func scatterAVX2(table []block, rows []row, scales []float32, term *block)

//go:noescape
func dotsAVX2(products []float32, table []block, rows []row, with *block)

//go:noescape
func keepWhereAVX2(to, values, levels *block)

//go:noescape
func blendAVX2(sum, term []block, keep, add float32)

//go:noescape
func adamAVX2(weights, slopes, squares, gradient []block, s *adamStep)
