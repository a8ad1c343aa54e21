package exporter_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/fixture"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exchange/study"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/importer"
)

func TestALargeStudyIsWrittenInPartsThatMakeUpTheWhole(t *testing.T) {
	fixture.SkipIfRacing(t)
	b, root := workbenchtest.NewBench(t), workbenchtest.Caged(t)
	b.Take(workbenchtest.SavedAs(t, "proof.txt", workbenchtest.CertificateText(t, workbenchtest.ProofBy(t, root, workbenchtest.Dawdling(17)))), importer.Options{})
	var whole, joined bytes.Buffer
	previewed, err := b.Exporter.Export(t.Context(), root, &whole, exporter.Options{Format: format.Study})
	workbenchtest.Must(t, err)
	path := filepath.Join(t.TempDir(), "caged.pgn")
	exported, err := b.Exporter.ExportFile(t.Context(), root, path, exporter.Options{Format: format.Study, Parts: true})
	workbenchtest.Must(t, err)
	if !previewed.NeedsParts() || len(exported.Files) < 2 || filepath.Base(exported.Files[1]) != "caged-part2.pgn" {
		t.Fatalf("a study of %d bytes was written as %q", whole.Len(), exported.Files)
	}
	for _, file := range exported.Files {
		part, err := os.ReadFile(file)
		workbenchtest.Must(t, err)
		if len(part) > study.MaxUploadBytes || !bytes.HasPrefix(part, []byte("[Event ")) {
			t.Errorf("%s has %d bytes, and starts with %.20q", file, len(part), part)
		}
		joined.Write(part)
	}
	if !bytes.Equal(joined.Bytes(), whole.Bytes()) {
		t.Error("the parts are not the study")
	}
	small, err := b.Exporter.ExportFile(t.Context(), root, path, exporter.Options{Format: format.Study, Parts: true, Depth: 4})
	workbenchtest.Must(t, err)
	if small.NeedsParts() || !slices.Equal(small.Files, []string{path}) || !slices.Equal(small.LeftOver, exported.Files) {
		t.Errorf("a small study was written as %q, beside %q", small.Files, small.LeftOver)
	}

	if _, err := b.Exporter.ExportFile(t.Context(), root, path, exporter.Options{Format: format.Study, Parts: true}); !errors.As(err, new(*exporter.ReplaceError)) {
		t.Errorf("the earlier parts were replaced unasked: %v", err)
	}

	// A folder in the way of the second part makes the export fail halfway.
	workbenchtest.Must(t, os.WriteFile(exported.Files[0], []byte("earlier"), 0o600))
	workbenchtest.Must(t, os.Remove(exported.Files[1]))
	workbenchtest.Must(t, os.Mkdir(exported.Files[1], 0o700))
	_, err = b.Exporter.ExportFile(t.Context(), root, path, exporter.Options{Format: format.Study, Parts: true, Replace: true})
	first, _ := os.ReadFile(exported.Files[0])
	drafts, _ := filepath.Glob(filepath.Join(filepath.Dir(path), ".*"))
	if err == nil || string(first) != "earlier" || len(drafts) > 0 {
		t.Errorf("a failed export (%v) left %.20q as its first part, and %q", err, first, drafts)
	}
}

func TestTheCountGoesOnWhileACertificateIsWritten(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Caged(t)
	b.Take(workbenchtest.SavedAs(t, "proof.txt", workbenchtest.CertificateText(t, workbenchtest.ProofBy(t, root, workbenchtest.Dawdling(13)))), importer.Options{})
	var out bytes.Buffer
	whileWriting := 0
	_, err := b.Exporter.Export(t.Context(), root, &out, exporter.Options{Format: format.Certificate, Progress: func(board.Positions) {
		whileWriting += min(out.Len(), 1)
	}})
	if err != nil || whileWriting == 0 {
		t.Errorf("%d counts came during %d bytes: %v", whileWriting, out.Len(), err)
	}
}
