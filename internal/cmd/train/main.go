// Command train makes a net for the prover.
//
//	go run ./internal/cmd/train -variant atomic -o enginepool/nnue/atomic.bin
package main

import (
	"flag"
	"log"

	"lastpiece/board"
	"lastpiece/enginepool/train"
)

func main() {
	var p train.Plan
	flag.Func("variant", "antichess (the default) or atomic", func(text string) (err error) {
		p.Variant, err = board.ParseVariant(text)
		return err
	})
	flag.StringVar(&p.Output, "o", "net.bin", "the file to write the net to")
	flag.StringVar(&p.Checkpoint, "checkpoint", "", "a file that keeps the trainer between runs")
	flag.Uint64Var(&p.Seed, "seed", 1, "the seed of the positions and the first weights")
	flag.IntVar(&p.Rounds, "rounds", 60, "rounds of searching and learning")
	flag.IntVar(&p.Passes, "passes", 2, "how often a sample is taken, on average")
	flag.Uint64Var((*uint64)(&p.RoundNodes), "nodes", 4_000_000, "nodes searched in a round")
	flag.Uint64Var((*uint64)(&p.Budget), "budget", 50_000, "nodes searched in a position")
	flag.Float64Var(&p.FirstRate, "first-rate", 0.0005, "the learning rate of the first round")
	flag.Float64Var(&p.LastRate, "last-rate", 0.0001, "the learning rate of the last round")
	flag.Float64Var(&p.Optimism, "optimism", 0.35, "how much a chance of a cheap proof counts")
	flag.Parse()
	if err := p.Run(log.Printf); err != nil {
		log.Fatal(err)
	}
}
