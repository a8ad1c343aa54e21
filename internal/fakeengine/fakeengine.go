// Package fakeengine gives tests UCI engines that misbehave, and finds the real one.
//
// A fake is the test binary itself under another name, so importing this package is all the set-up there is.
package fakeengine

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// A Fault is the one way in which a fake misbehaves.
type Fault string

// Faults that show at start-up.
const (
	Mute        Fault = "mute"         // never answers
	Exits       Fault = "exits"        // ends at once
	PlainChess  Fault = "plain-chess"  // lists the variants, and counts the moves of chess
	NoVariants  Fault = "no-variants"  // lists chess only
	NoPerft     Fault = "no-perft"     // takes "go perft" for a search
	FloodsEarly Fault = "floods-early" // prints for ever instead of "uciok"
)

// Faults that show in a search.
const (
	Crashes     Fault = "crashes"      // ends in every search
	CrashesOnce Fault = "crashes-once" // ends in its first search, and is sound when restarted
	Hangs       Fault = "hangs"        // stops reading and printing
	Dawdles     Fault = "dawdles"      // answers "isready", and never ends a search
	Floods      Fault = "floods"       // prints sound lines for ever
	LongLine    Fault = "long-line"    // prints one line for ever
	Garbles     Fault = "garbles"      // prints a score that is no number
	Illegal     Fault = "illegal"      // announces a mate with an illegal move
	ChessMoves  Fault = "chess-moves"  // passes the test, and then ignores forced captures
	MateZero    Fault = "mate-zero"    // says that the game is over
)

// Lies, which break no rule of the protocol.
const (
	Sound       Fault = "sound"        // plays the first legal move
	CutLine     Fault = "cut-line"     // announces a mate with one move of its line, wherever it is asked
	IllegalTail Fault = "illegal-tail" // announces a mate with a line that goes on illegally
	FalseMate   Fault = "false-mate"   // announces a mate with a whole legal line, on which the defender helps
)

const prefix = "fake-engine-"

func init() {
	if fault, isFake := strings.CutPrefix(filepath.Base(os.Args[0]), prefix); isFake {
		serve(Fault(strings.TrimSuffix(fault, ".exe")))
		os.Exit(0)
	}
}

// New makes a fake in a folder of its own, and gives its path.
func New(t testing.TB, fault Fault) string { return In(t, t.TempDir(), fault) }

// In makes a fake in a folder, and gives its path.
func In(t testing.TB, folder string, fault Fault) string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(folder, prefix+string(fault)+".exe")
	place := os.Symlink
	if runtime.GOOS == "windows" {
		place = copyProgram // A link needs a privilege there.
	}
	if err := place(self, path); err != nil {
		t.Fatal(err)
	}
	return path
}

func copyProgram(from, to string) error {
	program, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, program, 0o700)
}

// Heard lists the commands that the fakes beside path have read, with "start" for each start.
func Heard(t testing.TB, path string) []string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(filepath.Dir(path), logName))
	if os.IsNotExist(err) {
		return nil
	}
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}

// Real is the path of Fairy-Stockfish. Without it the test is skipped, or fails in CI.
func Real(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"fairy-stockfish", "/usr/games/fairy-stockfish"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatal("fairy-stockfish is not installed")
	}
	t.Skip("fairy-stockfish is not installed")
	return ""
}
