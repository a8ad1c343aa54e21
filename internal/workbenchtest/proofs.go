package workbenchtest

import (
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/internal/fixture"
	"lastpiece/solverctl/verify"
)

// Checked replays a strategy.
func Checked(t testing.TB, root board.Position, winner board.Color, strategy verify.Strategy) *verify.Proof {
	t.Helper()
	proof, err := verify.Check(t.Context(), verify.Task{Root: root, Winner: winner, Strategy: strategy})
	if err != nil {
		t.Fatal(err)
	}
	return proof
}

// Proven is the prover's win.
func Proven(t testing.TB, line board.Line, winner board.Color) *verify.Proof {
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
	return Checked(t, line.End(), winner, verify.Moves(answer.Strategy))
}

// PawnWalker wins for White by walking into stalemate while Black's kings, too far away, try everything.
// It gives a real solution with many transpositions, of any size and at no cost.
type PawnWalker struct{}

func (PawnWalker) Choose(position *board.Position) (proof.Win, error) {
	pawn := position.Side(board.White).First()
	return proof.Win{Move: board.NewMove(pawn, pawn+8, board.NoRole)}, nil
}

// PawnWalk is the solution of PawnWalker.
func PawnWalk(t testing.TB, fen string) *verify.Proof {
	t.Helper()
	return Checked(t, fixture.Line(t, board.Antichess, fen, "").Start, board.White, PawnWalker{})
}
