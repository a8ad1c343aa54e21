package prover

import (
	"lastpiece/board/proof"
	"lastpiece/enginepool/nnue"
)

// Proof numbers are set by a few lines, the cheapest attack against the firmest defence, and so tell large searches
// apart badly. Yet most work is lost in a handful of them. An outlook is a mean over all the nodes below a move: how often
// a position is won there, how cheap the rest look, and how much choice each side has. It shifts work among rivals.

type outlook = proof.Outlook

// A packedOutlook takes outlookBits in a record.
type packedOutlook int16

const outlookBits, outlookSteps = 10, 32

func pack(o outlook) packedOutlook {
	const most = 1<<(outlookBits-1) - 1
	return packedOutlook(lesser(greater(effort(o*outlookSteps), -most), most)+most+0.5) - most
}

func (p packedOutlook) unpacked() outlook { return outlook(p) / outlookSteps }

// firstOutlook is what a position adds when it is expanded, with its first proof number.
func firstOutlook(winnerMoves bool, moves int, first effort) outlook {
	choice, cost := outlook(effort(moves).Log()), outlook(first.Log())
	if winnerMoves {
		return attackChoice*choice - attackCost*cost + attackBase
	}
	return defenceBase - defenceChoice*choice - defenceCost*cost
}

// wonOutlook is what a move adds when it is won after so much work.
func wonOutlook(winnerMoves bool, work effort) outlook {
	if winnerMoves {
		return attackWon + attackWonWork*outlook(work.Log())
	}
	return defenceWon
}

// weighOutlooks sets the penalty of each move that has been searched. The more work it has had, the more its outlook
// counts against those of its rivals, and the less the net's first opinion.
func (f *frame) weighOutlooks(winnerMoves bool) {
	var sum, weights outlook
	for i := range f.edges {
		if e := &f.edges[i]; e.work != 0 && e.isOpen() {
			weight := e.confidence()
			sum, weights = sum+weight*e.outlook.unpacked(), weights+weight
		}
	}
	if weights == 0 {
		return
	}
	mean := sum / weights
	for i := range f.edges {
		e := &f.edges[i]
		if e.work == 0 || !e.isOpen() {
			continue
		}
		weight, prior := e.confidence(), outlook(e.prior.Log())
		lead := weight * (e.outlook.unpacked() - mean)
		if winnerMoves {
			commitment := attackCommitment * outlook((1 + widen(e.work)/outlookWork).Log())
			e.penalty = nnue.PowerOfTwo(float32(prior*(1-priorFading*weight) - attackOutlook*lead - commitment))
		} else {
			e.penalty = nnue.PowerOfTwo(float32(prior + defenceOutlook*lead))
		}
	}
}

func (e *edge) confidence() outlook {
	work := widen(e.work)
	return outlook(work / (work + outlookWork))
}

// note takes a move's work and outlook from the record of the position after it.
func (e *edge) note(r *record) { e.work, e.outlook = narrow(effort(r.work())), r.outlook() }
