package train

import (
	"math"

	"lastpiece/enginepool/nnue"
)

// The shares of the outputs in the loss, beside the proof's 1.
const (
	disproofShare = 0.3
	lengthShare   = 2
	// The defender's policy matters less: all its moves need an answer.
	attackPolicyShare, defencePolicyShare = 12, 3
)

// optimism makes the net estimate E[cost^-optimism]^(-1/optimism) instead of the geometric mean: a move that is either
// cheap or hopeless is worth a try, because the try is cheap too.
const optimism = 0.35

// costSlope is the derivative of a loss that is linear for an estimate too low and exponential for one too high.
func costSlope(miss float32) float32 {
	const steepest = 10
	return min((exp2(optimism*miss)-1)/(optimism*math.Ln2), steepest)
}

func (l *learner) costSlopes() {
	for i := range l.passes {
		p := &l.passes[i]
		o := &l.sample.outcomes[p.index]
		if o.proof != 0 {
			miss := p.outputs[nnue.ProofOutput] - o.proof.bits()
			l.misses.proof.add(miss)
			p.slopes[nnue.ProofOutput] = costSlope(miss)
			p.slopes[nnue.DisproofOutput] = disproofShare * costSlope(p.outputs[nnue.DisproofOutput]-o.disproof.bits())
		}
		if o.length != 0 {
			miss := p.outputs[nnue.LengthOutput] - o.length.bits()
			l.misses.length.add(miss)
			p.slopes[nnue.LengthOutput] = lengthShare * min(max(miss, -1), 1)
		}
	}
}

// policySlopes are those of the cross-entropy over all the moves.
func (l *learner) policySlopes() {
	first := 0
	for i := range l.passes {
		if l.passes[i].outputs[nnue.PolicyOutput] > l.passes[first].outputs[nnue.PolicyOutput] {
			first = i
		}
	}
	share := float32(defencePolicyShare)
	if !l.inputs.Defending {
		share = attackPolicyShare
		l.misses.firstChoice.add(float32(flag(first == int(l.sample.best))))
	}
	var total float32
	for i := range l.passes {
		p := &l.passes[i]
		// A move that is rightly thought poor teaches nothing. The slopes must still add up to zero, or all outputs drift.
		const negligible = -8
		if odds := p.outputs[nnue.PolicyOutput] - l.passes[first].outputs[nnue.PolicyOutput]; odds > negligible {
			p.slopes[nnue.PolicyOutput] = exp2(odds)
			total += p.slopes[nnue.PolicyOutput]
		}
	}
	for i := range l.passes {
		l.passes[i].slopes[nnue.PolicyOutput] *= share / total
	}
	l.passes[l.sample.best].slopes[nnue.PolicyOutput] -= share
}

// exp2 is good to three places, and far quicker than the library's.
func exp2(x float32) float32 {
	const reach = 24
	x = min(max(x, -reach), reach) + reach
	whole := int32(x)
	part := x - float32(whole)
	return math.Float32frombits(uint32(whole-reach+127)<<23) * (1 + part*(0.6951+part*(0.2262+part*0.0787)))
}
