package train

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/internal/games"
	"lastpiece/enginepool/nnue"
	"lastpiece/enginepool/prover"
)

// The budgets of self-play's searches. Small ones bring variety, and large ones what only depth can show.
const (
	leastBudget proof.Nodes = 1 << 16
	mostBudget  proof.Nodes = 1 << 22
	// promising is the estimate below which a position is likely to be won within a budget.
	promising proof.Nodes = 1 << 18
	// searchMemory holds the largest search.
	searchMemory enginepool.Bytes = 128 << 20
)

// inVariant scales an amount of work. An atomic node takes several times as long, and a round would see only a few games.
func inVariant(variant board.Variant, work proof.Nodes) proof.Nodes {
	if variant == board.Atomic {
		return work / 8
	}
	return work
}

func isPromising(look enginepool.Answer) bool {
	return slices.ContainsFunc(look.Candidates, func(c enginepool.Candidate) bool { return c.Proof < promising })
}

// A player is one thread of self-play.
type player struct {
	*Plan
	recorder
	lines *lineSet
	// learned and heldOut get the samples of whole games.
	learned, heldOut shard
	games, won       int64
	nodes            proof.Nodes
}

func newPlayer(plan *Plan, net *nnue.Net, lines *lineSet, random *rand.Rand) *player {
	p := &player{Plan: plan, lines: lines}
	p.Evaluator, p.random = nnue.Evaluator{Net: net, Unlifted: true}, random
	return p
}

// play goes on until ctx is done.
func (p *player) play(ctx context.Context) (err error) {
	const oneHeldOutIn = 32
	for ctx.Err() == nil {
		config := prover.Config{Memory: searchMemory, Endgames: p.Endgames, NewEvaluator: func() prover.Evaluator { return &p.recorder }}
		if p.Prover, err = prover.New(config); err != nil {
			return err
		}
		clear(p.seen[:])
		if p.into = &p.learned; p.random.IntN(oneHeldOutIn) == 0 {
			p.into = &p.heldOut
		}
		err = p.playGame(ctx)
		p.games++
		p.nodes += p.Nodes()
		if err := errors.Join(err, p.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) playGame(ctx context.Context) error {
	// Each size of search gets the same share of the time.
	budget := leastBudget
	for budget < mostBudget && p.random.IntN(2) == 0 {
		budget *= 2
	}
	budget = inVariant(p.Variant, budget)
	if len(p.lines.positions) > 0 && p.random.IntN(3) > 0 {
		_, err := p.search(ctx, p.lines.start(p.random), budget)
		return err
	}

	const mostSearches = 6
	game := games.New(p.random, p.Variant)
	for range mostSearches {
		// Few moves of a hopeless search are ever proven, so it teaches little: most stop after a first look.
		look, err := p.Settle(ctx, enginepool.Question{Position: game.Position, Winner: game.Winner, Budget: inVariant(p.Variant, leastBudget/16)})
		if err == nil && look.Verdict == enginepool.Open {
			look, err = game.Ask(p.Prover, 0, 1)
		}
		if err != nil || look.Verdict == enginepool.NoWin || look.Verdict == enginepool.Unlikely || ctx.Err() != nil {
			return err
		}
		if look.Verdict == enginepool.Won || isPromising(look) || p.random.IntN(6) == 0 {
			if settled, err := p.search(ctx, game, budget/2); settled || err != nil {
				return err
			}
		}
		if more, err := game.Advance(p.Prover, p.random); !more {
			return err
		}
	}
	return nil
}

// search looks for a win, and then for shorter ones.
func (p *player) search(ctx context.Context, game games.Game, budget proof.Nodes) (settled bool, err error) {
	question := enginepool.Question{Position: game.Position, Winner: game.Winner, Budget: budget}
	answer, err := p.Settle(ctx, question)
	if answer.Verdict != enginepool.Won {
		return answer.Verdict != enginepool.Open, err
	}
	p.won++
	for end := p.Nodes() + answer.Nodes/3 + 1000; answer.Plies > 2 && p.Nodes() < end && err == nil; {
		question.Within, question.Budget = answer.Plies-max(2, answer.Plies/board.Plies(6)), end-p.Nodes()
		answer, err = p.Settle(ctx, question)
	}
	return true, err
}
