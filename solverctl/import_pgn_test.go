package solverctl

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lastpiece/board"
	"lastpiece/internal/shareddata"
)

// asPeopleSave gives a PGN text in the forms that must all be read alike.
func asPeopleSave(text string) map[string]string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return map[string]string{
		"clean":    text,
		"CRLF":     strings.ReplaceAll(text, "\n", "\r\n"),
		"mark":     "\ufeff" + text,
		"capitals": regexp.MustCompile(`(?m)^\[\w+`).ReplaceAllStringFunc(text, strings.ToUpper),
		"blanks":   "\n\n" + strings.ReplaceAll(text, "]\n[", "]\n\n["),
		"title":    "Here are the games from Tuesday.\nProof follows later\n\n" + text,
	}
}

func TestTheSamplesAreReadAlikeHoweverTheyAreSaved(t *testing.T) {
	b, games := newBench(t), map[string]int{}
	for _, row := range shareddata.Table(t, "data/pgn/expected.tsv") {
		games[row["file"]]++
	}
	for _, variant := range []board.Variant{board.Antichess, board.Atomic} {
		_, err := b.CreateSolution(t.Context(), targetAfter(t, board.Start(variant), "e3"))
		must(t, err)
	}
	before := b.contents()
	for name, count := range games {
		want := b.take(shareddata.Path(t, "data/pgn/"+name), ImportOptions{})
		if len(want.Games) != count {
			t.Errorf("%s: %s, not %d games", name, want, count)
		}
		for form, text := range asPeopleSave(shareddata.Text(t, "data/pgn/"+name)) {
			if diff := cmp.Diff(want.Details(), b.take(savedAs(t, name, text), ImportOptions{}).Details()); diff != "" {
				t.Errorf("%s, %s: %s", name, form, diff)
			}
		}
	}
	if !slices.Equal(before, b.contents()) {
		t.Error("plain games changed the file")
	}
}

func TestAStudyGivesOverridesAndNotes(t *testing.T) {
	const study = `[Event "Repertoire"]
[ChapterName "The c5 defence"]
[Orientation "black"]

1. e3 c5 { A set ｛of braces｝
on two lines } 2. b4? { [%cal Gb2b4] Too early } (2. Bb5 { [%eval 1.0] } c4 (2... Nh6 3. Bxd7) 3. Bxd7) (2. a3 h6 3. h3 { Idle })
2... cxb4 3. a3 *
`
	for form, text := range asPeopleSave(study) {
		b := newBench(t)
		_, err := b.CreateSolution(t.Context(), opening(t, "e3 c5"))
		must(t, err)
		path := savedAs(t, "study.pgn", text)
		b.take(path, ImportOptions{})
		want := []string{
			"note 1.e3 c5 2.a3 h6 3.h3: Idle", "note 1.e3 c5 2.b4: Too early", "note 1.e3 c5: A set {of braces}\non two lines",
			"override 1.e3 c5 2.Bb5 c4: b5d7", "override 1.e3 c5: f1b5",
		}
		if diff := cmp.Diff(want, b.inForce()); diff != "" || len(b.lengths()) > 0 {
			t.Errorf("%s: %s", form, diff)
		}
		if again := b.take(path, ImportOptions{}); again.Decisions > 0 {
			t.Errorf("%s, twice: %s", form, again)
		}
		other := b.take(savedAs(t, "other.pgn", "1. e3 c5 2. Ba6 *"), ImportOptions{Reading: AsStudy})
		if queue := b.queued(); other.Clashes != 1 || queue[0].Text != "study.pgn chooses 2. Bb5, but other.pgn chooses 2. Ba6" {
			t.Errorf("%s: %s, with %+v", form, other, queue)
		}
		if target := opening(t, "e3 c5"); b.view(target).Move != moveIn(t, target, "Bb5") {
			t.Errorf("%s: the second study has displaced the first one's move", form)
		}
	}
}

func TestGamesSayWhereTheyLeftTheSolution(t *testing.T) {
	b, target := newBench(t), twoPawns(t)
	target.Solution = "Pawns"
	_, err := b.CreateSolution(t.Context(), target)
	must(t, err)
	_, err = b.CreateSolution(t.Context(), opening(t, "e3 c5"))
	must(t, err)
	b.take(savedAs(t, "proof", certificateText(t, proofBy(t, target, doubleStep{}))), ImportOptions{})
	games := fmt.Sprintf(`[White "Ann"] [Black "Bob"] [FEN %q] 1. a5 Kg8 2. a3 Kf8 0-1
[FEN %[1]q] 1. a5 Kg8 2. a6 1-0
[FEN "6k1/p7/8/P7/8/8/P7/8 w - - 1 2"] 2. a4 1-0
1. e3 c5 2. a3 1-0
1. g3 1-0`, target.Line.Start.FEN())
	want := []string{
		"Game 1 (Ann - Bob): left Pawns with 2. a3, where the solution plays 2. a6",
		"Game 2: followed Pawns to its last move",
		"Game 3: left Pawns with 2. a4, where the solution plays 2. a6",
		"Game 4: left 1.e3 c5 at 2. a3, where the solution has no move yet",
		"Game 5: meets no solution",
	}
	if diff := cmp.Diff(want, b.take(savedAs(t, "games.pgn", games), ImportOptions{}).Details()); diff != "" {
		t.Error(diff)
	}
}

func TestFilesOfASplitExportAreNumbered(t *testing.T) {
	for path, want := range map[string]string{"e3.pgn": "e3-2.pgn", "e3.v1.pgn.gz": "e3.v1-2.pgn.gz", "a.b/e3": "a.b/e3-2"} {
		if got := numbered(filepath.FromSlash(path), 2); got != filepath.FromSlash(want) {
			t.Errorf("%s, not %s", got, want)
		}
	}
}
