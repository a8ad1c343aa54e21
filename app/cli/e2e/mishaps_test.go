//go:build unix

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// runAltered is run for a process that is changed before it starts.
func (u user) runAltered(alter func(*exec.Cmd), args ...string) reply {
	u.Helper()
	var output, complaints bytes.Buffer
	command := u.command(args...)
	command.Stdout, command.Stderr = &output, &complaints
	alter(command)
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		u.Fatal(err)
	}
	return reply{u, args, command.ProcessState.ExitCode(), output.String(), complaints.String()}
}

// withRoomFor makes every write beyond a size fail, which unlike a small disk needs no privilege.
func withRoomFor(bytes int) func(*exec.Cmd) {
	return func(command *exec.Cmd) {
		command.Path = "/bin/sh"
		command.Args = append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, bytes/512), "sh"}, command.Args...)
	}
}

// withEarlierWork gives a user a database with a proof and a note, and returns the test that both are still there.
func withEarlierWork(t *testing.T) (u user, stillWhole func()) {
	u = newUser(t)
	u.json("solve --db work.db", moves("e3 d5")).proven()
	u.json("review note --db work.db --text mine", moves("e3 d5")).exits(done)
	return u, func() {
		u.Helper()
		u.json("check --dry-run --db work.db", nil).exits(done)
		u.json("verify --db work.db", moves("e3 d5")).exits(done)
		if notes := u.noteTexts("work.db"); !slices.Equal(notes, []string{"mine"}) {
			u.Errorf("the notes are %q", notes)
		}
	}
}

func TestAFullDiskIsNamedAndLosesNothing(t *testing.T) {
	u, stillWhole := withEarlierWork(t)
	u.write("earlier.txt", "an earlier certificate")
	// The first leaves no room to open the file, and the second none for a proof.
	for _, room := range []int{1 << 10, 40 << 10} {
		u.runAltered(withRoomFor(room), "solve", "--db", "work.db", "--moves", "e4", "--tablebase", "none").exits(failed).ends("the disk is full")
		u.runAltered(withRoomFor(room), "backup", "--db", "work.db", "-o", "copy.db").exits(failed).ends("the disk is full")
		stillWhole()
	}
	u.runAltered(withRoomFor(1<<10), "prove", "--moves", "e4", "-o", "earlier.txt").exits(failed).ends("cannot write earlier.txt")
	u.runAltered(withRoomFor(1<<10), "tablebase", "generate", "KvR", "--tablebase", "tables").exits(failed).ends("cannot save KvR")
	tables, _ := filepath.Glob(u.path("tables/*"))
	if files := u.files(); u.read("earlier.txt") != "an earlier certificate" || len(tables) > 0 ||
		!slices.Equal(files, []string{"earlier.txt", "tables", "work.db", "work.db-lock"}) {
		t.Errorf("the failed writes left %q and %q", files, tables)
	}
	u.json("solve --db work.db", moves("e4")).proven()
}

func TestAFullDiskStopsAnImportAndAnExportCleanly(t *testing.T) {
	// Enough to open a database, and too little for a proof of thousands of positions.
	const room = 40 << 10
	u, stillWhole := withEarlierWork(t)
	u.json("prove -o large.txt", moves("e3 Nf6")).proven()
	u.runAltered(withRoomFor(room), "import", "--db", "work.db", "large.txt").exits(failed).ends("the disk is full")
	stillWhole()

	u.json("import --db work.db large.txt", nil).exits(done)
	u.write("earlier.txt", "an earlier certificate")
	u.runAltered(withRoomFor(room), "export", "--db", "work.db", "--moves", "e3 Nf6", "-o", "earlier.txt").exits(failed).ends("cannot write earlier.txt")
	stillWhole()
	if files := u.files(); u.read("earlier.txt") != "an earlier certificate" || !slices.Equal(files, []string{"earlier.txt", "large.txt", "work.db", "work.db-lock"}) {
		t.Errorf("the failed export left %q", files)
	}
}

// ends wants the last line on standard error to be the complaint. Progress may come before it.
func (r reply) ends(text string) {
	r.Helper()
	if lines := strings.Split(strings.TrimSpace(r.errors), "\n"); !strings.Contains(lines[len(lines)-1], text) {
		r.Errorf("%q: want %q, got %q", r.args, text, r.errors)
	}
}

func TestAReadOnlyFolderIsNamedAndLeftAlone(t *testing.T) {
	u, stillWhole := withEarlierWork(t)
	unprivileged := func(*exec.Cmd) {}
	if os.Geteuid() == 0 {
		// Nothing is read-only to root.
		binary, err := os.ReadFile(program)
		u.must(errors.Join(err, os.WriteFile(u.path("program"), binary, 0o755), os.Chmod(filepath.Dir(u.home), 0o755)))
		unprivileged = func(command *exec.Cmd) {
			command.Path, command.SysProcAttr = "./program", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
	}
	u.must(errors.Join(os.Chmod(u.path("work.db"), 0o444), os.Chmod(u.home, 0o555)))
	t.Cleanup(func() { u.must(os.Chmod(u.home, 0o755)) })
	before := u.read("work.db")
	for _, command := range []string{"solve --db work.db", "review note --text more --db work.db", "solve --db new.db", "solve --db new/new.db"} {
		u.runAltered(unprivileged, strings.Fields(command+" --moves e4")...).exits(failed).ends("read-only")
	}
	if u.read("work.db") != before {
		t.Error("the file changed")
	}
	u.must(errors.Join(os.Chmod(u.home, 0o755), os.Chmod(u.path("work.db"), 0o644)))
	stillWhole()
}

func TestADamagedFileIsNamedAndLeftAlone(t *testing.T) {
	u, _ := withEarlierWork(t)
	sound := u.read("work.db")
	const schema = 8 << 12
	for name, damaged := range map[string]string{
		"cut.db":    sound[:len(sound)/2],
		"zeroed.db": sound[:schema] + strings.Repeat("\x00", len(sound)-schema),
	} {
		u.write(name, damaged)
		refused := u.run("solve", "--db", name, "--moves", "e3 d5").exits(failed)
		refused.ends("the file is damaged")
		if strings.Count(refused.errors, name) != 1 {
			t.Errorf("want the file named once in %q", refused.errors)
		}
		if got := u.run("check", "--db", name).exits(failed); !strings.Contains(got.output+got.errors, "is damaged") {
			t.Errorf("check says %q", got.output+got.errors)
		}
		if u.read(name) != damaged {
			t.Errorf("%s changed", name)
		}
	}
}

func TestABackupDuringARunCanBeSolvedOn(t *testing.T) {
	u, stillWhole := withEarlierWork(t)
	process, log, _ := u.started("solve", append([]string{"--db", "work.db", "--verbose"}, endless...)...)
	copied := decode[struct{ File string }](u.json("backup --db work.db", nil).exits(done)).File
	u.json("backup --db work.db -o", []string{copied}).exits(failed).complains("exists already")
	stillWhole()
	u.must(process.Process.Signal(os.Interrupt))
	_, _ = io.Copy(io.Discard, log)
	_ = process.Wait()
	if process.ProcessState.ExitCode() != noWin {
		t.Errorf("the run ended with %v", process.ProcessState)
	}

	u.json("verify", moves("e3 d5"), "--db", copied).exits(done)
	u.json("solve", moves("d4"), "--db", copied).proven()
	if notes := u.noteTexts(copied); !slices.Equal(notes, []string{"mine"}) {
		t.Errorf("the copy has the notes %q", notes)
	}
}
