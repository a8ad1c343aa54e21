package openwork_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/openwork"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

// withTwoReplies is 1.e3 with 1...d5 and 1...d6 proven, and the plies of the longer.
func withTwoReplies(t *testing.T) (_ *workbenchtest.Bench, root solution.Target, longest board.Plies) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Unsolvable(t)
	for _, reply := range []string{"d5", "d6"} {
		longest = max(longest, 1+b.Prove(root.Then(workbenchtest.MoveIn(t, root, reply)), search.SolveOptions{}).Plies)
	}
	return b, root, longest
}

func TestTheClosedRepliesHaveTheirLines(t *testing.T) {
	b, root, longest := withTwoReplies(t)
	parts, err := b.OpenWork.Parts(t.Context(), root)
	workbenchtest.Must(t, err)
	if len(parts.Closed) != 2 || len(parts.Open) != 18 || !parts.Certain || !strings.Contains(parts.OpenText(), "a6, b6") {
		t.Fatalf("%+v", parts)
	}
	lines, err := b.OpenWork.LongestLines(t.Context(), root, parts, 2)
	workbenchtest.Must(t, err)
	if len(lines) != 2 || lines[0].Plies != longest || lines[0].Target.Line.Moves[1] == lines[1].Target.Line.Moves[1] {
		t.Errorf("want one line of each, the first of %d plies: %+v", longest, lines)
	}
	for _, settled := range parts.Targets(root) {
		if inner, err := b.OpenWork.Parts(t.Context(), settled); err != nil || len(inner.Closed)+len(inner.Open) > 0 {
			t.Errorf("a proven reply has the parts %+v, %v", inner, err)
		}
	}
}

func TestOpenRepliesToALaterMoveComeWithTheirLine(t *testing.T) {
	b := workbenchtest.NewBench(t)
	for moves, want := range map[string]string{"e3 b5 Bxb5": "Ba6, Bb7", "e3 b5": "Ba6, Bb7 after 1.e3 b5 2.Bxb5"} {
		target := workbenchtest.Opening(t, moves)
		target.Winner = board.White
		parts, err := b.OpenWork.Parts(t.Context(), target)
		if err != nil || !strings.HasSuffix(parts.OpenText(), want) {
			t.Errorf("%s has %q open, %v; want it to end in %q", moves, parts.OpenText(), err, want)
		}
	}
}

func TestAStudyOfAnUnfinishedSolutionSaysSoAndNoProofIsWritten(t *testing.T) {
	b, root, longest := withTwoReplies(t)
	var study bytes.Buffer
	exported, err := b.Exporter.Export(t.Context(), root, &study, exporter.Options{Format: format.Study})
	workbenchtest.Must(t, err)
	text := strings.Join(strings.Fields(study.String()), " ")
	if exported.Plies != longest || !strings.Contains(exported.Warning, "b5, c5") || strings.Contains(text, "against every defence") || strings.Contains(exported.Chapters[0].Name, "wins") {
		t.Errorf("%+v", exported)
	}
	for _, want := range []string{"unfinished", "Still open:", "b6", " d5 ", " d6 "} {
		if !strings.Contains(text, want) {
			t.Errorf("the study lacks %q", want)
		}
	}
	var spilled bytes.Buffer
	b.Facts.Limits.Bytes = 1
	_, err = b.Exporter.Export(t.Context(), root, &spilled, exporter.Options{Format: format.Study})
	if err != nil || spilled.String() != study.String() {
		t.Errorf("the study differs without memory: %v", err)
	}
	for _, kind := range []format.Format{format.Certificate, format.Book, format.Watkins} {
		if _, err := b.Exporter.Export(t.Context(), root, io.Discard, exporter.Options{Format: kind}); !errors.Is(err, solution.ErrNotProven) || !strings.Contains(err.Error(), "a6, b6") {
			t.Errorf("as %s: %v", kind, err)
		}
	}
}

func TestAForecastNarrowsAsTheWorkIsDone(t *testing.T) {
	const all proof.Nodes = 1 << 30
	if early := openwork.ForecastOf(all/2, all/2); early.Least == 0 || early.Most != 0 {
		t.Errorf("halfway: %+v", early)
	}
	last := math.Inf(1)
	for left := all / 4; left > all/100; left /= 2 {
		now := openwork.ForecastOf(all-left, left)
		width := float64(now.Most) / float64(now.Least)
		if now.Least > left || now.Most < left || width >= last {
			t.Errorf("with %d left: %+v", left, now)
		}
		last = width
	}
}
