// Command train makes the prover's learned guess from the prover's own searches of generated positions.
//
//	go run ./enginepool/prover/train -variant atomic -o enginepool/prover/internal/guess/atomic.bin
//
// Each round searches with the net so far, while the learner takes the lessons of the rounds before.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/natefinch/atomic"
	"golang.org/x/sync/errgroup"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover/internal/guess"
)

type plan struct {
	variant             board.Variant
	output, checkpoint  string
	seed                uint64
	rounds, passes      int
	roundNodes, budget  uint64
	firstRate, lastRate float64
	optimism            float64
}

func main() {
	var p plan
	flag.Func("variant", "antichess (the default) or atomic", func(text string) (err error) {
		p.variant, err = board.ParseVariant(text)
		return err
	})
	flag.StringVar(&p.output, "o", "net.bin", "the file to write the net to")
	flag.StringVar(&p.checkpoint, "checkpoint", "", "a file that keeps the learner between runs")
	flag.Uint64Var(&p.seed, "seed", 1, "the seed of the positions and the first weights")
	flag.IntVar(&p.rounds, "rounds", 60, "rounds of searching and learning")
	flag.IntVar(&p.passes, "passes", 2, "how often a lesson is taken, on average")
	flag.Uint64Var(&p.roundNodes, "nodes", 4_000_000, "nodes searched in a round")
	flag.Uint64Var(&p.budget, "budget", 50_000, "nodes searched in a position")
	flag.Float64Var(&p.firstRate, "first-rate", 0.0005, "the learning rate of the first round")
	flag.Float64Var(&p.lastRate, "last-rate", 0.0001, "the learning rate of the last round")
	flag.Float64Var(&p.optimism, "optimism", 0.35, "how much a chance of a cheap proof counts")
	flag.Parse()
	if err := p.run(); err != nil {
		log.Fatal(err)
	}
}

func (p plan) run() error {
	const keptRounds = 16
	random := rand.New(rand.NewPCG(p.seed, 0))
	learner := guess.NewLearner(random)
	if err := loadCheckpoint(p.checkpoint, learner); err != nil {
		return err
	}
	var recent [][]guess.Lesson
	for round := 0; round <= p.rounds; round++ {
		course := &guess.Course{Variant: p.variant, Net: learner.Net(), Random: rand.New(rand.NewPCG(p.seed, uint64(round)+1))}
		var searching errgroup.Group
		var seen tally
		if round < p.rounds {
			searching.Go(func() error { return seen.play(course, enginepool.Nodes(p.roundNodes), enginepool.Nodes(p.budget)) })
		}
		rate := p.firstRate * math.Pow(p.lastRate/p.firstRate, float64(round)/float64(p.rounds))
		missed := p.study(learner, recent, random, guess.Pace{Rate: float32(rate), Optimism: float32(p.optimism)})
		if err := searching.Wait(); err != nil {
			return err
		}
		recent = append(slices.Delete(recent, 0, max(0, len(recent)+1-keptRounds)), course.Lessons)
		log.Printf("round %d: %+v, %d lessons, mean miss %.2f bits", round, seen, len(course.Lessons), missed)
		if err := p.save(learner); err != nil {
			return err
		}
	}
	return nil
}

func (p plan) save(learner *guess.Learner) error {
	if err := atomic.WriteFile(p.output, bytes.NewReader(learner.Net().Bytes())); err != nil {
		return fmt.Errorf("writing the net: %w", err)
	}
	return saveCheckpoint(p.checkpoint, learner)
}

// study takes random lessons from the recent rounds, and returns the mean error of the proof guesses.
func (p plan) study(learner *guess.Learner, recent [][]guess.Lesson, random *rand.Rand, pace guess.Pace) float64 {
	if len(recent) == 0 {
		return 0
	}
	missed, moves := 0.0, 0
	for range p.passes * len(recent[len(recent)-1]) {
		lessons := recent[random.IntN(len(recent))]
		lesson := &lessons[random.IntN(len(lessons))]
		missed += float64(learner.Learn(lesson, pace))
		moves += len(lesson.Moves)
	}
	return missed / float64(moves)
}
