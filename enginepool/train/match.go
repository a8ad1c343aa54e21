package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"sync"

	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/internal/games"
	"lastpiece/enginepool/nnue"
	"lastpiece/enginepool/prover"
)

// A Match compares two nets by the nodes that they need for positions which neither has learned.
type Match struct {
	// Positions counts those that at least one net won.
	Positions int
	// lead is the sum of log2 of the holder's nodes over the challenger's.
	lead float64
}

// Speed is the challenger's, as a multiple of the holder's.
func (m Match) Speed() float64 { return math.Exp2(m.lead / float64(max(m.Positions, 1))) }

// Won reports that the challenger replaces the holder. Luck moves a position by about a bit, so a small match needs a
// large lead.
func (m Match) Won() bool { return m.lead > math.Sqrt(float64(m.Positions)) }

// matchBudget limits each search. One that fails counts as twice that.
const matchBudget proof.Nodes = 150_000

// playMatch goes on until ctx is done.
func (p *Plan) playMatch(ctx context.Context, challenger, holder *nnue.Net, lines *lineSet, randoms []*rand.Rand) (m Match, _ error) {
	var scoring sync.Mutex
	err := onEach(randoms, func(_ int, random *rand.Rand) error {
		for ctx.Err() == nil {
			game, err := p.matchGame([2]*nnue.Net{challenger, holder}[random.IntN(2)], lines, random)
			if err != nil {
				return err
			}
			ours, err := p.nodesToWin(ctx, challenger, game)
			theirs, theirErr := p.nodesToWin(ctx, holder, game)
			if err := errors.Join(err, theirErr); err != nil || ctx.Err() != nil {
				return err
			}
			// These nodes keep the smallest proofs from counting as much as the large. What both win in fewer tells nothing.
			const setUp = 1000
			if min(ours, theirs) < 2*inVariant(p.Variant, matchBudget) && max(ours, theirs) >= setUp {
				scoring.Lock()
				m.Positions++
				m.lead += math.Log2(float64(theirs+setUp) / float64(ours+setUp))
				scoring.Unlock()
			}
		}
		return nil
	})
	return m, err
}

// matchGame starts from the lines that were held out or, without any, where a game looks won to the scout.
func (p *Plan) matchGame(scout *nnue.Net, lines *lineSet, random *rand.Rand) (_ games.Game, err error) {
	if len(lines.positions) > 0 {
		return lines.start(random), nil
	}
	searcher, err := prover.New(prover.Config{Memory: searchMemory, Endgames: p.Endgames, Net: scout})
	if err != nil {
		return games.Game{}, err
	}
	defer func() { err = errors.Join(err, searcher.Close()) }()
	const mostLooks, lookNodes = 8, 1000
	game := games.New(random, p.Variant)
	for range mostLooks {
		look, err := game.Ask(searcher, 0, lookNodes)
		if err != nil || look.Verdict != enginepool.Open || isPromising(look) {
			return game, err
		}
		next := game
		if more, err := next.Advance(searcher, random); !more {
			return game, err
		}
		game = next
	}
	return game, nil
}

func (p *Plan) nodesToWin(ctx context.Context, net *nnue.Net, game games.Game) (proof.Nodes, error) {
	searcher, err := prover.New(prover.Config{Memory: searchMemory, Endgames: p.Endgames, Net: net})
	if err != nil {
		return 0, err
	}
	answer, err := searcher.Settle(ctx, enginepool.Question{Position: game.Position, Winner: game.Winner, Budget: inVariant(p.Variant, matchBudget)})
	if answer.Verdict != enginepool.Won {
		answer.Nodes = 2 * inVariant(p.Variant, matchBudget)
	}
	return answer.Nodes, errors.Join(err, searcher.Close())
}
