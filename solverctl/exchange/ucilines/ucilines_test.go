package ucilines

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/fixture"
)

const clean = "e2e3 g7g5 f1a6\ne2e3 b7b5 f1b5\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"clean":           clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + clean,
		"capitals":        strings.ToUpper(clean),
		"blanks":          "\n# two replies\n" + strings.ReplaceAll(clean, " ", " \t") + "\n",
	} {
		lines, err := Read(strings.NewReader(text), board.Antichess)
		if got := fmt.Sprint(lines); err != nil || got != "[1.e3 g5 2.Ba6 1.e3 b5 2.Bxb5]" {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}

func TestFaultsAreNamedWithTheirPlace(t *testing.T) {
	for want, text := range map[string]string{
		`line 3: move 3, "a2a3"`:   clean + "e2e3 b7b5 a2a3",
		`line 1: move 1, "e3"`:     "e3 b5",
		"line 5: the length 70000": exported + "e2e4 b7b5 # 70000",
		"line 5: there are more":   exported + "e2e4 b7b5 f1b5 # 9 7",
		"line 5: it is for":        exported + "# variant atomic",
		"line 1: the limits":       strings.Repeat("a1a2 ", board.MaxLinePlies+1),
	} {
		if _, err := Read(strings.NewReader(text), board.Antichess); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, not %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Add(exported)
	f.Fuzz(func(t *testing.T, text string) {
		lines, _ := Read(strings.NewReader(text), board.Antichess)
		for _, line := range lines {
			var written strings.Builder
			if err := errors.Join(WriteHeader(&written, Header{Start: line.Start}), WriteGame(&written, line, nil)); err != nil {
				t.Fatal(err)
			}
			if again, err := Read(strings.NewReader(written.String()), board.Antichess); err != nil || !board.SameLine(again[0], line) {
				t.Fatalf("%s came back as %v, %v", line, again, err)
			}
		}
	})
}

// scanned describes each game by its line, its winner and its lengths.
func scanned(text string) (games []string, err error) {
	err = Scan(strings.NewReader(text), board.Antichess, func(game *Game) error {
		games = append(games, fmt.Sprint(board.Line{Start: game.Positions[0], Moves: game.Moves}, " ", game.Winner, game.Lengths, game.Tables))
		return nil
	})
	return games, err
}

const exported = "# lastpiece guide 1\n# winner black\ne2e4 b7b5 f1b5 g8f6 # 30 28\ne2e4 b7b5 f1b5 c8b7\n"

func TestAnExportedGuideComesBackAsItWasWritten(t *testing.T) {
	var text strings.Builder
	line := fixture.Line(t, board.Antichess, "8/p7/8/8/8/8/7P/8 b - - 3 20", "a6 h3 a5")
	if err := errors.Join(WriteHeader(&text, Header{line.Start, board.Black, []string{"KNPPvK"}, []string{"thanks\rwinner white\nh2h3"}}), WriteGame(&text, line, []board.Plies{9, 7})); err != nil {
		t.Fatal(err)
	}
	// Files may be joined.
	text.WriteString(exported)
	const want = "[20...a6 21.h3 a5 black [9 7] [KNPPvK] 1.e4 b5 2.Bxb5 Nf6 black [30 28] [] 1.e4 b5 2.Bxb5 Bb7 black [] []]"
	for _, saved := range []string{text.String(), "\ufeff" + strings.ReplaceAll(text.String(), "\n", " \r\n\r\n")} {
		if games, err := scanned(saved); err != nil || fmt.Sprint(games) != want || !Begins([]byte(saved)) {
			t.Errorf("%q, %v", games, err)
		}
	}
}

func TestCommentsSayNothingInAPlainFile(t *testing.T) {
	if games, err := scanned("# variant atomic\n# fen unknown\n# winner black\ne2e3 # 0 1 2\n"); err != nil || fmt.Sprint(games) != "[1.e3 white [] []]" {
		t.Errorf("%q, %v", games, err)
	}
}
