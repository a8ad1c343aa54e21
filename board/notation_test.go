package board_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
)

func TestMoveTextRoundTrip(t *testing.T) {
	forRandomPositions(4, func(p *board.Position) {
		for _, move := range p.Moves() {
			for _, text := range []string{p.SAN(move), move.String(), strings.ToUpper(move.String())} {
				if got, err := p.ParseMove(text); got != move {
					t.Fatalf("%s in %s: got %s, %v", text, p.FEN(), got, err)
				}
			}
			if got, ok := board.ParseUCI(move.String()); !ok || got != move {
				t.Fatalf("%s was read as %s", move, got)
			}
		}
	})
}

func TestLineRoundTrip(t *testing.T) {
	for _, variant := range variants {
		for _, game := range randomGames(variant, 10) {
			for _, text := range []string{game.String(), game.UCI()} {
				if got, err := board.ParseLine(game.Start, text); err != nil || !slices.Equal(got.Moves, game.Moves) {
					t.Fatalf("%s: got %s, %v", text, got, err)
				}
			}
		}
	}
}

func TestMovesAsPeopleTypeThem(t *testing.T) {
	const (
		twoTakers = "7k/8/8/8/8/2p5/1P1B4/8 w"
		castling  = "4k3/8/8/8/8/8/8/R3K2R w KQ"
	)
	for _, test := range []struct {
		variant        board.Variant
		fen, text, uci string
	}{
		{board.Antichess, twoTakers, "bxc3", "b2c3"},
		{board.Antichess, twoTakers, "Bxc3!?", "d2c3"},
		{board.Antichess, twoTakers, " Bd2xc3 ", "d2c3"},
		{board.Antichess, "7k/8/8/8/8/2p5/3B4/8 w", "bxc3", "d2c3"},
		{board.Antichess, "7k/8/8/8/8/8/8/1N6 w", "nc3", "b1c3"},
		{board.Antichess, "7k/8/8/8/8/8/8/1N6 w", "b1-c3", "b1c3"},
		{board.Antichess, "7k/P7/8/8/8/8/8/8 w", "a8K", "a7a8k"},
		{board.Antichess, "7k/8/8/Pp6/8/8/8/8 w - b6", "axb6e.p.", "a5b6"},
		{board.Atomic, castling, "0-0", "e1g1"},
		{board.Atomic, castling, "o-o-o", "e1c1"},
		{board.Atomic, castling, "e1h1", "e1g1"},
	} {
		p := mustFEN(t, test.variant, test.fen)
		if got, err := p.ParseMove(test.text); err != nil || got.String() != test.uci {
			t.Errorf("%q in %s: got %s, %v", test.text, test.fen, got, err)
		}
	}
}

func TestSANTellsLikePiecesApart(t *testing.T) {
	p := mustFEN(t, board.Antichess, "7r/8/8/8/2K5/8/2K1K3/8 w")
	for uci, want := range map[string]string{"c2d3": "Kc2d3", "c4d3": "K4d3", "e2d3": "Ked3", "c2b1": "Kb1"} {
		if move, _ := board.ParseUCI(uci); p.SAN(move) != want {
			t.Errorf("%s: got %s, want %s", uci, p.SAN(move), want)
		}
	}
}

func TestLinesAsPeopleTypeThem(t *testing.T) {
	for _, text := range []string{
		"1. e3 b5 2. Bxb5", "1.e3 1...b5 2.Bxb5 *", "e2e3, b7b5, f1b5", "\ufeff1 E3 B5\r\n\r\n2 bxb5 1-0", "1. e3 1… b5 2. Bb5",
	} {
		line, err := board.ParseLine(board.Start(board.Antichess), text)
		if err != nil || line.String() != "1.e3 b5 2.Bxb5" {
			t.Errorf("%q: got %s, %v", text, line, err)
		}
	}
}

func TestBadLineNamesTheMove(t *testing.T) {
	const start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w"
	for _, test := range []struct {
		fen, text string
		kind      error
		says      string
	}{
		{start, "e3 hello", board.ErrUnreadableMove, `move 1: "hello"`},
		{start, "e3 b5 Nf3", board.ErrIllegalMove, "move 2: Nf3 is not legal for White, who must capture: Bxb5"},
		{start, "Nf3 a6 d3 a5 Nd2", board.ErrAmbiguousMove, "Nbd2 or Nfd2"},
		{"7k/P7/8/8/8/8/8/8 w", "a8", board.ErrAmbiguousMove, "a8=K"},
		{"8/8/8/8/8/1p6/8/R7 w", "Ra2 bxa2 Ra1", board.ErrIllegalMove, "the game is over"},
		{"7k/8/8/8/8/8/8/K7 w - - 99 80", "Kb1 Kg8", board.ErrIllegalMove, "drawn"},
	} {
		_, err := board.ParseLine(mustFEN(t, board.Antichess, test.fen), test.text)
		if !errors.Is(err, test.kind) || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%q: got %v, want %q", test.text, err, test.says)
		}
	}
}

func TestHeadlineIsTheMoveOnWhichTheGameEnds(t *testing.T) {
	for _, test := range []struct {
		moves string
		plies board.Plies
		want  board.MoveNumber
	}{{"e3 c6", 70, 36}, {"e4", 30, 16}, {"", 1, 1}, {"", 2, 1}, {"e4", 1, 1}, {"e4", 2, 2}} {
		line, err := board.ParseLine(board.Start(board.Antichess), test.moves)
		if end := line.End(); err != nil || end.EndsOnMove(test.plies) != test.want {
			t.Errorf("%d plies after %q: got %d, %v", test.plies, test.moves, end.EndsOnMove(test.plies), err)
		}
	}
}

func FuzzParseMove(f *testing.F) {
	for _, seed := range []string{"O-O", "exd6", "bxa8=Q+", "e1h1", "Ra1-d1"} {
		f.Add(seed)
	}
	p := mustFEN(f, board.Atomic, "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6")
	f.Fuzz(func(t *testing.T, text string) {
		if move, err := p.ParseMove(text); err != nil {
			wantOneLine(t, err)
		} else if !p.IsLegal(move) {
			t.Fatalf("%q was read as the illegal %s", text, move)
		}
	})
}

func FuzzParseLine(f *testing.F) {
	f.Add("1. e3 b5 2. Bxb5 Bb7 1-0")
	f.Add("e2e3, g7g6 2…")
	start := board.Start(board.Antichess)
	f.Fuzz(func(t *testing.T, text string) {
		line, err := board.ParseLine(start, text)
		if err != nil {
			wantOneLine(t, err)
		} else if again, err := board.ParseLine(start, line.String()); err != nil || !slices.Equal(again.Moves, line.Moves) {
			t.Fatalf("%s came back as %s, %v", line, again, err)
		}
	})
}
