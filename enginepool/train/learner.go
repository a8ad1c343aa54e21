package train

import (
	"math"
	"slices"

	"lastpiece/enginepool/nnue"
)

type (
	block = nnue.Block
	row   = nnue.Row
)

// A learner adds up the gradient of the loss over samples. Each thread needs its own.
type learner struct {
	// gradient comes first, which puts its blocks on cache lines.
	gradient nnue.Weights
	weights  *nnue.Weights
	misses   misses

	sample sample
	inputs nnue.Inputs
	// wide is the wide layer, and shared what it gives to the narrow layer of every move.
	wide, wideSlope     [nnue.WideBlocks]block
	shared, sharedSlope block
	// active are the wide units above zero, and levels their values.
	active []row
	levels []float32
	// passes are the moves that have something to teach. directRows has two entries for each, and so has direct.
	passes     []movePass
	directRows []row
	direct     []float32
	scratch    []float32
}

// A movePass is one move's way through the net.
type movePass struct {
	index int
	// plain is the narrow layer before the move's history is added, and informed is it after.
	plain, informed block
	direct          float32
	outputs, slopes [nnue.Outputs]float32
}

// misses say how far a net is off on some samples.
type misses struct {
	// proof and length are in bits, and firstChoice is the share of the winner's best moves that the policy ranks first.
	proof, length, firstChoice mean
}

type mean struct{ sum, count float64 }

func (m *mean) add(value float32) { m.sum, m.count = m.sum+math.Abs(float64(value)), m.count+1 }
func (m mean) value() float64     { return m.sum / max(m.count, 1) }

var (
	costOutputs  = []row{nnue.ProofOutput, nnue.DisproofOutput}
	boardOutputs = []row{nnue.PolicyOutput, nnue.LengthOutput}
	ones         = slices.Repeat([]float32{1}, 256)
)

// judge runs the learner's sample through the net, and finds the slope of the loss at each output.
func (l *learner) judge(mirrored bool) {
	s := &l.sample
	l.inputs.Mirrored = mirrored
	l.inputs.Describe(s.situation(), s.moves)
	h := &l.weights.Heads[flag(l.inputs.Defending)]
	l.forwardPosition(h)
	l.forwardMoves(h)
	l.costSlopes()
	if s.best != noBest {
		l.policySlopes()
	}
}

func (l *learner) forwardPosition(h *nnue.HeadWeights) {
	var active [nnue.Wide]row
	var levels [nnue.Wide]float32
	count := 0
	for part := range l.wide {
		wide := &l.wide[part]
		*wide = block{}
		gather(wide, l.weights.Position[part][:], l.inputs.Position, ones)
		keepWhere(wide, wide, wide)
		for i, level := range wide {
			active[count%nnue.Wide], levels[count%nnue.Wide] = row(part*nnue.Narrow+i), level
			count += flag(math.Float32bits(level) != 0)
		}
	}
	l.active, l.levels = append(l.active[:0], active[:count]...), append(l.levels[:0], levels[:count]...)
	l.shared = block{}
	gather(&l.shared, h.Dense[:], l.active, l.levels)
}

func (l *learner) forwardMoves(h *nnue.HeadWeights) {
	s := &l.sample
	l.passes, l.directRows = slices.Grow(l.passes[:0], len(s.moves)), l.directRows[:0]
	for i := range s.moves {
		if s.best == noBest && s.outcomes[i].proof == 0 {
			continue
		}
		l.passes = l.passes[:len(l.passes)+1]
		p, inputs := &l.passes[len(l.passes)-1], &l.inputs.Moves[i]
		p.index, p.direct, p.outputs, p.slopes = i, 0, [nnue.Outputs]float32{}, [nnue.Outputs]float32{}
		l.directRows = append(l.directRows, inputs[0], inputs[1])

		narrow := l.shared
		gather(&narrow, h.Moves[:], inputs[:nnue.BoardInputs], ones)
		keepWhere(&p.plain, &narrow, &narrow)
		dots(p.outputs[nnue.PolicyOutput:], h.Output[:], boardOutputs, &p.plain)
		if s.outcomes[i].proof != 0 {
			inputs.SetHistory(s.outcomes[i].history)
			gather(&narrow, h.Moves[:], inputs[nnue.BoardInputs:], ones)
			keepWhere(&p.informed, &narrow, &narrow)
			dots(p.outputs[:], h.Output[:], costOutputs, &p.informed)
		}
	}
	l.direct = slices.Grow(l.direct[:0], len(l.directRows))[:len(l.directRows)]
	for part := range l.wide {
		dots(l.direct, h.Direct[part][:], l.directRows, &l.wide[part])
		for i := range l.passes {
			l.passes[i].direct += l.direct[2*i] + l.direct[2*i+1]
		}
	}
	for i := range l.passes {
		p := &l.passes[i]
		for k := range p.outputs {
			p.outputs[k] += h.Bias[k] + h.Gain[k]*p.direct
		}
	}
}

// learn adds the gradient of the sample that was judged last.
func (l *learner) learn() {
	side := flag(l.inputs.Defending)
	h, g := &l.weights.Heads[side], &l.gradient.Heads[side]
	l.sharedSlope, l.directRows, l.direct = block{}, l.directRows[:0], l.direct[:0]
	for i := range l.passes {
		if p := &l.passes[i]; p.slopes != [nnue.Outputs]float32{} {
			l.backwardMove(h, g, p)
		}
	}

	scatter(g.Dense[:], l.active, l.levels, &l.sharedSlope)
	l.scratch = slices.Grow(l.scratch[:0], nnue.Wide)[:len(l.active)]
	dots(l.scratch, h.Dense[:], l.active, &l.sharedSlope)
	l.wideSlope = [nnue.WideBlocks]block{}
	for i, unit := range l.active {
		l.wideSlope[unit/nnue.Narrow][unit%nnue.Narrow] = l.scratch[i]
	}
	for part := range l.wide {
		slope := &l.wideSlope[part]
		gather(slope, h.Direct[part][:], l.directRows, l.direct)
		scatter(g.Direct[part][:], l.directRows, l.direct, &l.wide[part])
		keepWhere(slope, slope, &l.wide[part])
		scatter(l.gradient.Position[part][:], l.inputs.Position, ones, slope)
	}
}

func (l *learner) backwardMove(h, g *nnue.HeadWeights, p *movePass) {
	inputs := &l.inputs.Moves[p.index]
	var direct float32
	for k, slope := range &p.slopes {
		g.Bias[k] += slope
		g.Gain[k] += slope * p.direct
		direct += slope * h.Gain[k]
	}
	l.directRows, l.direct = append(l.directRows, inputs[0], inputs[1]), append(l.direct, direct, direct)

	var slope [1]block
	gather(&slope[0], h.Output[:], boardOutputs, p.slopes[nnue.PolicyOutput:])
	scatter(g.Output[:], boardOutputs, p.slopes[nnue.PolicyOutput:], &p.plain)
	keepWhere(&slope[0], &slope[0], &p.plain)
	only := []row{0}
	if l.sample.outcomes[p.index].proof != 0 {
		var informed block
		gather(&informed, h.Output[:], costOutputs, p.slopes[:])
		scatter(g.Output[:], costOutputs, p.slopes[:], &p.informed)
		keepWhere(&informed, &informed, &p.informed)
		scatter(g.Moves[:], inputs[nnue.BoardInputs:], ones, &informed)
		scatter(slope[:], only, ones, &informed)
	}
	scatter(g.Moves[:], inputs[:nnue.BoardInputs], ones, &slope[0])
	gather(&l.sharedSlope, slope[:], only, ones)
}

func flag(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
