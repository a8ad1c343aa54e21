package shareddata

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
)

// A Verdict is the referee's answer.
type Verdict struct {
	OK  bool
	Why string

	// These describe an accepted certificate. Unused counts its lines that no defence reaches.
	Variant, FEN, Winner     string
	Plies, Positions, Unused int

	// These describe an accepted study. Largest is the moves in its largest chapter.
	Chapters, Moves, Largest int
}

// RefereeProof has the outside referee judge a certificate file. A rejection does not fail the test.
func RefereeProof(t testing.TB, path string) Verdict {
	t.Helper()
	return referee(t, "proof", path)
}

// RefereeStudy has the outside referee judge a PGN study file. A rejection does not fail the test.
func RefereeStudy(t testing.TB, path string) Verdict {
	t.Helper()
	return referee(t, "pgn", path)
}

func referee(t testing.TB, verb, path string) Verdict {
	t.Helper()
	script := Path(t, "referee/referee")
	for _, program := range []string{"bash", "node", "npm"} {
		if _, err := exec.LookPath(program); err != nil {
			unavailable(t, "the referee needs "+program)
		}
	}
	// Each run installs the referee into one cache folder afresh, so two at once can break each other.
	lock := flock.New(filepath.Join(os.TempDir(), "lastpiece-referee.lock"), flock.SetPermissions(0o644))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = lock.Unlock() }()

	var complaints bytes.Buffer
	command := exec.CommandContext(t.Context(), "bash", script, verb, path)
	command.Stderr = &complaints
	output, runErr := command.Output()
	var verdict Verdict
	if err := json.Unmarshal(output, &verdict); err != nil {
		t.Fatalf("the referee gave no verdict (%v): %s%s", runErr, output, &complaints)
	}
	return verdict
}
