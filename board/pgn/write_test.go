package pgn_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lastpiece/board"
	"lastpiece/board/pgn"
)

func written(t *testing.T, games ...*pgn.Game) string {
	t.Helper()
	var text strings.Builder
	for _, game := range games {
		if err := pgn.Write(&text, game); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

func wantRoundTrip(t *testing.T, games ...*pgn.Game) {
	t.Helper()
	wantSame(t, "written and read again", mustRead(t, written(t, games...)), games)
}

func TestWritesStandardPGN(t *testing.T) {
	const want = `[Event "Club \"night\""]
[Result "1-0"]
[Variant "Atomic"]

{ A trap. } 1. Nf3 $5 $14 { Threatens
 Ne5. } { Again. } 1... a6 ( { Better: }
1... f6 2. e3 ( 2. Nd4 ) 2... e6 ) ( 1... e5 ) 2. Ne5 { to the end of the line }
2... a5 3. Nxf7# 1-0

[Event "Ending"]
[Result "*"]
[Variant "Antichess"]
[FEN "8/8/8/8/8/1p6/8/R7 w - - 0 40"]
[SetUp "1"]

40. Ra2 bxa2# *

`
	if diff := cmp.Diff(want, written(t, mustRead(t, sample)...)); diff != "" {
		t.Error(diff)
	}
}

func TestTextStaysText(t *testing.T) {
	for _, text := range []string{
		"a } 1... b5 { b", `x"] [FEN "8/8/8/8/8/8/8/k6K w"] [Y "z\`, "one\n\n[Event \"two\"]\n% three\n; four", "1-0 (1. e4) →",
	} {
		game := mustRead(t, "1. e3 *")[0]
		game.Tags = []pgn.Tag{{Name: "Event", Value: text}}
		game.Comments, game.Moves[0].Comments = []string{text}, []string{text}
		file := written(t, game)
		if strings.Count(file, "\n[") != 2 || strings.Contains(file, "\n%") {
			t.Errorf("a line of text passes for markup in:\n%s", file)
		}
		game.Tags[0].Value = strings.ReplaceAll(text, "\n", " ")
		wantSame(t, text, mustRead(t, file), []*pgn.Game{game})
	}
	if got := pgn.Prose("see [%cal Ga1a2]"); strings.Contains(got, "[%") {
		t.Errorf("%q still holds a command", got)
	}
}

func TestWriteRefusesWhatCannotBeReadBack(t *testing.T) {
	start := board.Start(board.Antichess)
	illegal, _ := board.ParseUCI("e2e5")
	if err := pgn.Write(io.Discard, &pgn.Game{Start: start, Moves: []*pgn.Node{{Move: illegal}}}); !errors.Is(err, board.ErrIllegalMove) {
		t.Errorf("an illegal move: got %v", err)
	}
	if err := pgn.Write(io.Discard, &pgn.Game{Start: start, Tags: []pgn.Tag{{Name: `A "b"] [C`}}}); err == nil {
		t.Error("a bad tag name was written")
	}
}
