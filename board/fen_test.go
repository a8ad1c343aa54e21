package board_test

import (
	"errors"
	"strings"
	"testing"

	"lastpiece/board"
)

func TestFENRoundTrip(t *testing.T) {
	forRandomPositions(30, func(p *board.Position) {
		if again := mustFEN(t, p.Variant(), p.FEN()); again != *p {
			t.Fatalf("%s came back as %s", p.FEN(), again.FEN())
		}
		setup := p.Setup()
		if again, err := setup.Position(); err != nil || again != *p {
			t.Fatalf("the setup of %s came back as %s, %v", p.FEN(), again.FEN(), err)
		}
	})
}

func TestFENAsPeoplePasteIt(t *testing.T) {
	const clean = "7k/8/8/Pp6/8/8/8/7K w - b6 0 1"
	for _, text := range []string{
		"\ufeff" + clean + "\r\n",
		"  7k/8/8/Pp6/8/8/8/7K \t W  -  B6  0  1 ",
		"7k/8/8/Pp6/8/8/8/7K\u00a0w\u00a0-\u00a0b6",
		"7k/8/8/Pp6/8/8/8/7K_w_-_b6_0_1",
		`"` + clean + `"`,
		"7k/8/8/Pp6/8/8/8/7K w KQkq b6 0 0",
	} {
		if p := mustFEN(t, board.Antichess, text); p.FEN() != clean {
			t.Errorf("%q was read as %s", text, p.FEN())
		}
	}
}

func TestFENDropsRightsThatCannotBeUsed(t *testing.T) {
	for text, want := range map[string]string{
		"4k2r/8/8/8/8/8/8/R3K3 w KQkq -": "4k2r/8/8/8/8/8/8/R3K3 w Qk -",
		"4k3/8/8/3p4/8/8/8/Q3K3 w - d6":  "4k3/8/8/3p4/8/8/8/Q3K3 w - -",
		"4k3/2K5/8/3pP3/8/8/8/8 w - d6":  "4k3/2K5/8/3pP3/8/8/8/8 w - -",
		"4k3/8/8/3pP3/8/8/8/4K3 w - d3":  "4k3/8/8/3pP3/8/8/8/4K3 w - -",
		"4k3/3p4/8/3p4/8/8/8/4K3 w - d6": "4k3/3p4/8/3p4/8/8/8/4K3 w - -",
	} {
		if p := mustFEN(t, board.Atomic, text); p.EPD() != want {
			t.Errorf("%s was read as %s", text, p.EPD())
		}
	}
}

func TestBadFENNamesItsFault(t *testing.T) {
	const kings = "7k/8/8/8/8/8/8/K7"
	for _, test := range []struct {
		variant board.Variant
		text    string
		kind    error
		says    string
	}{
		{board.Antichess, " ", board.ErrUnreadableFEN, "empty"},
		{board.Antichess, kings, board.ErrUnreadableFEN, "side to move is missing"},
		{board.Antichess, "7k/8/8/K7 w", board.ErrUnreadableFEN, "8 ranks"},
		{board.Antichess, "7k/8/8/8/8/8/8/K8 w", board.ErrUnreadableFEN, "rank 1 has 9 squares"},
		{board.Antichess, "7k/8/8/3x4/8/8/8/K7 w", board.ErrUnreadableFEN, "'x' on rank 5"},
		{board.Antichess, kings + " x", board.ErrUnreadableFEN, "field 2"},
		{board.Antichess, kings + " w X", board.ErrUnreadableFEN, "field 3"},
		{board.Antichess, kings + " w - e4", board.ErrUnreadableFEN, "field 4"},
		{board.Antichess, kings + " w - - -1", board.ErrUnreadableFEN, "field 5"},
		{board.Antichess, kings + " w - - 0 70000", board.ErrUnreadableFEN, "field 6"},
		{board.Antichess, kings + " w - - 0 1 more", board.ErrUnreadableFEN, `"more"`},
		{board.Antichess, strings.Repeat("8/", 3000), board.ErrUnreadableFEN, "the most is"},
		{board.Antichess, "8/8/8/8/8/8/8/8 w", board.ErrIllegalPosition, "empty"},
		{board.Antichess, "P6k/8/8/8/8/8/8/8 w", board.ErrIllegalPosition, "pawn stands on a8"},
		{board.Antichess, "7k/8/8/8/8/N7/NNNNNNNN/NNNNNNNN w", board.ErrIllegalPosition, "17 pieces"},
		{board.Atomic, "7k/8/8/8/8/8/8/KK6 w", board.ErrIllegalPosition, "2 kings"},
		{board.Atomic, "7k/8/8/8/8/8/8/K6R w", board.ErrIllegalPosition, "Black is in check"},
	} {
		_, err := board.ParseFEN(test.variant, test.text)
		if !errors.Is(err, test.kind) || !strings.Contains(err.Error(), test.says) {
			t.Errorf("%.50q: got %v, want %q", test.text, err, test.says)
		}
	}
}

func FuzzParseFEN(f *testing.F) {
	f.Add(false, "7k/8/8/Pp6/8/8/8/7K w - b6 0 1")
	f.Add(true, "r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 12 40")
	f.Add(true, "8/8/8/8/8/8/8/K7 b")
	f.Add(true, `8/8/8/8/8/8/8/K~7 b - - id "a;b"; hmvc 3;`)
	f.Add(true, "https://lichess.org/editor/8/8/8/8/8/8/8/K7_b?variant=atomic")
	f.Fuzz(func(t *testing.T, atomic bool, text string) {
		variant := board.Antichess
		if atomic {
			variant = board.Atomic
		}
		p, err := board.ParseFEN(variant, text)
		if err != nil {
			wantOneLine(t, err)
			return
		}
		if again := mustFEN(t, variant, p.FEN()); again != p {
			t.Fatalf("%s came back as %s", p.FEN(), again.FEN())
		}
		for _, move := range p.Moves() {
			next := p.After(move)
			if _, err := board.Unpack(next.Key().AppendPacked(nil)); err != nil {
				t.Fatalf("%s leads from %s to a position that is refused", p.SAN(move), p.FEN())
			}
		}
	})
}

func wantOneLine(t *testing.T, err error) {
	t.Helper()
	if strings.ContainsAny(err.Error(), "\r\n\x1b") || len(err.Error()) > 2000 {
		t.Fatalf("not one clear line: %q", err)
	}
}
