package train

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
	"lastpiece/enginepool/prover"
)

// A recorder is both the evaluator and the caller of a one-thread prover. It notes what the net is shown, and after
// each search asks the prover what the moves turned out to cost.
type recorder struct {
	nnue.Evaluator
	*prover.Prover
	random *rand.Rand
	into   *shard

	// shown holds the first evaluation of each position in the running search, with its moves in the next two slices.
	shown     []shown
	moves     []board.Move
	histories []nnue.MoveHistory
	// seen has a bit for the hash of each position that this prover has evaluated.
	seen [1 << 17]uint64
}

type shown struct {
	position    board.Position
	left        board.Plies
	first, last int32
}

func (r *recorder) Evaluate(s nnue.Situation, moves []board.Move, history *nnue.HistoryKeys) []nnue.Estimate {
	estimates := r.Evaluator.Evaluate(s, moves, history)
	hash := s.Position.Hash()
	if word, bit := &r.seen[hash>>6%board.Hash(len(r.seen))], uint64(1)<<(hash&63); *word&bit == 0 {
		*word |= bit
		r.shown = append(r.shown, shown{*s.Position, s.Left, int32(len(r.moves)), int32(len(r.moves) + len(moves))})
		r.moves = append(r.moves, moves...)
		for i := range moves {
			r.histories = append(r.histories, r.Moves[i].History())
		}
	}
	// Now and then a move that the net thinks little of gets a look, or it could never learn better.
	if !r.Defending && r.random.IntN(16) == 0 {
		cheapest := slices.MinFunc(estimates, func(a, b nnue.Estimate) int { return cmp.Compare(a.Proof, b.Proof) })
		lucky := &estimates[r.random.IntN(len(estimates))]
		lucky.Proof, lucky.Penalty = cheapest.Proof, 1
	}
	return estimates
}

// Settle also keeps some of the search's positions as samples, favouring those where much work went.
func (r *recorder) Settle(ctx context.Context, question enginepool.Question) (enginepool.Answer, error) {
	const alwaysKept, steepness = 600, 0.7 // nodes of work, and the power of the share that is kept below that
	enough := nnue.MagnitudeOf(inVariant(question.Position.Variant(), alwaysKept))
	r.shown, r.moves, r.histories = r.shown[:0], r.moves[:0], r.histories[:0]
	answer, err := r.Prover.Settle(ctx, question)
	s := sample{winner: question.Winner}
	for i := range r.shown {
		at := &r.shown[i]
		spent := r.Spent(&at.position, s.winner)
		if spent == 0 || -r.random.ExpFloat64() > steepness*math.Ln2*float64(nnue.MagnitudeOf(spent)-enough) {
			continue
		}
		s.position, s.left, s.moves, s.outcomes = at.position, at.left, r.moves[at.first:at.last], s.outcomes[:0]
		for _, history := range r.histories[at.first:at.last] {
			s.outcomes = append(s.outcomes, outcome{history: history})
		}
		if r.label(&s) {
			r.into.add(&s)
		}
	}
	return answer, err
}

// label reports whether any move has a finding. The winner's best move is the cheapest win, if there is one. The
// defender's is the cheapest refutation, or else the hardest to prove.
func (r *recorder) label(s *sample) (found bool) {
	defending, merit := s.position.Turn() != s.winner, float32(math.Inf(-1))
	s.best = noBest
	r.Findings(s.situation(), s.moves, func(i int, after prover.Finding) {
		found = true
		o, work := &s.outcomes[i], nnue.EffortOf(after.Spent)
		o.proof, o.disproof = costLabel(work, after.Left.Proof), costLabel(work, after.Left.Disproof)
		own := -o.proof.bits()
		switch {
		case defending && after.Left.Disproof == 0:
			own = 2*hopeless - o.disproof.bits()
		case defending:
			own = o.proof.bits()
		case after.Left.Proof != 0:
			return
		}
		if after.Left.Proof == 0 {
			o.length = labelOf(float32(math.Log2(float64(after.Plies + 1))))
		}
		if own > merit {
			s.best, merit = uint8(i), own
		}
	})
	return found
}

// hopeless is the magnitude of what cannot be done.
const hopeless = 26

// costLabel is the work that a move took, plus the estimate of what is left.
func costLabel(work, left nnue.Effort) label {
	// Estimates feed on estimates, and without the discount they would rise from round to round.
	const discount = 0.92
	if left == 0 {
		return labelOf(float32(work.Magnitude()))
	}
	return labelOf(float32(min(discount*(left+work).Magnitude(), hopeless)))
}
