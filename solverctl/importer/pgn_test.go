package importer_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lastpiece/board"
	"lastpiece/internal/shareddata"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/importer"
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
	b, games := workbenchtest.NewBench(t), map[string]int{}
	for _, row := range shareddata.Table(t, "data/pgn/expected.tsv") {
		games[row["file"]]++
	}
	for _, variant := range []board.Variant{board.Antichess, board.Atomic} {
		_, err := b.Solutions.Create(t.Context(), workbenchtest.TargetAfter(t, board.Start(variant), "e3"))
		workbenchtest.Must(t, err)
	}
	before := b.Contents()
	for name, count := range games {
		want := b.Take(shareddata.Path(t, "data/pgn/"+name), importer.Options{})
		if len(want.Games) != count {
			t.Errorf("%s: %s, not %d games", name, want, count)
		}
		for form, text := range asPeopleSave(shareddata.Text(t, "data/pgn/"+name)) {
			if diff := cmp.Diff(want.Details(), b.Take(workbenchtest.SavedAs(t, name, text), importer.Options{}).Details()); diff != "" {
				t.Errorf("%s, %s: %s", name, form, diff)
			}
		}
	}
	if !slices.Equal(before, b.Contents()) {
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
		b := workbenchtest.NewBench(t)
		_, err := b.Solutions.Create(t.Context(), workbenchtest.Opening(t, "e3 c5"))
		workbenchtest.Must(t, err)
		path := workbenchtest.SavedAs(t, "study.pgn", text)
		b.Take(path, importer.Options{})
		want := []string{
			"note 1.e3 c5 2.a3 h6 3.h3: Idle", "note 1.e3 c5 2.b4: Too early", "note 1.e3 c5: A set {of braces}\non two lines",
			"override 1.e3 c5 2.Bb5 c4: b5d7", "override 1.e3 c5: f1b5",
		}
		if diff := cmp.Diff(want, b.InForce()); diff != "" || len(b.Lengths()) > 0 {
			t.Errorf("%s: %s", form, diff)
		}
		if again := b.Take(path, importer.Options{}); again.Decisions > 0 {
			t.Errorf("%s, twice: %s", form, again)
		}
		other := b.Take(workbenchtest.SavedAs(t, "other.pgn", "1. e3 c5 2. Ba6 *"), importer.Options{Reading: importer.AsStudy})
		if queue := b.Queued(); other.Clashes != 1 || queue[0].Text != "study.pgn chooses 2. Bb5, but other.pgn chooses 2. Ba6" {
			t.Errorf("%s: %s, with %+v", form, other, queue)
		}
		if target := workbenchtest.Opening(t, "e3 c5"); b.View(target).Move != workbenchtest.MoveIn(t, target, "Bb5") {
			t.Errorf("%s: the second study has displaced the first one's move", form)
		}
	}
}

func TestGamesSayWhereTheyLeftTheSolution(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.TwoPawns(t)
	target.Solution = "Pawns"
	_, err := b.Solutions.Create(t.Context(), target)
	workbenchtest.Must(t, err)
	_, err = b.Solutions.Create(t.Context(), workbenchtest.Opening(t, "e3 c5"))
	workbenchtest.Must(t, err)
	b.Take(workbenchtest.SavedAs(t, "proof", workbenchtest.CertificateText(t, workbenchtest.ProofBy(t, target, workbenchtest.DoubleStep{}))), importer.Options{})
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
	if diff := cmp.Diff(want, b.Take(workbenchtest.SavedAs(t, "games.pgn", games), importer.Options{}).Details()); diff != "" {
		t.Error(diff)
	}
}
