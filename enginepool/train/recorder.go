package train

import (
	"cmp"
	"context"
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
	random  *rand.Rand
	samples []Sample

	// shown holds the first evaluation of each position in the running search, and seen their hashes.
	shown []shown
	seen  map[board.Hash]bool
}

type shown struct {
	position board.Position
	left     board.Plies
	rows     []nnue.Row
	moves    []board.Move
	inputs   []nnue.MoveInputs
}

func (r *recorder) Evaluate(s nnue.Situation, moves []board.Move, history *nnue.HistoryKeys) []nnue.Cost {
	costs := r.Evaluator.Evaluate(s, moves, history)
	if hash := s.Position.Hash(); !r.seen[hash] {
		r.seen[hash] = true
		r.shown = append(r.shown, shown{*s.Position, s.Left, slices.Clone(r.Position), slices.Clone(moves), slices.Clone(r.Moves)})
	}
	// Now and then a move that the net thinks little of gets a look, or it could never learn better.
	if !r.Defending && r.random.IntN(16) == 0 {
		cheapest := slices.MinFunc(costs, func(a, b nnue.Cost) int { return cmp.Compare(a.Proof, b.Proof) })
		costs[r.random.IntN(len(costs))].Proof = cheapest.Proof
	}
	return costs
}

// Analyse also keeps some of the search's positions as samples, favouring those where much work went.
func (r *recorder) Analyse(ctx context.Context, question enginepool.Question) (enginepool.Answer, error) {
	const alwaysKept = 64 // nodes of work
	r.shown, r.seen = r.shown[:0], map[board.Hash]bool{}
	answer, err := r.Prover.Analyse(ctx, question)
	for i := range r.shown {
		s := &r.shown[i]
		spent, _, _ := r.Stored(nnue.Situation{Position: &s.position, Winner: question.Winner, Left: s.left})
		if chance := r.random.Float64(); chance*chance*alwaysKept < float64(spent) {
			r.samples = append(r.samples, r.sampleOf(s, question.Winner))
		}
	}
	return answer, err
}

func (r *recorder) sampleOf(s *shown, winner board.Color) Sample {
	sample, left := Sample{Defending: s.position.Turn() != winner, Position: s.rows}, s.left
	if left != nnue.Unbounded {
		left--
	}
	for i, move := range s.moves {
		if spent, cost, ok := r.Stored(nnue.Situation{Position: new(s.position.After(move)), Winner: winner, Left: left}); ok {
			sample.Moves = append(sample.Moves, Outcome{s.inputs[i], max(1, spent), [2]nnue.Effort{cost.Proof, cost.Disproof}})
		}
	}
	return sample
}
