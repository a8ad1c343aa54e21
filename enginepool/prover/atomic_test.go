package prover

import (
	"math/rand/v2"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool/internal/games"
)

// explosions is the legal moves that leave one king, found by playing each. En passant counts only if asked for.
func explosions(p *board.Position, enPassant bool) []board.Move {
	return slices.DeleteFunc(p.Moves(), func(m board.Move) bool {
		next := p.After(m)
		return next.Role(board.King).Count() == 2 || !enPassant && !p.Occupied().Has(m.To())
	})
}

func TestViableDropsExactlyTheMovesThatLoseAtOnce(t *testing.T) {
	random, narrowed := rand.New(rand.NewPCG(5, 6)), 0
	for i := range 4000 {
		p := games.Random(random, board.Atomic, board.Plies(random.IntN(50)))
		if i%2 == 0 {
			p = games.Sparse(random, board.Atomic, 4+random.IntN(16))
		}
		got, dtz := viable(&p, p.Moves())
		if wins := explosions(&p, true); len(wins) > 0 {
			if len(got) != 1 || !slices.Contains(wins, got[0]) {
				t.Fatalf("%s: kept %v, but %v win at once", p.FEN(), got, wins)
			}
			continue
		}
		var wantQuiet board.Plies
		want := slices.DeleteFunc(p.Moves(), func(m board.Move) bool {
			next := p.After(m)
			loses := len(explosions(&next, false)) > 0
			if loses {
				wantQuiet = max(wantQuiet, 1+min(next.Clock(), 1))
			}
			return loses
		})
		if len(want) == 0 {
			want = p.Moves()[:1]
		}
		if !slices.Equal(got, want) || p.CountMoves() > 1 && dtz != wantQuiet {
			t.Fatalf("%s: kept %v with quiet %d, want %v with %d", p.FEN(), got, dtz, want, wantQuiet)
		}
		narrowed += min(1, p.CountMoves()-len(got))
	}
	if narrowed < 500 {
		t.Errorf("only %d positions lost a move", narrowed)
	}
}
