// Package atomicengine gives tests a real engine that plays atomic, which Debian's does not: the Fairy-Stockfish authors'
// build for Node.js, behind a small UCI wrapper.
package atomicengine

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

const npmPackage = "fairy-stockfish-nnue.wasm@1.1.12"

//go:embed uci.js
var wrapper []byte

// Install puts the engine into a folder of the test's, and gives its path. Without npm the test is skipped, or fails in CI.
func Install(t testing.TB) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot start a script as a program")
	}
	folder := t.TempDir()
	install := exec.CommandContext(t.Context(), "npm", "install", "--prefix", folder, "--prefer-offline", "--ignore-scripts", "--no-audit", npmPackage)
	if output, err := install.CombinedOutput(); err != nil {
		giveUp := t.Skipf
		if os.Getenv("CI") != "" {
			giveUp = t.Fatalf
		}
		giveUp("cannot install %s: %v\n%s", npmPackage, err, output)
	}
	path := filepath.Join(folder, "uci.js")
	if err := os.WriteFile(path, wrapper, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}
