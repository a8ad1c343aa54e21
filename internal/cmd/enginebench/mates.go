//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/enginepool/uci"
)

// A mateHunt finds atomic positions in which the engine takes a while to announce a mate.
type mateHunt struct {
	engine      string
	seed, first uint64
	count       int
	least, most time.Duration
}

// run prints a line for each: the game's number, the FEN, the mate in moves and the engine's seconds, with tabs between.
func (h mateHunt) run(ctx context.Context) error {
	for number, found := h.first, 0; found < h.count; number++ {
		won, err := h.playGame(ctx, rand.New(rand.NewPCG(h.seed, number)))
		if err != nil {
			return err
		}
		// A mate gets harder to see from the end of the game backwards, and the first that takes long enough is the game's one.
		for _, position := range slices.Backward(won) {
			mate, spent, err := h.timeMate(ctx, position)
			if err != nil {
				return err
			}
			if mate > 0 && spent >= h.least {
				found++
				fmt.Printf("%d\t%s\t%d\t%.1f\n", number, position.FEN(), mate, spent.Seconds())
			}
			if mate == 0 || spent >= h.least {
				break
			}
		}
	}
	return nil
}

// playGame has the engine play itself, after 2 to 9 random plies, until it sees a mate at a probe.
// It gives the earlier positions of the side that mates, or none if the game is too long.
func (h mateHunt) playGame(ctx context.Context, random *rand.Rand) (won []board.Position, err error) {
	const longest = 60
	var game []board.Position
	position := board.Start(board.Atomic)
	for plies := 2 + random.IntN(8); plies > 0 && position.Outcome() == board.Ongoing; plies-- {
		moves := position.Moves()
		position.Play(moves[random.IntN(len(moves))])
	}
	err = h.withFreshEngine(ctx, func(engine *uci.Engine) error {
		for len(game) < longest && position.Outcome() == board.Ongoing {
			var best uci.Line
			if _, err := engine.Search(ctx, uci.Request{Position: position, Nodes: glanceNodes}, func(report uci.Report) bool {
				best = report.Best()
				return true
			}); err != nil {
				return err
			}
			if best.Score.Wins() {
				won = slices.DeleteFunc(game, func(earlier board.Position) bool { return earlier.Turn() != position.Turn() })
				break
			}
			game = append(game, position)
			position.Play(best.Moves[0])
		}
		return nil
	})
	return won, err
}

// timeMate gives the engine's first mate score, or 0. It spares the full time where the side to move is not even well ahead.
func (h mateHunt) timeMate(ctx context.Context, position board.Position) (mate uci.MateMoves, spent time.Duration, err error) {
	const wellAhead uci.Centipawns = 1000
	err = h.withFreshEngine(ctx, func(engine *uci.Engine) error {
		limited, cancel := context.WithTimeout(ctx, h.most)
		defer cancel()
		start := time.Now()
		_, err := engine.Search(limited, uci.Request{Position: position}, func(report uci.Report) bool {
			score := report.Best().Score
			mate, spent = max(0, score.Mate), time.Since(start)
			return score.Mate == 0 && (spent < h.least || score.Centipawns >= wellAhead)
		})
		return err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return 0, h.most, nil
	}
	return mate, spent, err
}

// withFreshEngine starts an engine, so that no earlier search helps through its hash table.
func (h mateHunt) withFreshEngine(ctx context.Context, work func(*uci.Engine) error) error {
	pool, err := uci.NewPool(uci.Config{Engine: h.engine, Hash: 128 << 20})
	if err != nil {
		return err
	}
	defer pool.Close()
	return pool.Use(ctx, board.Atomic, work)
}
