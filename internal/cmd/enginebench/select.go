//go:build linux

package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"lastpiece/board"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/search"
)

// Most random openings are not won, or are far out of reach, and would tell no arm from another.
// A probe by the engine keeps those in which the side to move stands this well.
const (
	glanceNodes                = 8_000
	leastScore  uci.Centipawns = 350
)

// A selection finds positions that the prover alone leaves open.
type selection struct {
	seed, first uint64
	count       int
	// time is how long the prover must fail. It may go on until a later limit, so that the run serves as its arm too.
	time, limit time.Duration
}

// run prints a line for each: the opening's number, a tab, and its moves. The prover's row goes to standard error.
func (s selection) run(ctx context.Context, options job.Options) error {
	pool, err := uci.NewPool(uci.Config{Engine: options.Engine, Hash: 1 << 20})
	if err != nil {
		return err
	}
	defer pool.Close()
	options.Engine = uci.None
	for number, found := s.first, 0; found < s.count; number++ {
		line := opening(s.seed, number)
		if promising, err := probe(ctx, pool, line.End()); err != nil {
			return err
		} else if !promising {
			continue
		}
		result, spent, err := solve(ctx, options, search.Full, line, max(s.time, s.limit))
		if err != nil {
			return err
		}
		if spent >= s.time {
			found++
			fmt.Fprint(os.Stderr, row(strconv.FormatUint(number, 10), "prover", result, spent))
			fmt.Printf("%d\t%s\n", number, line)
		}
	}
	return nil
}

// opening is 3 to 8 random plies, played on until the side to move has a choice.
func opening(seed, number uint64) board.Line {
	random := rand.New(rand.NewPCG(seed, number))
	line := board.Line{Start: board.Start(board.Antichess)}
	position := line.Start
	for plies := 3 + random.IntN(6); position.Outcome() == board.Ongoing && (plies > 0 || position.CountMoves() == 1); plies-- {
		moves := position.Moves()
		line = line.Then(moves[random.IntN(len(moves))])
		position = line.End()
	}
	return line
}

func probe(ctx context.Context, pool *uci.Pool, position board.Position) (promising bool, err error) {
	if position.Outcome() != board.Ongoing {
		return false, nil
	}
	err = pool.Use(ctx, board.Antichess, func(engine *uci.Engine) error {
		_, err := engine.Search(ctx, uci.Request{Position: position, Nodes: glanceNodes}, func(report uci.Report) bool {
			promising = report.Best().Score.Centipawns >= leastScore
			return report.Best().Score.Mate == 0
		})
		return err
	})
	return promising, err
}
