package ucilines

import (
	"fmt"
	"strings"
	"testing"

	"lastpiece/board"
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
		`line 3: move 3, "a2a3"`: clean + "e2e3 b7b5 a2a3",
		`line 1: move 1, "e3"`:   "e3 b5",
		"line 1: the limits":     strings.Repeat("a1a2 ", board.MaxLinePlies+1),
	} {
		if _, err := Read(strings.NewReader(text), board.Antichess); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, not %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Fuzz(func(t *testing.T, text string) {
		lines, _ := Read(strings.NewReader(text), board.Antichess)
		for _, line := range lines {
			if again, err := Read(strings.NewReader(line.UCI()), board.Antichess); err != nil || !board.SameLine(again[0], line) {
				t.Fatalf("%s came back as %v, %v", line, again, err)
			}
		}
	})
}
