package desktop

import (
	"cmp"
	"strings"
	"testing"

	"lastpiece/app/desktop/model"
	"lastpiece/app/display"
	"lastpiece/board"
)

func afterE3(t testing.TB) board.Line {
	t.Helper()
	line, err := board.ParseLine(board.Start(board.Antichess), "e3")
	if err != nil {
		t.Fatal(err)
	}
	return line
}

// pastedLine is the line that is set up, or that of the first game that can be read.
func pastedLine(text string, current board.Line) (board.Line, error) {
	pasted, err := model.ReadPasted(text, current)
	for _, game := range pasted.Games {
		if game.Fault == nil {
			return game.MainLine(), err
		}
	}
	return pasted.Line, err
}

func TestReadPasted(t *testing.T) {
	for text, want := range map[string]string{
		"1. e4 b5":                        "antichess 1.e4 b5",
		"\ufeff e2e3 g7g6\r\n":            "antichess 1.e3 g6",
		"1... g6 2. Ba6":                  "antichess 1.e3 g6 2.Ba6",
		"1. e3 g6 1/2-1/2":                "antichess 1.e3 g6",
		"1. e3 {best} g6 (1... b5) 2.Ba6": "antichess 1.e3 g6 2.Ba6",
		"Look!\r\n[Variant \"Atomic\"]\r\n\r\n1. Nf3 f6 *":                               "atomic 1.Nf3 f6",
		" " + rookEnding + "\n":                                                          "antichess 8/8/8/8/8/1p6/8/R7 w - -",
		"https://lichess.org/analysis/atomic/4k3/8/8/8/8/8/8/R3K3_b_-_-_0_1?color=black": "atomic 4k3/8/8/8/8/8/8/R3K3 b - -",
	} {
		line, err := pastedLine(text, afterE3(t))
		if got := line.Start.Variant().String() + " " + cmp.Or(line.String(), line.Start.EPD()); err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		" \n":                          "no text",
		"1. e3 Ke7":                    "Ke7",
		"8/8/8 w":                      "FEN",
		"[Variant \"Horde\"]\n\n1. e4": "not antichess or atomic",
	} {
		if _, err := pastedLine(text, afterE3(t)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want a complaint about %q", text, err, want)
		}
	}
}

func TestWhatIsCopiedPastesBack(t *testing.T) {
	u := launch(t, t.TempDir())
	u.pasteText(rookEnding)
	u.move("Ra2")
	want := u.Nav.Cursor.Position()
	address := func() { u.app.Clipboard().SetContent(lichessAddress(want, board.White).String()) }
	for name, copyIt := range map[string]func(){"FEN": u.copyFEN, "moves": u.copyMoves, "PGN": u.copyPGN, "address": address} {
		copyIt()
		if line, err := pastedLine(u.app.Clipboard().Content(), board.Prefix(u.Nav.Cursor.Line, 0)); err != nil || line.End() != want {
			t.Errorf("%s: %q pastes as %s, %v", name, u.app.Clipboard().Content(), display.Line(line), err)
		}
	}
}

func FuzzReadPasted(f *testing.F) {
	for _, seed := range []string{"1. e4 b5", rookEnding, "[Variant \"Atomic\"]\n1. e4 *", "lichess.org/analysis/antichess/%"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line, err := pastedLine(text, afterE3(t))
		if err != nil {
			return
		}
		position := line.Start
		for _, move := range line.Moves {
			if !position.IsLegal(move) {
				t.Fatalf("%s is not legal in %s", move, position.FEN())
			}
			position.Play(move)
		}
	})
}
