package cli

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lastpiece/internal/workbenchtest"
)

// An impatientReader presses Ctrl-C at the first line.
type impatientReader struct {
	lines     int
	interrupt func()
}

func (r *impatientReader) Write(text []byte) (int, error) {
	r.lines += bytes.Count(text, []byte("\n"))
	r.interrupt()
	return len(text), nil
}

func TestCtrlCEndsTheReviewOfGamesAndTheEndOfTheTimeDoesNot(t *testing.T) {
	folder := t.TempDir()
	games := workbenchtest.SavedAs(t, "games.pgn", strings.Repeat("[FEN \"8/8/8/8/8/8/1r6/R7 w - - 0 1\"]\n\n1. Ra8 Rb8 2. Rxb8 0-1\n\n", 3))
	output := workbenchtest.SavedAs(t, "out.pgn", "earlier")
	args := []string{"analyse", games, "-o", output, "--json", "--threads", "1", "--memory", "16MiB", "--tablebase", "none", "--engine", "none", "--db", filepath.Join(folder, "a.db")}
	written := func() string {
		text, err := os.ReadFile(output)
		workbenchtest.Must(t, err)
		return string(text)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	reader, complaint := &impatientReader{interrupt: interrupt}, new(bytes.Buffer)
	status := Program{Output: reader, Errors: complaint}.Run(ctx, args)
	if status != 1 || written() != "earlier" || !strings.Contains(complaint.String(), "stopped after 1 of 3 games") {
		t.Errorf("Ctrl-C gives the status %d, %q, and the file\n%s", status, complaint, written())
	}

	reader = &impatientReader{interrupt: func() {}}
	status = Program{Output: reader, Errors: complaint}.Run(t.Context(), append(args, "--time", "1ms"))
	if status != 0 || reader.lines != 3 || strings.Count(written(), "[FEN") != 3 {
		t.Errorf("the end of the time gives the status %d, %d lines, and the file\n%s", status, reader.lines, written())
	}
}
