package guess

import (
	"math"
	"math/rand/v2"
)

// A Lesson is a position with what some of its moves turned out to cost.
type Lesson struct {
	Defending bool
	Position  []Row
	Moves     []Outcome
}

// An Outcome is one move of a lesson.
type Outcome struct {
	Inputs MoveInputs
	// Work is what was spent on the move, and Left what still seemed needed to prove and to refute it.
	Work Nodes
	Left [2]Effort
}

// A Learner is the net in floats, which stochastic gradient descent can move.
type Learner struct {
	Position [positionRows][wide]float32
	Heads    [2]struct {
		Dense  [wide][narrow]float32
		Moves  [moveRows][narrow]float32
		Output [2][narrow]float32
		Bias   [2]float32
	}
}

// NewLearner starts from small random weights, which guess about the same for every move.
func NewLearner(random *rand.Rand) *Learner {
	l := new(Learner)
	scatter := func(weights []float32, spread float64) {
		for i := range weights {
			weights[i] = float32(random.NormFloat64() * spread)
		}
	}
	for row := range l.Position {
		scatter(l.Position[row][:], 0.03)
	}
	for i := range l.Heads {
		h := &l.Heads[i]
		for unit := range h.Dense {
			scatter(h.Dense[unit][:], 0.1)
		}
		for row := range h.Moves {
			scatter(h.Moves[row][:], 0.03)
		}
		scatter(h.Output[0][:], 0.2)
		scatter(h.Output[1][:], 0.2)
	}
	return l
}

// A Pace says how a Learner takes a lesson.
type Pace struct {
	Rate float32
	// Optimism makes the net guess E[cost^-Optimism]^(-1/Optimism) instead of the geometric mean: a move that is
	// either cheap or hopeless is worth a try, because the try is cheap too.
	Optimism float32
}

// Learn takes one step towards a lesson, and returns the summed absolute error of the proof guesses before it.
func (l *Learner) Learn(lesson *Lesson, pace Pace) (missed Magnitude) {
	// Each row is in few lessons, and the dense weights are in all of them.
	const rowBoost, disproofShare = 4, 0.4
	h := &l.Heads[flag(lesson.Defending)]
	var first, firstStep [wide]float32
	var shared, sharedStep [narrow]float32
	for _, row := range lesson.Position {
		addScaled(first[:], l.Position[row][:], 1)
	}
	var active [wide]uint8
	count := 0
	for i, activation := range &first {
		active[count%wide] = uint8(i)
		count += int(flag(activation > 0))
	}
	for _, i := range active[:count] {
		addScaled(shared[:], h.Dense[i][:], first[i])
	}

	for m := range lesson.Moves {
		move, second := &lesson.Moves[m], shared
		for _, row := range &move.Inputs {
			addScaled(second[:], h.Moves[row][:], 1)
		}
		var step [narrow]float32
		var on [narrow]float32
		for j, activation := range &second {
			on[j] = float32(flag(activation > 0))
			second[j] *= on[j]
		}
		for k, share := range [2]float32{1, disproofShare} {
			miss := Magnitude(dot(&second, &h.Output[k])+h.Bias[k]) - move.cost(k)
			if k == 0 {
				missed += max(miss, -miss)
			}
			pull := -pace.Rate * share * pace.slope(miss)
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
	for _, row := range lesson.Position {
		addScaled(l.Position[row][:], firstStep[:], 2*rowBoost)
	}
	return missed
}

// cost is the work that the move took plus the estimate of what is left, for the proof (0) or the disproof (1).
func (o *Outcome) cost(output int) Magnitude {
	// Estimates feed on estimates, and without the discount they would rise from round to round.
	const hopeless, discount = 26, 0.92
	if o.Left[output] == 0 {
		return o.Work.magnitude()
	}
	return min(discount*(o.Left[output]+o.Work.Effort()).Nodes().magnitude(), hopeless)
}

// slope is the derivative of a loss that is linear for a guess too low and exponential for one too high.
func (p Pace) slope(miss Magnitude) float32 {
	const steepest = 10
	growth := exp2(min(max(p.Optimism*float32(miss), -20), 20))
	return min((growth-1)/(p.Optimism*math.Ln2), steepest)
}

// Net rounds the weights to integers.
func (l *Learner) Net() *Net {
	n := new(Net)
	round := func(weight float32, bits int) int16 {
		return int16(min(max(math.Round(math.Ldexp(float64(weight), bits)), math.MinInt16), math.MaxInt16))
	}
	roundAll := func(to []int16, from []float32, bits int) {
		for i, weight := range from {
			to[i] = round(weight, bits)
		}
	}
	for row := range n.position {
		roundAll(n.position[row][:], l.Position[row][:], activationBits)
	}
	for i := range n.heads {
		to, from := &n.heads[i], &l.Heads[i]
		for unit := range from.Dense {
			for j, weight := range &from.Dense[unit] {
				to.dense[unit/2][j][unit%2] = round(weight, weightBits)
			}
		}
		for row := range to.moves {
			roundAll(to.moves[row][:], from.Moves[row][:], activationBits)
		}
		for k := range to.output {
			roundAll(to.output[k][:], from.Output[k][:], weightBits)
			to.bias[k] = int32(from.Bias[k] * (1 << outputBits))
		}
	}
	return n
}

func addScaledPortably(sum, term []float32, scale float32) {
	for i := range sum {
		sum[i] += scale * term[i]
	}
}

func dotPortably(a, b *[narrow]float32) (sum float32) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
