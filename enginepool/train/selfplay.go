package train

import (
	"errors"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/internal/games"
	"lastpiece/enginepool/prover"
)

// A tally counts what a round's searches came to.
type tally struct {
	games, won, shortened int
	nodes                 proof.Nodes
}

// play fills the recorder with the samples of that many nodes.
func (t *tally) play(r *recorder, variant board.Variant, nodes, budget proof.Nodes) (err error) {
	for t.nodes < nodes {
		r.Prover, err = prover.New(prover.Config{NewEvaluator: func() prover.Evaluator { return r }})
		if err != nil {
			return err
		}
		err = t.playGame(r, variant, budget)
		t.games++
		t.nodes += r.Nodes()
		if err := errors.Join(err, r.Close()); err != nil {
			return err
		}
	}
	return nil
}

// playGame follows a game until a search wins it, and then looks for shorter wins.
func (t *tally) playGame(r *recorder, variant board.Variant, budget proof.Nodes) error {
	const mostSearches = 6
	game := games.New(r.random, variant)
	// Small searches bring variety, and large ones what only depth can show.
	budget = max(2000, budget>>r.random.IntN(7))
	for range mostSearches {
		answer, err := game.Ask(r, 0, budget/8)
		// Few moves of a hopeless search are ever proven, so it teaches little: most stop after a first look.
		if err == nil && answer.Verdict == enginepool.Open && (answer.Candidates[0].Proof < 1<<22 || r.random.IntN(6) == 0) {
			answer, err = game.Ask(r, 0, budget)
		}
		if err != nil || answer.Verdict == enginepool.NoWin {
			return err
		}
		if answer.Verdict == enginepool.Won {
			t.won++
			return t.shorten(r, game, answer.Plies, budget/2)
		}
		if more, err := game.Advance(r, r.random); !more {
			return err
		}
	}
	return nil
}

func (t *tally) shorten(r *recorder, game games.Game, plies board.Plies, budget proof.Nodes) error {
	for end := r.Nodes() + budget; plies > 2 && r.Nodes() < end; t.shortened++ {
		answer, err := game.Ask(r, plies-2, min(budget, end-r.Nodes()))
		if err != nil || answer.Verdict != enginepool.Won {
			return err
		}
		plies = answer.Plies
	}
	return nil
}
