package main

import (
	"errors"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/enginepool/prover/internal/games"
	"lastpiece/enginepool/prover/internal/guess"
)

// A tally counts what a round's searches came to.
type tally struct {
	games, won, shortened int
	nodes                 enginepool.Nodes
}

// play fills the course with the lessons of that many nodes.
func (t *tally) play(course *guess.Course, nodes, budget enginepool.Nodes) error {
	for t.nodes < nodes {
		analyst, err := prover.New(prover.Config{Course: course})
		if err != nil {
			return err
		}
		err = t.playGame(analyst, course, budget)
		t.games++
		t.nodes += analyst.Nodes()
		if err := errors.Join(err, analyst.Close()); err != nil {
			return err
		}
	}
	return nil
}

// playGame follows a game until a search wins it, and then looks for shorter wins.
func (t *tally) playGame(analyst *prover.Prover, course *guess.Course, budget enginepool.Nodes) error {
	const mostSearches = 6
	game := games.New(course.Random, course.Variant)
	// Small searches bring variety, and large ones what only depth can show.
	budget = max(2000, budget>>course.Random.IntN(7))
	for range mostSearches {
		answer, err := game.Ask(analyst, 0, budget/8)
		// Few moves of a hopeless search are ever proven, so it teaches little: most stop after a first look.
		if err == nil && answer.Verdict == enginepool.Open && (answer.Candidates[0].Proof < 1<<22 || course.Random.IntN(6) == 0) {
			answer, err = game.Ask(analyst, 0, budget)
		}
		if err != nil || answer.Verdict == enginepool.NoWin {
			return err
		}
		if answer.Verdict == enginepool.Won {
			t.won++
			return t.shorten(analyst, game, answer.Plies, budget/2)
		}
		if more, err := game.Advance(analyst, course.Random); !more {
			return err
		}
	}
	return nil
}

func (t *tally) shorten(analyst *prover.Prover, game games.Game, plies board.Plies, budget enginepool.Nodes) error {
	for end := analyst.Nodes() + budget; plies > 2 && analyst.Nodes() < end; t.shortened++ {
		answer, err := game.Ask(analyst, plies-2, min(budget, end-analyst.Nodes()))
		if err != nil || answer.Verdict != enginepool.Won {
			return err
		}
		plies = answer.Plies
	}
	return nil
}
