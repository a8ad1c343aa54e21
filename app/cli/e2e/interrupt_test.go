//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// endless is far beyond what a test can solve.
var endless = moves("e3 b6", "--threads", "1", "--memory", "64MiB")

// started runs a command until it has said something on standard error, so that it is known to be at work.
func (u user) started(command string, flags ...string) (*exec.Cmd, *bufio.Reader, *bytes.Buffer) {
	u.Helper()
	process, output := u.command(append([]string{command}, flags...)...), new(bytes.Buffer)
	process.Stdout = output
	pipe, err := process.StderrPipe()
	if err != nil {
		u.Fatal(err)
	}
	if err := process.Start(); err != nil {
		u.Fatal(err)
	}
	log := bufio.NewReader(pipe)
	if _, err := log.Peek(1); err != nil {
		u.Fatalf("%s ended in silence: %v: %s", command, process.Wait(), output)
	}
	return process, log, output
}

func TestCtrlCStopsASearchAndStillPrintsTheResult(t *testing.T) {
	for _, command := range []string{"prove", "solve"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			process, log, output := u.started(command, append([]string{"--json"}, endless...)...)
			if command == "solve" {
				u.run("solve", "--moves", "e4").exits(failed).complains("is solving this file")
				u.json("status", moves("e3 b6")).exits(done)
			}
			if err := process.Process.Signal(os.Interrupt); err != nil {
				t.Fatal(err)
			}
			progress, _ := io.ReadAll(log)
			_ = process.Wait() // the status is checked next
			stopped := reply{u, process.Args, process.ProcessState.ExitCode(), output.String(), string(progress)}
			if got := stopped.exits(noWin).result(); got.State != "open" {
				t.Errorf("got %+v", got)
			}
			if !strings.Contains(stopped.errors, "nodes") || strings.ContainsAny(stopped.errors, "\r\x1b") {
				t.Errorf("want progress in plain lines, got %q", progress)
			}
		})
	}
}

func TestASolveThatIsKilledResumes(t *testing.T) {
	u, position := newUser(t), moves("e3 Nf6")
	killed := 0
	for steps := 1; steps <= 4 && u.json("status", position).result().State != "proven"; steps++ {
		process, log, _ := u.started("solve", append([]string{"--verbose"}, position...)...)
		for range steps {
			_, _ = log.ReadString('\n') // a solve that has ended has no more to say
		}
		_ = process.Process.Kill() // it may have ended by itself
		_ = process.Wait()
		if !process.ProcessState.Exited() {
			killed++
		}
	}
	if killed == 0 {
		t.Fatal("every solve ended before it could be killed: this test needs a harder opening")
	}
	solved := u.json("solve", position).proven()
	if again := u.json("solve", position).proven(); again.Nodes != 0 || again.Plies != solved.Plies {
		t.Errorf("a finished solve was %+v, and is now %+v", solved, again)
	}
	u.exportRefereed(position, solved)
}
