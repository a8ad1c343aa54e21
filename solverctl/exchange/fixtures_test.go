package exchange_test

import (
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/internal/fixture"
	"lastpiece/solverctl/verify"
)

var lineOf = fixture.Line

func checked(t testing.TB, root board.Position, winner board.Color, strategy verify.Strategy) *verify.Proof {
	t.Helper()
	proof, err := verify.Check(t.Context(), verify.Task{Root: root, Winner: winner, Strategy: strategy})
	if err != nil {
		t.Fatal(err)
	}
	return proof
}

func proven(t testing.TB, line board.Line, winner board.Color) *verify.Proof {
	t.Helper()
	p, err := prover.New(prover.Config{Memory: 64 << 20})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = p.Close() }()
	answer, err := p.Analyse(t.Context(), enginepool.Question{Position: line.End(), Winner: winner, Budget: 50_000_000})
	if err != nil || answer.Verdict != enginepool.Won {
		t.Fatalf("%s: verdict %d, %v", line, answer.Verdict, err)
	}
	return checked(t, line.End(), winner, verify.Moves(answer.Strategy))
}

// pawnWalk wins for White by walking into stalemate while Black's kings, too far away, try everything.
// It gives a real solution with many transpositions, of any size and at no cost.
type pawnWalk struct{}

func (pawnWalk) Choose(position *board.Position) (enginepool.Win, error) {
	pawn := position.Side(board.White).First()
	return enginepool.Win{Move: board.NewMove(pawn, pawn+8, board.NoRole)}, nil
}

func walked(t testing.TB, fen string) *verify.Proof {
	t.Helper()
	return checked(t, lineOf(t, board.Antichess, fen, "").Start, board.White, pawnWalk{})
}
