package solverctl

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"lastpiece/solverctl/exchange"
)

func TestALargeStudyIsWrittenInPartsThatMakeUpTheWhole(t *testing.T) {
	b, root := newBench(t), caged(t)
	b.take(savedAs(t, "proof.txt", certificateText(t, proofBy(t, root, dawdling(17)))), ImportOptions{})
	var whole, joined bytes.Buffer
	previewed, err := b.Export(t.Context(), root, &whole, ExportOptions{Format: Study})
	must(t, err)
	path := filepath.Join(t.TempDir(), "caged.pgn")
	exported, err := b.ExportFile(t.Context(), root, path, ExportOptions{Format: Study, Parts: true})
	if must(t, err); !previewed.NeedsParts() || len(exported.Files) < 2 || filepath.Base(exported.Files[1]) != "caged-part2.pgn" {
		t.Fatalf("a study of %d bytes was written as %q", whole.Len(), exported.Files)
	}
	for _, file := range exported.Files {
		part, err := os.ReadFile(file)
		if must(t, err); len(part) > exchange.MaxUploadBytes || !bytes.HasPrefix(part, []byte("[Event ")) {
			t.Errorf("%s has %d bytes, and starts with %.20q", file, len(part), part)
		}
		joined.Write(part)
	}
	if !bytes.Equal(joined.Bytes(), whole.Bytes()) {
		t.Error("the parts are not the study")
	}
	small, err := b.ExportFile(t.Context(), root, path, ExportOptions{Format: Study, Parts: true, Depth: 4})
	if must(t, err); small.NeedsParts() || !slices.Equal(small.Files, []string{path}) || !slices.Equal(small.LeftOver, exported.Files) {
		t.Errorf("a small study was written as %q, beside %q", small.Files, small.LeftOver)
	}

	// A folder in the way of the second part makes the export fail halfway.
	must(t, os.WriteFile(exported.Files[0], []byte("earlier"), 0o600))
	must(t, os.Remove(exported.Files[1]))
	must(t, os.Mkdir(exported.Files[1], 0o700))
	_, err = b.ExportFile(t.Context(), root, path, ExportOptions{Format: Study, Parts: true})
	first, _ := os.ReadFile(exported.Files[0])
	drafts, _ := filepath.Glob(filepath.Join(filepath.Dir(path), ".*"))
	if err == nil || string(first) != "earlier" || len(drafts) > 0 {
		t.Errorf("a failed export (%v) left %.20q as its first part, and %q", err, first, drafts)
	}
}
