package train

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"lastpiece/enginepool/nnue"
)

// A trainer moves the weights of a net by AdamW. It consists of plain numbers, and its memory is its checkpoint.
type trainer struct {
	weights nnue.Weights
	// slope and square are the running means of the gradient and of its square.
	slope, square nnue.Weights
	// average follows the weights slowly, which removes most of the steps' noise. The net is made from it.
	average nnue.Weights
	steps   int64
}

const (
	batchSamples = 2048
	// The rate falls with the root of the steps, so that training can go on for any time.
	firstRate, rateSteps = 0.0016, 6000
	warmUpSteps          = 100
	weightDecay          = 0.06
	// The average is taken every averageEvery steps, over a tenth of all steps or averageSteps at the most.
	averageEvery, averageSteps = 8, 5000
)

func blocksOf(w *nnue.Weights) []block {
	return unsafe.Slice((*block)(unsafe.Pointer(w)), unsafe.Sizeof(*w)/unsafe.Sizeof(block{}))
}

// randomWeights estimate about the same for every move.
func randomWeights(random *rand.Rand) *nnue.Weights {
	w := new(nnue.Weights)
	fill := func(blocks []block, spread float64) {
		for i := range blocks {
			for j := range blocks[i] {
				blocks[i][j] = float32(random.NormFloat64() * spread)
			}
		}
	}
	for part := range w.Position {
		fill(w.Position[part][:], 0.03)
	}
	for i := range w.Heads {
		h := &w.Heads[i]
		fill(h.Dense[:], 0.1)
		fill(h.Moves[:], 0.03)
		fill(h.Output[:], 0.1)
		h.Gain = block{nnue.ProofOutput: float32(i) - 0.5, nnue.PolicyOutput: 0.5}
		h.Bias = block{nnue.ProofOutput: 8, nnue.DisproofOutput: 8, nnue.LengthOutput: 4}
	}
	return w
}

func (t *trainer) startFrom(w *nnue.Weights) { t.weights, t.average = *w, *w }

// A source fills in a sample at random, and says whether to mirror it.
type source func(*rand.Rand, *sample) (mirrored bool, err error)

// learn takes steps until it has drawn so many samples or ctx is done, and at least one.
func (t *trainer) learn(ctx context.Context, draw source, samples int64, randoms []*rand.Rand) error {
	learners := make([]*learner, len(randoms))
	for i := range learners {
		learners[i] = &learner{weights: &t.weights}
	}
	for more := true; more; more = samples > 0 && ctx.Err() == nil {
		samples -= batchSamples
		const share = 32 // samples that a thread takes at a time
		var taken atomic.Int64
		var threads errgroup.Group
		for i, l := range learners {
			threads.Go(func() error {
				for taken.Add(share) <= batchSamples {
					for range share {
						mirrored, err := draw(randoms[i], &l.sample)
						if err != nil {
							return err
						}
						l.judge(mirrored)
						l.learn()
					}
				}
				return nil
			})
		}
		if err := threads.Wait(); err != nil {
			return err
		}
		t.step(learners)
	}
	return nil
}

// step applies the learners' gradients, and clears them.
func (t *trainer) step(learners []*learner) {
	t.steps++
	steps := float64(t.steps)
	rate := firstRate * min(steps/warmUpSteps, 1) / math.Sqrt(1+steps/rateSteps)
	size := adamStep{
		keepSlope: 0.9, addSlope: 0.1, keepSquare: 0.99, addSquare: 0.01, floor: 1e-9, epsilon: 0.01,
		keepWeight: float32(1 - rate*weightDecay), rate: float32(rate * math.Sqrt(1-math.Pow(0.99, steps))),
	}
	following := float32(averageEvery / min(max(steps/10, averageEvery), averageSteps))
	weights, slopes, squares, average := blocksOf(&t.weights), blocksOf(&t.slope), blocksOf(&t.square), blocksOf(&t.average)

	const share = 64 // blocks that a thread takes at a time
	var taken atomic.Int64
	var threads sync.WaitGroup
	for range learners {
		threads.Go(func() {
			for from := int(taken.Add(share)) - share; from < len(weights); from = int(taken.Add(share)) - share {
				to := min(from+share, len(weights))
				sum := blocksOf(&learners[0].gradient)[from:to]
				for _, l := range learners[1:] {
					part := blocksOf(&l.gradient)[from:to]
					blend(sum, part, 1, 1)
					clear(part)
				}
				adam(weights[from:to], slopes[from:to], squares[from:to], sum, &size)
				clear(sum)
				if t.steps < warmUpSteps || t.steps%averageEvery == 0 {
					blend(average[from:to], weights[from:to], 1-following, following)
				}
			}
		})
	}
	threads.Wait()
}

// measure gives the errors of the average weights on the first samples of some shards.
func (t *trainer) measure(shards ...*shard) (misses, error) {
	const mostSamples = 30_000
	l := &learner{weights: &t.average}
	for _, h := range shards {
		for i := 0; i < len(h.starts); i += 1 + len(h.starts)*len(shards)/mostSamples {
			if err := h.read(i, &l.sample); err != nil {
				return misses{}, err
			}
			l.judge(false)
		}
	}
	return l.misses, nil
}
