package pgn_test

import (
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/board/pgn"
)

func TestAFaultSpoilsOnlyItsGame(t *testing.T) {
	for bad, says := range map[string]string{
		"[Variant \"Crazyhouse\"]\n1. e4 d5 2. P@e5 { [%clk 0:01] 1-0 } 0-1":        `line 2: the variant "Crazyhouse"`,
		"1. e3 b5\n2. Nf3 (2. Bxb5 (2. a3) 1-0 ) a6\n3. a3 *":                       "line 3: move 2: Nf3 is not legal for White, who must capture: Bxb5 (with no Variant tag",
		"[Variant \"Giveaway\"]\n1. g3 a6 2. Nf3 a5 3. Bg2 h6 4. O-O *":             "line 3: move 4: O-O is not legal: antichess has no castling",
		"[Variant \"Giveaway\"]\n[FEN \"4k3/8/8/8/8/8/8/4K2R w K - 0 1\"] *":        "line 3: this giveaway position has castling rights",
		"[Variant \"Atomic\"]\n[FEN \"r5k1/5ppp/8/6N1/8/8/8/2K5 b q - 0 1\"] Kh8 *": "line 3: not a legal position: the castling right q",
		"[SetUp \"1\"]\n1. e3 *":            "line 2: the SetUp tag",
		"[Event \"x\n[Site \"y\"]\n1. e3 *": "line 2: the Event tag is not closed",
		"1. e3 (1. e4":                      "line 2: the variation that opens here is not closed",
		"1. e3 ) b5 *":                      `line 2: ")" closes no variation`,
		"1. e3 N f6 *":                      "line 2: move 1: N f6 is ambiguous",
	} {
		var read, faults []string
		games := pgn.Games(strings.NewReader("1. a3 *\n"+bad+"\n\n[Event \"next\"]\n1. b3 *"), board.Antichess)
		for game, err := range pgn.Readable(games, func(fault *pgn.GameError) error {
			faults = append(faults, fault.Error())
			return nil
		}) {
			if err != nil {
				t.Fatalf("%q: %v", bad, err)
			}
			read = append(read, game.MainLine().String())
		}
		if !slices.Equal(read, []string{"1.a3", "1.b3"}) || len(faults) != 1 || !strings.HasPrefix(faults[0], "game 2, "+says) {
			t.Errorf("%q: read %q, with %q", bad, read, faults)
		}
	}
}

func TestReadsASpaceInAMoveAndADecimalResult(t *testing.T) {
	for _, text := range []string{"1. N f3 a6 2. d3 R a7 3. N bd2 0.5-0.5", "[Result \"0.5-0.5\"] Nf3 a6 d3 Ra7 3.N bd2"} {
		games := mustRead(t, text)
		if len(games) != 1 || games[0].MainLine().String() != "1.Nf3 a6 2.d3 Ra7 3.Nbd2" || games[0].Result != pgn.Drawn {
			t.Errorf("%q: got %s", text, written(t, games...))
		}
	}
}

func TestTextThatIsNotUTF8IsRefused(t *testing.T) {
	for _, mark := range []string{"", "\ufeff"} {
		if _, err := readAll(strings.NewReader(mark + "1. e3\n{ tr\xe8s bien } *")); err == nil || !strings.Contains(err.Error(), "line 2: the text is not UTF-8") {
			t.Errorf("got %v", err)
		}
	}
	if games := mustRead(t, "1. e3 { très \ufffd } *"); games[0].Moves[0].Comments[0] != "très \ufffd" {
		t.Errorf("got %q", games[0].Moves[0].Comments)
	}
}
