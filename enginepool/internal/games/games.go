// Package games makes positions from a seed, for training, tuning and tests.
package games

import (
	"context"
	"math/rand/v2"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
)

// reserved are the first moves whose openings measure the prover. No game starts with one, so nothing is tuned on them.
var reserved = [...][]string{board.Antichess: {"e2e3", "e2e4", "d2d3", "d2d4", "b2b4", "h2h4"}, board.Atomic: {"g1f3"}}

// Random plays that many random plies, and starts again whenever the game ends before that.
func Random(random *rand.Rand, variant board.Variant, plies board.Plies) board.Position {
	p := board.Start(variant)
	for played := board.Plies(0); played < plies; {
		moves := p.Moves()
		m := moves[random.IntN(len(moves))]
		if played == 0 && slices.Contains(reserved[variant], m.String()) {
			continue
		}
		p.Play(m)
		played++
		if p.Outcome() != board.Ongoing {
			p, played = board.Start(variant), 0
		}
	}
	return p
}

// A Game goes from a random position towards a win, by the moves that an analyst finds best for both sides.
// So its positions are like those on the hard lines of a real solution.
type Game struct {
	Position board.Position
	Winner   board.Color
}

// New starts a game: mostly in the opening, and otherwise anywhere up to the ending.
func New(random *rand.Rand, variant board.Variant) Game {
	plies := 1 + random.IntN(8)
	if random.IntN(4) == 0 {
		plies = 8 + random.IntN(44)
	}
	p := Random(random, variant, board.Plies(plies))
	return Game{p, p.Turn() ^ board.Color(min(1, random.IntN(8)/7))}
}

// Ask puts the game's position to an analyst.
func (g *Game) Ask(analyst enginepool.Analyst, within board.Plies, budget proof.Nodes) (enginepool.Answer, error) {
	return analyst.Analyse(context.Background(), enginepool.Question{Position: g.Position, Winner: g.Winner, Within: within, Budget: budget})
}

// Advance plays on to the winner's next real choice, and reports whether there is one.
func (g *Game) Advance(analyst enginepool.Analyst, random *rand.Rand) (bool, error) {
	const probeNodes = 1500
	for played := 0; g.Position.Outcome() == board.Ongoing; played++ {
		winnerMoves := g.Position.Turn() == g.Winner
		if played > 0 && winnerMoves && g.Position.CountMoves() > 1 {
			return true, nil
		}
		answer, err := g.Ask(analyst, 0, probeNodes)
		if err != nil {
			return false, err
		}
		// The defender takes one of its better moves, not always the best, or few games would ever be won.
		choices := 1
		if !winnerMoves {
			choices = (len(answer.Candidates) + 2) / 3
		}
		g.Position.Play(answer.Candidates[random.IntN(choices)].Move)
	}
	return false, nil
}

// Sparse scatters that many pieces, kings included, over an unfinished position.
func Sparse(random *rand.Rand, variant board.Variant, pieces int) board.Position {
	for {
		setup := board.Setup{Variant: variant, Turn: board.Color(random.IntN(2))}
		for i, square := range random.Perm(len(setup.Pieces))[:pieces] {
			piece := board.Piece{Role: board.Role(max(1, random.IntN(8)-1)), Color: board.Color(i % 2)}
			if variant == board.Atomic && i < 2 {
				piece.Role = board.King
			}
			setup.Pieces[square] = piece
		}
		if p, err := setup.Position(); err == nil && p.Outcome() == board.Ongoing {
			return p
		}
	}
}
