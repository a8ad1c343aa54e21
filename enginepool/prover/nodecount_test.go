package prover_test

import (
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
	"lastpiece/enginepool/tablebase"
	"lastpiece/internal/fixture"
)

// One thread searches the same nodes on every AMD64 machine. A refactoring must leave these counts alone, and a commit that
// means to change the search or a net states the new ones. ARM64 fuses float operations, so it may come to differ.
func TestOneThreadNodeCounts(t *testing.T) {
	fixture.SkipIfRacing(t)
	const (
		e4      = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b - - 0 1"
		d4      = "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b - - 0 1"
		e3g6    = "rnbqkbnr/pppppp1p/6p1/8/8/4P3/PPPP1PPP/RNBQKBNR w - - 0 2"
		ending  = "5B2/8/6p1/p4p2/8/P1P5/P4P2/3R4 w - - 0 22"
		shuffle = "8/8/2k5/8/8/4N3/1P3K2/7R w - - 0 1"
		kings   = "7k/8/8/8/8/8/8/K7 w - - 0 1"
		e4e5    = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"
		long    = "5b2/r3kp1r/1p2p2p/p1pnn1p1/P3PP1P/1PPB1N2/6P1/R3QKR1 w - - 4 22"
		short   = "r2k1r2/pp3pp1/7p/3pp1N1/4P3/3P1B2/2P2PP1/3QK3 w - - 0 19"
	)
	tables := tablebase.Open(t.TempDir())
	defer func() { _ = tables.Close() }()
	if _, err := tables.Generate(t.Context(), tablebase.UpTo(board.Antichess, 2), tablebase.Options{}); err != nil {
		t.Fatal(err)
	}
	type outcome struct {
		verdict enginepool.Verdict
		nodes   proof.Nodes
		plies   board.Plies
	}
	for _, c := range []struct {
		name       string
		variant    board.Variant
		fen        string
		within     board.Plies
		exhaustive bool
		config     prover.Config
		want       outcome
	}{
		{name: "1.e4", fen: e4, want: outcome{enginepool.Won, 2276, 32}},
		{name: "1.d4", fen: d4, want: outcome{enginepool.Won, 433, 32}},
		{name: "1.e3 g6", fen: e3g6, want: outcome{enginepool.Won, 20801, 36}},
		{name: "1.e4 within 32", fen: e4, within: 32, want: outcome{enginepool.Won, 3497, 32}},
		{name: "an ending", fen: ending, want: outcome{enginepool.Won, 13958, 26}},
		{name: "an ending with tables", fen: ending, config: prover.Config{Endgames: tables}, want: outcome{enginepool.Won, 14402, 22}},
		{name: "an ending within 12", fen: ending, within: 12, exhaustive: true, want: outcome{enginepool.NoWin, 108012, 0}},
		{name: "a shuffling ending within 20", fen: shuffle, within: 20, want: outcome{enginepool.Unlikely, 103081, 0}},
		{name: "a draw by repetition", fen: kings, want: outcome{enginepool.NoWin, 307078, 0}},
		{name: "atomic 1.e4 e5", variant: board.Atomic, fen: e4e5, want: outcome{enginepool.Won, 74, 9}},
		{name: "a long atomic win", variant: board.Atomic, fen: long, want: outcome{enginepool.Won, 2861, 21}},
		{name: "a short atomic win", variant: board.Atomic, fen: short, want: outcome{enginepool.Won, 1262, 11}},
		{name: "a short atomic win within 7", variant: board.Atomic, fen: short, within: 7, exhaustive: true, want: outcome{enginepool.Won, 1130, 7}},
	} {
		q := question(t, c.variant, c.fen)
		q.Within, q.Exhaustive, q.Budget = c.within, c.exhaustive, 1_000_000
		a, err := newProver(t, c.config).Analyse(t.Context(), q)
		if got := (outcome{a.Verdict, a.Nodes, a.Plies}); err != nil || got != c.want {
			t.Errorf("%s: got %+v and error %v, want %+v", c.name, got, err, c.want)
		}
	}
}
