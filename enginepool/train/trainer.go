package train

import (
	"math"
	"math/rand/v2"

	"lastpiece/board/proof"
	"lastpiece/enginepool/nnue"
)

// A Sample is a position with what some of its moves turned out to cost.
type Sample struct {
	Defending bool
	Position  []nnue.Row
	Moves     []Outcome
}

// An Outcome is one move of a sample.
type Outcome struct {
	Inputs nnue.MoveInputs
	// Work is what was spent on the move, and Left what still seemed needed to prove and to refute it.
	Work proof.Nodes
	Left [2]nnue.Effort
}

// A Trainer moves the weights of a net by stochastic gradient descent.
type Trainer struct{ nnue.Weights }

// NewTrainer starts from small random weights, which estimate about the same for every move.
func NewTrainer(random *rand.Rand) *Trainer {
	t := new(Trainer)
	scatter := func(weights []float32, spread float64) {
		for i := range weights {
			weights[i] = float32(random.NormFloat64() * spread)
		}
	}
	for row := range t.Position {
		scatter(t.Position[row][:], 0.03)
	}
	for i := range t.Heads {
		h := &t.Heads[i]
		for unit := range h.Dense {
			scatter(h.Dense[unit][:], 0.1)
		}
		for row := range h.Moves {
			scatter(h.Moves[row][:], 0.03)
		}
		scatter(h.Output[0][:], 0.2)
		scatter(h.Output[1][:], 0.2)
	}
	return t
}

// A Step says how far a Trainer moves towards a sample.
type Step struct {
	Rate float32
	// Optimism makes the net estimate E[cost^-Optimism]^(-1/Optimism) instead of the geometric mean: a move that is
	// either cheap or hopeless is worth a try, because the try is cheap too.
	Optimism float32
}

// Learn takes one step towards a sample, and returns the summed absolute error of the proof estimates before it.
func (t *Trainer) Learn(sample *Sample, size Step) (missed nnue.Magnitude) {
	// Each row is in few samples, and the dense weights are in all of them.
	const rowBoost, disproofShare = 4, 0.4
	h := &t.Heads[flag(sample.Defending)]
	var first, firstStep [nnue.Wide]float32
	var shared, sharedStep [nnue.Narrow]float32
	for _, row := range sample.Position {
		addScaled(first[:], t.Position[row][:], 1)
	}
	var active [nnue.Wide]uint8
	count := 0
	for i, activation := range &first {
		active[count%nnue.Wide] = uint8(i)
		count += flag(activation > 0)
	}
	for _, i := range active[:count] {
		addScaled(shared[:], h.Dense[i][:], first[i])
	}

	for m := range sample.Moves {
		move, second := &sample.Moves[m], shared
		for _, row := range &move.Inputs {
			addScaled(second[:], h.Moves[row][:], 1)
		}
		var step [nnue.Narrow]float32
		var on [nnue.Narrow]float32
		for j, activation := range &second {
			on[j] = float32(flag(activation > 0))
			second[j] *= on[j]
		}
		for k, share := range [2]float32{1, disproofShare} {
			miss := nnue.Magnitude(dot(&second, &h.Output[k])+h.Bias[k]) - move.cost(k)
			if k == 0 {
				missed += max(miss, -miss)
			}
			pull := -size.Rate * share * size.slope(miss)
			addScaled(step[:], h.Output[k][:], pull)
			addScaled(h.Output[k][:], second[:], pull/rowBoost)
			h.Bias[k] += pull
		}
		for j := range step {
			step[j] *= on[j]
		}
		for _, row := range &move.Inputs {
			addScaled(h.Moves[row][:], step[:], rowBoost)
		}
		addScaled(sharedStep[:], step[:], 1)
	}

	for _, i := range active[:count] {
		firstStep[i] = dot(&h.Dense[i], &sharedStep)
		addScaled(h.Dense[i][:], sharedStep[:], first[i]/rowBoost)
	}
	for _, row := range sample.Position {
		addScaled(t.Position[row][:], firstStep[:], 2*rowBoost)
	}
	return missed
}

// cost is the work that the move took plus the estimate of what is left, for the proof (0) or the disproof (1).
func (o *Outcome) cost(output int) nnue.Magnitude {
	// Estimates feed on estimates, and without the discount they would rise from round to round.
	const hopeless, discount = 26, 0.92
	if o.Left[output] == 0 {
		return nnue.MagnitudeOf(o.Work)
	}
	return min(discount*(o.Left[output]+nnue.EffortOf(o.Work)).Magnitude(), hopeless)
}

// slope is the derivative of a loss that is linear for an estimate too low and exponential for one too high.
func (p Step) slope(miss nnue.Magnitude) float32 {
	const steepest = 10
	growth := float32(math.Exp2(float64(min(max(p.Optimism*float32(miss), -20), 20))))
	return min((growth-1)/(p.Optimism*math.Ln2), steepest)
}

func addScaledPortably(sum, term []float32, scale float32) {
	for i := range sum {
		sum[i] += scale * term[i]
	}
}

func dotPortably(a, b *[nnue.Narrow]float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func flag(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
