package train

import (
	"math/rand/v2"
	"testing"

	"lastpiece/board"
)

func TestSelfPlayStaysInTheOpeningsOfItsLines(t *testing.T) {
	line, err := board.ParseLine(board.Start(board.Antichess), "e3 g5 h3 h6 a3")
	if err != nil {
		t.Fatal(err)
	}
	learned, heldOut := splitLines([]board.Line{line})
	if len(learned.positions) == 0 {
		learned = heldOut
	}
	g5, random := line.Moves[1].To(), rand.New(rand.NewPCG(1, 1))
	for range 200 {
		start := learned.start(random).Position
		if pawns := start.Pieces(board.Black, board.Pawn); !pawns.Has(g5) && !pawns.Has(g5-8) {
			t.Fatalf("a game starts from %s", start.FEN())
		}
	}
}
