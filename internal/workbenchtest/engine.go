package workbenchtest

import (
	"os"
	"path/filepath"
	"testing"

	"lastpiece/solverctl/job"
)

// Black wins both by force. In the first it is Black's move, and in the second White has a choice of ways to lose.
const (
	WonByForce  = "e4 b5 Bxb5 Nf6 Bxd7 Nxe4 Bxe8 Qxd2 Qxd2 Nxd2 Bxf7 Nxb1 Rxb1"
	LostByForce = "e4 b5 Bxb5 Nf6 Bxd7 Nxe4 Bxe8 Qxd2 Qxd2 Nxd2"
)

// EagerEngine has the engine asked at once in every open position.
func EagerEngine(t *testing.T, path string) job.Options {
	t.Helper()
	preset := filepath.Join(t.TempDir(), "eager.toml")
	Must(t, os.WriteFile(preset, []byte("prover_nodes = 0\nnodes = 30_000"), 0o600))
	return job.Options{Threads: 1, Engine: path, Preset: preset}
}
