// Package train makes the prover's net from the prover's own searches of generated positions.
package train

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/natefinch/atomic"
	"golang.org/x/sync/errgroup"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool/nnue"
)

// A Plan says how to train. The flags of internal/cmd/train describe its fields.
type Plan struct {
	Variant             board.Variant
	Output, Checkpoint  string
	Seed                uint64
	Rounds, Passes      int
	RoundNodes, Budget  proof.Nodes
	FirstRate, LastRate float64
	Optimism            float64
}

// A Dataset holds the samples of the latest rounds, a slice for each.
type Dataset [][]Sample

// Run trains in rounds. Each searches with the net so far, while the trainer takes the samples of the rounds before.
func (p Plan) Run(logf func(format string, args ...any)) error {
	const keptRounds = 16
	random := rand.New(rand.NewPCG(p.Seed, 0))
	trainer := NewTrainer(random)
	if err := loadCheckpoint(p.Checkpoint, trainer); err != nil {
		return err
	}
	var recent Dataset
	for round := 0; round <= p.Rounds; round++ {
		r := &recorder{Evaluator: nnue.Evaluator{Net: trainer.Net()}, random: rand.New(rand.NewPCG(p.Seed, uint64(round)+1))}
		var searching errgroup.Group
		var seen tally
		if round < p.Rounds {
			searching.Go(func() error { return seen.play(r, p.Variant, p.RoundNodes, p.Budget) })
		}
		rate := p.FirstRate * math.Pow(p.LastRate/p.FirstRate, float64(round)/float64(p.Rounds))
		missed := p.learn(trainer, recent, random, Step{Rate: float32(rate), Optimism: float32(p.Optimism)})
		if err := searching.Wait(); err != nil {
			return err
		}
		recent = append(slices.Delete(recent, 0, max(0, len(recent)+1-keptRounds)), r.samples)
		logf("round %d: %+v, %d samples, mean miss %.2f bits", round, seen, len(r.samples), missed)
		if err := p.save(trainer); err != nil {
			return err
		}
	}
	return nil
}

func (p Plan) save(trainer *Trainer) error {
	if err := atomic.WriteFile(p.Output, bytes.NewReader(trainer.Net().Bytes())); err != nil {
		return fmt.Errorf("writing the net: %w", err)
	}
	return saveCheckpoint(p.Checkpoint, trainer)
}

// learn takes random samples from the recent rounds, and returns the mean error of the proof estimates.
func (p Plan) learn(trainer *Trainer, recent Dataset, random *rand.Rand, size Step) float64 {
	if len(recent) == 0 {
		return 0
	}
	missed, moves := 0.0, 0
	for range p.Passes * len(recent[len(recent)-1]) {
		samples := recent[random.IntN(len(recent))]
		sample := &samples[random.IntN(len(samples))]
		missed += float64(trainer.Learn(sample, size))
		moves += len(sample.Moves)
	}
	return missed / float64(moves)
}
