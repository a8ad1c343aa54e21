package repertoire

import (
	"errors"
	"math/rand/v2"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/solverctl/verify"
)

func sourceOf(strategy proof.Strategy) Source {
	return func(position *board.Position) board.Move { return strategy[position.Key()] }
}

// The rook hunts the king down in many ways, and all moves but the last are reversible: swaps meet cycles and the clock.
const rookHunt = "8/8/8/3k4/8/8/8/R7 w"

// checked replays a repertoire, and holds its figures to the checker's.
func checked(t *testing.T, r *Repertoire, root board.Position) {
	t.Helper()
	proof, err := verify.Check(t.Context(), verify.Task{Root: root, Winner: r.winner, Strategy: verify.Moves(r.Strategy())})
	if err != nil {
		t.Fatal(err)
	}
	if proof.Plies != r.Plies() || int(proof.Positions) != r.Positions() || proof.DTZ != r.top.dtz {
		t.Fatalf("%d plies, %d quiet and %d positions are %+v to the checker", r.Plies(), r.top.dtz, r.Positions(), proof)
	}
}

func TestRandomSwapsKeepTheSolutionValidAndItsFiguresExact(t *testing.T) {
	analyst, err := prover.New(prover.Config{Memory: 16 << 20})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = analyst.Close() })
	random, saved := rand.New(rand.NewPCG(5, 5)), 0
	for round := range 6 {
		root, err := board.ParseFEN(board.Antichess, rookHunt)
		if err != nil {
			t.Fatal(err)
		}
		first, _ := analyst.Analyse(t.Context(), enginepool.Question{Position: root})
		mostPlies := board.Plies(0)
		switch round % 3 {
		case 1:
			mostPlies = first.Plies
		case 2:
			root = root.WithClock(board.ClockLimit - first.Plies)
		}
		if round >= 3 {
			root.Play(first.Strategy[root.Key()])
		}
		r, err := New(root, board.White, sourceOf(first.Strategy), mostPlies)
		if err != nil {
			t.Fatal(err)
		}
		checked(t, r, root)
		for range 50 {
			choices := r.Choices()
			choice, before := choices[random.IntN(len(choices))], r.Positions()
			position := choice.Key.Position()
			move := position.Moves()[random.IntN(position.CountMoves())]
			answer, _ := analyst.Analyse(t.Context(), enginepool.Question{Position: position, Moves: []board.Move{move}, Budget: 2000, Known: r})
			gain := r.Swap(choice.Key, move, sourceOf(answer.Strategy), before)
			saved += gain
			if r.Positions() != before-gain || gain < 0 || gain > choice.Weight || mostPlies > 0 && r.Plies() > mostPlies {
				t.Fatalf("a swap of %+v saved %d of %d positions, and left %d with %d plies", choice, gain, before, r.Positions(), r.Plies())
			}
			checked(t, r, root)
		}
	}
	if saved == 0 {
		t.Error("no swap saved anything")
	}
}

func TestMovesThatDoNotWinAreRefused(t *testing.T) {
	root, err := board.ParseFEN(board.Antichess, rookHunt)
	if err != nil {
		t.Fatal(err)
	}
	for name, source := range map[string]Source{
		"none":    func(*board.Position) board.Move { return board.NoMove },
		"illegal": func(*board.Position) board.Move { return board.NewMove(9, 20, board.NoRole) },
		"aimless": func(position *board.Position) board.Move { return position.Moves()[0] },
	} {
		if _, err := New(root, board.White, source, 0); !errors.Is(err, ErrNoWin) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
