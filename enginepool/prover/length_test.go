package prover

import (
	"math/rand/v2"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool/internal/games"
)

// The counting bounds claim that not even help from the defender ends the game sooner, so any finished game tests them.
func TestNoGameEndsSoonerThanTheBoundsAllow(t *testing.T) {
	random, walledIn := rand.New(rand.NewPCG(1, 1)), 0
	nearlyWalledIn := []string{"7k/8/8/8/1p6/8/1P6/B7 b", "8/8/7p/8/p1p4P/8/P1P5/RB6 b", "k7/8/8/8/1p6/8/1P1B4/8 w", "k7/8/8/1p6/2p5/1P6/2P5/N7 b"}
	for game := range 6000 {
		line := []board.Position{games.Sparse(random, board.Antichess, 3+random.IntN(12))}
		if game%4 == 0 {
			var err error
			if line[0], err = board.ParseFEN(board.Antichess, nearlyWalledIn[random.IntN(len(nearlyWalledIn))]); err != nil {
				t.Fatal(err)
			}
		}
		for line[len(line)-1].Outcome() == board.Ongoing {
			line = append(line, stiflingMove(random, &line[len(line)-1]))
		}
		end := line[len(line)-1]
		if end.Outcome() == board.Draw {
			continue
		}
		winner := end.Turn()
		if end.Side(winner)&^end.Role(board.Pawn) != 0 {
			walledIn++
		}
		for i, p := range line[:len(line)-1] {
			plies := board.Plies(len(line) - 1 - i)
			if leastPlies(&p, winner) > plies || tooManyToStop(&p, winner, plies) {
				t.Fatalf("%s ended in %d plies, at %s", p.FEN(), plies, end.FEN())
			}
		}
	}
	if walledIn == 0 {
		t.Error("no game ended with a piece walled in, which is the case that the bounds can get wrong")
	}
}

// stiflingMove plays towards leaving White without a move, with some noise.
func stiflingMove(random *rand.Rand, p *board.Position) (best board.Position) {
	least := 1 << 30
	for _, m := range p.Moves() {
		next := p.After(m)
		if freedom := (next.Attacked(board.White) &^ next.Occupied()).Count() + random.IntN(4); freedom < least {
			best, least = next, freedom
		}
	}
	return best
}
