package train

import "math"

// These are the portable versions of the vector code. Rows index a table, and each has the scale of the same index.

// gatherPortably adds scaled rows to a sum.
func gatherPortably(sum *block, table []block, rows []row, scales []float32) {
	for i, r := range rows {
		for j, weight := range &table[r] {
			sum[j] += scales[i] * weight
		}
	}
}

// scatterPortably adds a scaled term to rows.
func scatterPortably(table []block, rows []row, scales []float32, term *block) {
	for i, r := range rows {
		for j, value := range term {
			table[r][j] += scales[i] * value
		}
	}
}

// dotsPortably gives the dot product of each row with a block.
func dotsPortably(products []float32, table []block, rows []row, with *block) {
	for i, r := range rows {
		products[i] = 0
		for j, value := range with {
			products[i] += table[r][j] * value
		}
	}
}

// keepWherePortably copies the values whose level is positive, and zeroes the others.
func keepWherePortably(to, values, levels *block) {
	for j, level := range *levels {
		if to[j] = values[j]; level <= 0 {
			to[j] = 0
		}
	}
}

// blendPortably makes sum a weighted sum of itself and a term.
func blendPortably(sum, term []block, keep, add float32) {
	for i := range sum {
		for j := range sum[i] {
			sum[i][j] = keep*sum[i][j] + add*term[i][j]
		}
	}
}

// An adamStep holds the factors of one step. The floor is added to the gradient, so that the means of a row that is
// never used do not sink to subnormal numbers, which are slow.
type adamStep struct{ keepSlope, addSlope, keepSquare, addSquare, floor, epsilon, keepWeight, rate float32 }

func adamPortably(weights, slopes, squares, gradient []block, s *adamStep) {
	for i := range weights {
		for j := range weights[i] {
			g := gradient[i][j] + s.floor
			slopes[i][j] = s.keepSlope*slopes[i][j] + s.addSlope*g
			squares[i][j] = s.keepSquare*squares[i][j] + s.addSquare*g*g
			weights[i][j] = s.keepWeight*weights[i][j] - s.rate*slopes[i][j]/(float32(math.Sqrt(float64(squares[i][j])))+s.epsilon)
		}
	}
}
