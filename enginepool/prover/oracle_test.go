package prover_test

import (
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
)

// An oracle is plain minimax, with the clock in its memo.
type oracle map[oracleKey]bool

type oracleKey struct {
	key         board.Key
	winner      board.Color
	clock, left board.Plies
}

func (o oracle) wins(p board.Position, winner board.Color, left board.Plies) bool {
	if outcome := p.Outcome(); outcome != board.Ongoing || left == 0 {
		return outcome == board.WinFor(winner)
	}
	key := oracleKey{p.Key(), winner, max(p.Clock(), board.ClockLimit-left-1), left}
	wins, known := o[key]
	if !known {
		attacking := p.Turn() == winner
		wins = !attacking
		for _, m := range p.Moves() {
			if o.wins(p.After(m), winner, left-1) == attacking {
				wins = attacking
				break
			}
		}
		o[key] = wins
	}
	return wins
}

// replay follows a strategy against every defence and returns its length. The clock ends any cycle.
func replay(t *testing.T, q enginepool.Question, strategy proof.Strategy) board.Plies {
	t.Helper()
	lengths := map[oracleKey]board.Plies{}
	var walk func(p board.Position) board.Plies
	walk = func(p board.Position) board.Plies {
		if outcome := p.Outcome(); outcome == board.WinFor(q.Winner) {
			return 0
		} else if outcome != board.Ongoing {
			t.Fatalf("the strategy for %s ends in %v at %s", q.Position.FEN(), outcome, p.FEN())
		}
		key, moves := oracleKey{key: p.Key(), clock: p.Clock()}, p.Moves()
		if plies, known := lengths[key]; known {
			return plies
		}
		if p.Turn() == q.Winner {
			move, chosen := strategy[p.Key()]
			if !chosen && q.Known != nil {
				if win, known := q.Known.ProvenWin(&p); known {
					return win.Plies
				}
			}
			moves = []board.Move{move}
			if !p.IsLegal(move) {
				t.Fatalf("the strategy for %s has no legal move at %s", q.Position.FEN(), p.FEN())
			}
		}
		for _, m := range moves {
			lengths[key] = max(lengths[key], 1+walk(p.After(m)))
		}
		return lengths[key]
	}
	return walk(q.Position)
}

func newProver(t testing.TB, config prover.Config) *prover.Prover {
	t.Helper()
	p, err := prover.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	})
	return p
}

// ask puts a question, and holds any win to the rules and to its stated length.
func ask(t *testing.T, p *prover.Prover, q enginepool.Question) enginepool.Answer {
	t.Helper()
	answer, err := p.Analyse(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	if answer.Verdict == enginepool.Won {
		if plies := replay(t, q, answer.Strategy); plies != answer.Plies || q.Within > 0 && plies > q.Within {
			t.Fatalf("%s within %d: the strategy takes %d plies, and the answer says %d", q.Position.FEN(), q.Within, plies, answer.Plies)
		}
	}
	return answer
}

func question(t testing.TB, variant board.Variant, fen string) enginepool.Question {
	t.Helper()
	p, err := board.ParseFEN(variant, fen)
	if err != nil {
		t.Fatal(err)
	}
	return enginepool.Question{Position: p, Winner: p.Turn()}
}
