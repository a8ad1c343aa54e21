package prover

import (
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
)

func TestAForgottenWinAboveALargeProofIsFoundAgainAtOnce(t *testing.T) {
	p, err := New(Config{Memory: 64 << 20})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = p.Close() }()
	position, err := board.ParseFEN(board.Antichess, "r1bqkbnr/pppppppp/n7/8/8/4P3/PPPP1PPP/RNBQKBNR w")
	if err != nil {
		t.Fatal(err)
	}
	w := p.takeWorker()
	j := p.newJob(enginepool.Question{Position: position, Winner: board.White})
	found := w.settle(t.Context(), j)
	searched := j.nodes.Load()
	// All down to the defender's first quiet choice is lost.
	for at := position; ; {
		hash := at.Hash() ^ j.salt
		s, r := p.table.claim(hash)
		s.write(0, record{})
		moves := at.Moves()
		if at.Turn() == board.Black && len(moves) > 1 {
			break
		} else if len(moves) > 1 {
			moves[0] = r.winMove()
		}
		at.Play(moves[0])
	}
	p.history = new(nnue.History)
	strategy, _ := readStrategy(t.Context(), w, j, found)
	if again := j.nodes.Load() - searched; strategy == nil || again > 200 {
		t.Errorf("a proof of %d nodes took %d more to read out", searched, again)
	}
}
