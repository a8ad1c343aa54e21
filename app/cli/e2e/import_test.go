//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

type imported struct {
	File     string `json:"file"`
	OK       bool   `json:"ok"`
	Why      string `json:"why"`
	Format   string `json:"format"`
	New      int    `json:"new"`
	Known    int    `json:"known"`
	Assumed  int    `json:"assumed"`
	Rejected int    `json:"rejected"`
}

func TestImportWhileAnotherProcessSolves(t *testing.T) {
	t.Parallel()
	u, position := newUser(t), moves("e3 d5")
	solved := u.json("solve", position, "--db", "friend.db").proven()
	u.json("export", position, "--db", "friend.db", "-o", "e3_d5.bin").exits(done).prints(`"format":"book"`)
	u.json("export", position, "--db", "friend.db", "-o", "e3_d5_short.bin", "--trim").exits(done).prints("left out as easy")
	u.run("export", "--moves", "e3 d5", "--db", "friend.db", "-o", "e3_d5.bin.gz").exits(failed).complains("gzipped book")
	u.write("cut.bin", u.read("e3_d5.bin")[:20])

	solver, _, _ := u.started("solve", append([]string{"--threads", "1"}, endless...)...)
	defer func() { _, _ = solver.Process.Kill(), solver.Wait() }()
	u.run("import", "e3_d5_short.bin").exits(done).prints("assumed length", "1.e3 d5: open #", "a new solution")
	u.run("status", "--moves", "e3 d5").exits(done).prints("Source", "e3_d5_short.bin")
	u.run("import", "cut.bin").exits(failed).complains("cut.bin: record 2, at byte 16")

	var results []imported
	for line := range strings.Lines(u.run("import", "cut.bin", "e3_d5.bin", "friend.db", "--json").exits(failed).output) {
		results = append(results, decode[imported](reply{user: u, output: line}))
	}
	if len(results) != 3 || results[0].OK || results[1].New+results[1].Known != solved.Positions || results[2].Format != "database" || results[2].Rejected > 0 {
		t.Errorf("got %+v for %+v", results, solved)
	}
	if got := u.json("status", position).proven(); got.Plies != solved.Plies {
		t.Errorf("%d plies came back as %d", solved.Plies, got.Plies)
	}
}

func TestWatchImportsWhatArrivesUntilCtrlC(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	process := u.command("import", "--watch", ".", "--db", "inbox.db", "--json")
	output, err := process.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	u.write("proof.txt", "proof 1\rvariant antichess\rfen 8/8/8/8/8/1p6/8/R7 w - - 0 1\rwinner white\r8/8/8/8/8/1p6/8/R7 w - -\ta1a2\r")
	for lines, got := json.NewDecoder(output), (imported{}); got.New != 1; {
		if err := lines.Decode(&got); err != nil {
			t.Fatalf("%v, after %+v", err, got)
		}
	}
	if err := process.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := process.Wait(); err != nil {
		t.Error(err)
	}
}
