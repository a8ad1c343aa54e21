//go:build unix

package uci_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"lastpiece/enginepool/uci"
	"lastpiece/internal/fakeengine"
)

// The engine hangs, so it never notices that its input has closed, and it runs behind a wrapper script.
// Both hold a named pipe open, which therefore ends only when both are dead.
func TestNoEngineOutlivesAKilledOwner(t *testing.T) {
	const engineVariable = "LASTPIECE_TEST_OWNED_ENGINE"
	if wrapper := os.Getenv(engineVariable); wrapper != "" {
		_, _, err := newRig(t, uci.Config{Engine: wrapper, Patience: time.Hour}).search(t.Context(), after(t, ""))
		t.Fatalf("the search ended: %v", err)
	}
	engine := fakeengine.New(t, fakeengine.Hangs)
	wrapper, alive := filepath.Join(filepath.Dir(engine), "wrapper"), filepath.Join(filepath.Dir(engine), "alive")
	if err := syscall.Mkfifo(alive, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(wrapper, []byte("#!/bin/sh\nexec 3>alive\n./"+filepath.Base(engine)+"\nsleep 3600\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	owner := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	owner.Env = append(os.Environ(), engineVariable+"="+wrapper)
	if err := owner.Start(); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.Open(alive)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = pipe.Close() }()
	waitFor(t, "the engine hangs", func() bool { return slices.Contains(fakeengine.Heard(t, engine), "go nodes 5000") })
	if err := owner.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = owner.Wait()
	ended := make(chan struct{})
	go func() { _, _ = io.ReadAll(pipe); close(ended) }()
	select {
	case <-ended:
	case <-time.After(time.Minute):
		t.Fatal("the engine is still running")
	}
}
