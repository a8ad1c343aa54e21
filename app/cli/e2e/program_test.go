package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	_ "lastpiece/app/cli" // so that a change to the program makes go test run these again
	"lastpiece/internal/shareddata"
)

const (
	done      = 0
	failed    = 1
	wrongCall = 2
	noWin     = 3

	// patience only keeps a hung program from hanging the tests.
	patience = 4 * time.Minute
)

var program = os.Getenv("LASTPIECE_HEADLESS")

func TestMain(m *testing.M) {
	if program == "" {
		folder, err := os.MkdirTemp("", "lastpiece-e2e")
		if err != nil {
			log.Fatal(err)
		}
		defer os.RemoveAll(folder)
		program = filepath.Join(folder, "lastpiece.exe") // Windows needs the ending, and nothing else minds it
		if output, err := exec.Command("go", "build", "-tags", "headless", "-o", program, "lastpiece").CombinedOutput(); err != nil {
			log.Fatalf("go build: %v\n%s", err, output)
		}
	}
	m.Run()
}

// A user has an empty home, which is also the working folder.
type user struct {
	*testing.T
	home string
}

func newUser(t *testing.T) user { return user{t, t.TempDir()} }

func (u user) path(name string) string { return filepath.Join(u.home, name) }

func (u user) write(name, text string) {
	u.Helper()
	if err := os.WriteFile(u.path(name), []byte(text), 0o600); err != nil {
		u.Fatal(err)
	}
}

func (u user) read(name string) string {
	u.Helper()
	text, err := os.ReadFile(u.path(name))
	if err != nil {
		u.Fatal(err)
	}
	return string(text)
}

// files lists what is in the home.
func (u user) files() []string {
	u.Helper()
	names, err := filepath.Glob(u.path("*"))
	if err != nil {
		u.Fatal(err)
	}
	for i, name := range names {
		names[i] = filepath.Base(name)
	}
	return names
}

func (u user) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.Context(), patience)
	u.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = u.home
	command.Env = append(os.Environ(), "HOME="+u.home, "XDG_DATA_HOME="+u.home, "LocalAppData="+u.home, "DISPLAY=")
	return command
}

type reply struct {
	user
	args           []string
	status         int
	output, errors string
}

func (u user) run(args ...string) reply {
	u.Helper()
	var output, complaints bytes.Buffer
	command := u.command(args...)
	command.Stdout, command.Stderr = &output, &complaints
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		u.Fatal(err)
	}
	return reply{u, args, command.ProcessState.ExitCode(), output.String(), complaints.String()}
}

// json runs a command with --json, at a position if one is given.
func (u user) json(command string, position []string, flags ...string) reply {
	u.Helper()
	return u.run(slices.Concat(strings.Fields(command), position, flags, []string{"--json"})...)
}

func (r reply) exits(statuses ...int) reply {
	r.Helper()
	if !slices.Contains(statuses, r.status) {
		r.Fatalf("%q: exit status %d, want %v\n%s%s", r.args, r.status, statuses, r.output, r.errors)
	}
	return r
}

func (r reply) prints(texts ...string) reply {
	r.Helper()
	for _, text := range texts {
		if !strings.Contains(r.output, text) {
			r.Errorf("%q does not print %q:\n%s", r.args, text, r.output)
		}
	}
	return r
}

// complains wants one line on standard error, and nothing on standard output.
func (r reply) complains(text string) {
	r.Helper()
	if r.output != "" || strings.Count(r.errors, "\n") != 1 || !strings.Contains(r.errors, text) {
		r.Errorf("%q: want one line of error with %q, got output %q and errors %q", r.args, text, r.output, r.errors)
	}
}

func decode[Value any](r reply) (value Value) {
	r.Helper()
	if err := json.Unmarshal([]byte(r.output), &value); err != nil {
		r.Fatalf("%q: %v in %q", r.args, err, r.output)
	}
	return value
}

// A result is RESULT, spelled here apart from the program's own type so that a renamed field fails.
type result struct {
	State          string `json:"state"`
	Winner         string `json:"winner"`
	Move           string `json:"move"`
	Plies          int    `json:"plies"`
	AssumedPlies   int    `json:"assumed_plies"`
	AtLeast        int    `json:"at_least"`
	Positions      int    `json:"positions"`
	PositionsExact bool   `json:"positions_exact"`
	Nodes          int64  `json:"nodes"`
	Replies        []struct {
		Move  string `json:"move"`
		State string `json:"state"`
		Plies int    `json:"plies"`
	} `json:"replies"`
}

func (r reply) result() result {
	r.Helper()
	fields := decode[map[string]json.RawMessage](r)
	for _, name := range []string{"state", "winner", "plies", "at_least", "positions", "positions_exact", "seconds"} {
		if fields[name] == nil {
			r.Errorf("%q: RESULT has no %s: %s", r.args, name, r.output)
		}
	}
	return decode[result](r)
}

func (r reply) proven() result {
	r.Helper()
	got := r.exits(done).result()
	if got.State != "proven" || got.AtLeast > got.Plies {
		r.Fatalf("%q: want proven, got %s", r.args, r.output)
	}
	return got
}

type verdict struct {
	OK        bool   `json:"ok"`
	Plies     int    `json:"plies"`
	Positions int    `json:"positions"`
	Why       string `json:"why"`
}

type rules struct {
	FEN     string   `json:"fen"`
	Outcome string   `json:"outcome"`
	Moves   []string `json:"moves"`
}

func moves(line string, flags ...string) []string { return append([]string{"--moves", line}, flags...) }

func fen(text string, flags ...string) []string { return append([]string{"--fen", text}, flags...) }

// refereed has the referee judge a certificate, and holds a result to what it finds.
func (u user) refereed(certificate string, position []string, stated result) {
	u.Helper()
	root := decode[rules](u.json("position", position).exits(done))
	found := shareddata.RefereeProof(u, u.path(certificate))
	if !found.OK || found.FEN != root.FEN || found.Winner != stated.Winner || found.Plies != stated.Plies || found.Unused != 0 {
		u.Fatalf("the referee finds %+v; stated for %s was %+v", found, root.FEN, stated)
	}
	if stated.PositionsExact && found.Positions != stated.Positions {
		u.Errorf("the referee counts %d positions, not %d", found.Positions, stated.Positions)
	}
}

// exportRefereed is refereed for the solution in the database.
func (u user) exportRefereed(position []string, stated result) {
	u.Helper()
	u.json("export", position, "--format", "certificate", "-o", "proof.txt.gz").exits(done)
	u.refereed("proof.txt.gz", position, stated)
}
