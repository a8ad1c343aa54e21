package exporter

import (
	"path/filepath"
	"testing"
)

func TestFilesOfASplitExportAreNumbered(t *testing.T) {
	for path, want := range map[string]string{"e3.pgn": "e3-2.pgn", "e3.v1.pgn.gz": "e3.v1-2.pgn.gz", "a.b/e3": "a.b/e3-2"} {
		if got := numbered(filepath.FromSlash(path), 2); got != filepath.FromSlash(want) {
			t.Errorf("%s, not %s", got, want)
		}
	}
}
