package shipped_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"lastpiece/internal/workbenchtest"
	"lastpiece/solutions"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/shipped"
	"lastpiece/solverctl/solution"
)

func packed(t *testing.T, lines string) *fstest.MapFile {
	t.Helper()
	var file bytes.Buffer
	out := gzip.NewWriter(&file)
	_, err := out.Write([]byte("# lastpiece guide 1\n# winner white\n" + lines))
	workbenchtest.Must(t, err)
	workbenchtest.Must(t, out.Close())
	return &fstest.MapFile{Data: file.Bytes()}
}

func TestEveryShippedGuideIsNamedAfterItsReply(t *testing.T) {
	guides, err := shipped.Unpack(t.Context(), solutions.Guides, t.TempDir())
	workbenchtest.Must(t, err)
	for _, reply := range guides.Replies {
		if name := "e3-" + new(shipped.Root().Line.End()).SAN(reply.Line.Moves[1]) + ".txt.gz"; filepath.Base(reply.Path) != name {
			t.Errorf("%s is the guide of %s", reply.Path, reply.Line)
		}
	}
}

func TestAGuideShowsAsAssumedAndLeavesAProofAlone(t *testing.T) {
	// The lengths are made up, and that of d5 is far too short.
	guides, err := shipped.Unpack(t.Context(), fstest.MapFS{
		"e3-b6.txt.gz": packed(t, "e2e3 b7b6 a2a4 a7a6 f1a6 # 60 40\ne2e3 b7b6 a2a4 e7e6 a1a3 # 58\n"),
		"e3-d5.txt.gz": packed(t, "e2e3 d7d5 a2a3 # 4\n"),
	}, t.TempDir())
	workbenchtest.Must(t, err)
	b := workbenchtest.NewBench(t)
	proven := b.Prove(workbenchtest.Opening(t, "e3 d5"), search.SolveOptions{})
	look := func(moves string) solution.View {
		target := workbenchtest.Opening(t, moves)
		target.Winner = shipped.Root().Winner
		view, err := b.Solutions.Look(t.Context(), target)
		workbenchtest.Must(t, err)
		workbenchtest.Must(t, guides.LayOver(t.Context(), target.Line, &view))
		return view
	}
	for moves, want := range map[string]struct {
		plies  int
		source string
	}{
		"e3": {0, shipped.Source}, "e3 b6": {60, shipped.Source}, "e3 b6 a4": {59, shipped.Source}, "e3 b6 a4 e6": {58, shipped.Source},
		"e3 b6 a4 h6": {}, "e3 b6 h4": {}, "e3 c5": {}, "a3": {},
	} {
		if view := look(moves); view.State != solution.Open || int(view.AssumedPlies) != want.plies || view.Source != want.source {
			t.Errorf("after %s: %+v by %q", moves, view.Result, view.Source)
		}
	}
	if rows := look("e3 b6 a4").Rows; rows[0].SAN != "e6" || rows[1].SAN != "a6" || rows[1].After.Move.String() != "f1a6" || rows[2].After.AssumedPlies != 0 {
		t.Errorf("the defences begin with %+v", rows[:3])
	}
	if view := look("e3 d5"); view.Move != proven.Move || view.AssumedPlies != 0 || guides.ReplyOn(workbenchtest.Opening(t, "e3 d5").Line).Rebuilt(view.Result) {
		t.Errorf("the proof shows as %+v", view.Result)
	}
}

func TestUnpackingMendsAChangedCopyAndRefusesAGuideWithNoLength(t *testing.T) {
	folder, files := t.TempDir(), fstest.MapFS{"e3-d5.txt.gz": packed(t, "e2e3 d7d5 d1g4 # 28\n")}
	workbenchtest.Must(t, os.WriteFile(filepath.Join(folder, "e3-d5.txt.gz"), []byte("cut"), 0o600))
	if guides, err := shipped.Unpack(t.Context(), files, folder); err != nil || guides.Replies[0].Plies != 28 {
		t.Fatalf("%+v, %v", guides, err)
	}
	files["e3-d6.txt.gz"] = packed(t, "e2e3 d7d6 d1g4\n")
	if _, err := shipped.Unpack(t.Context(), files, folder); err == nil || !strings.Contains(err.Error(), "e3-d6.txt.gz: it states no length") {
		t.Errorf("got %v", err)
	}
}
