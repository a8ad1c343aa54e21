package prover

import (
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/nnue"
)

func proverAt(t *testing.T, memory enginepool.Bytes, fen string) (*Prover, board.Position) {
	t.Helper()
	position, err := board.ParseFEN(board.Antichess, fen)
	if err != nil {
		t.Fatal(err)
	}
	p, err := New(Config{Memory: memory})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p, position
}

func TestAForgottenWinAboveALargeProofIsFoundAgainAtOnce(t *testing.T) {
	p, position := proverAt(t, 64<<20, "r1bqkbnr/pppppppp/n7/8/8/4P3/PPPP1PPP/RNBQKBNR w")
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

// longWins are proven wins that take more plies than they need.
type longWins map[board.Key]proof.Win

func (l longWins) ProvenWin(p *board.Position) (proof.Win, bool) {
	win, known := l[p.Key()]
	return win, known
}

func TestAKnownWinThatIsTooLongForALaterLineIsReplaced(t *testing.T) {
	// In this ending, lines of different lengths often meet.
	p, position := proverAt(t, 16<<20, "8/8/1p6/2k4P/8/4R3/8/8 w")
	q := enginepool.Question{Position: position, Winner: board.White}
	first, err := p.Analyse(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	// The table keeps of each choice the longest win that will do. A forced move has no record, and its known win suits all lines but the longest.
	known, leastLeft := longWins{}, map[board.Key]board.Plies{}
	var loosen func(at board.Position, left board.Plies)
	loosen = func(at board.Position, left board.Plies) {
		move, chosen := first.Strategy[at.Key()]
		before, seen := leastLeft[at.Key()]
		if !chosen || seen && before <= left {
			return
		}
		leastLeft[at.Key()] = left
		var loose record
		if at.CountMoves() > 1 {
			loose.setWin(move, won(left, 1))
		} else if seen {
			known[at.Key()] = proof.Win{Move: move, Plies: left + 2, DTZ: 1}
		}
		hash := at.Hash() ^ saltOf(q.Winner)
		slot, _ := p.table.claim(hash)
		slot.write(hash, loose)
		next := at.After(move)
		for _, defence := range next.Moves() {
			loosen(next.After(defence), left-2)
		}
	}
	loosen(position, first.Plies)
	q.Known, q.Within = known, first.Plies
	again, err := p.Analyse(t.Context(), q)
	if err != nil || len(known) == 0 || again.Verdict != enginepool.Won || again.Plies > q.Within {
		t.Errorf("with %d known wins: verdict %d in %d plies, want a win within %d (%v)", len(known), again.Verdict, again.Plies, q.Within, err)
	}
}
