package solverctl

import (
	"bytes"
	"os"
	"path/filepath"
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
	exported, err = b.ExportFile(t.Context(), root, path, ExportOptions{Format: Study, Parts: true, Depth: 4})
	if must(t, err); exported.NeedsParts() || len(exported.Files) != 1 || exported.Files[0] != path {
		t.Errorf("a small study was written as %q", exported.Files)
	}
}
