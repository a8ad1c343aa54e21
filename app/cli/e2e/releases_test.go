package e2e

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func (u user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u user) noteTexts(database string) (texts []string) {
	u.Helper()
	for _, decision := range decode[[]struct{ Action, Text string }](u.json("review decisions", nil, "--db", database).exits(done)) {
		if decision.Action == "note" {
			texts = append(texts, decision.Text)
		}
	}
	return texts
}

// withRelease gives a user the files that a release wrote, with one of its databases unpacked as solutions.db.
func withRelease(t *testing.T, release, packedDatabase string) user {
	u := newUser(t)
	u.must(os.CopyFS(u.home, os.DirFS(filepath.Join("testdata", release))))
	packed, err := gzip.NewReader(strings.NewReader(u.read(packedDatabase)))
	u.must(err)
	database, err := io.ReadAll(packed)
	u.must(err)
	u.write("solutions.db", string(database))
	return u
}

// Users keep files for years, so these are never written again: a release that cannot read them is at fault.
func TestTheFilesOfRelease01StillOpen(t *testing.T) {
	u := withRelease(t, "release-0.1", "solutions.db.gz")
	u.json("token list --db solutions.db", nil).exits(done).prints(`"name":"ann"`)
	u.findsAllOfRelease01()
}

func TestAnOlderSchemaIsCopiedAndThenMigrated(t *testing.T) {
	u := withRelease(t, "release-0.1", "schema1.db.gz")
	u.findsAllOfRelease01()
	if !slices.ContainsFunc(u.files(), func(name string) bool { return strings.Contains(name, "-schema1-") }) {
		t.Errorf("no copy is among %q", u.files())
	}
}

func (u user) findsAllOfRelease01() {
	stored := []string{"--db", "solutions.db", "--tablebase", "tables"}
	u.json("check", stored).exits(done)
	for _, want := range []struct {
		position []string
		plies    int
	}{
		{moves("e4 b5 Bxb5 Nf6 Bxd7 Nxe4 Bxe8 Qxd2 Qxd2 Nxd2 Bxf7 Nxb1 Rxb1"), 18},
		{moves("Nf3 a6 Ne5 a5", "--variant", "atomic"), 1},
		{fen("7k/8/8/8/8/8/n7/R7 w"), 20},
	} {
		if got := decode[verdict](u.json("verify", want.position, stored...).exits(done)); got.Plies != want.plies {
			u.Errorf("%q: got %+v", want.position, got)
		}
	}
	if got := u.json("status", moves("e3 b6"), stored...).exits(done).result(); got.State != "open" || got.AssumedPlies != 150 {
		u.Errorf("the skipped branch is %+v", got)
	}
	if notes := u.noteTexts("solutions.db"); !slices.Equal(notes, []string{"Für später: 2.a4"}) {
		u.Errorf("the notes are %q", notes)
	}
	u.json("review requests", stored).exits(done).prints(`"moves":"1.e3 c5"`)
	u.json("review withdraw 1", stored).exits(done)
	u.json("solve", moves("d4"), stored...).proven()

	if got := decode[verdict](u.json("verify certificate.txt", nil).exits(done)); got.Plies != 18 || got.Positions != 9 {
		u.Errorf("the certificate gives %+v", got)
	}
	u.run("tablebase", "check", "--tablebase", "tables").exits(done)
	if got := decode[probed](u.json("tablebase probe --tablebase tables", []string{rookAgainstKing}).exits(done)); got != (probed{"loss", 35}) {
		u.Errorf("the table gives %+v", got)
	}
}

type checkup struct {
	OK       bool
	Wrong    []struct{ FEN, Why string }
	Reopened int
	Backup   string
}

func TestCheckFindsAFactThatChangedOnTheDisk(t *testing.T) {
	u, position := newUser(t), fen("8/8/8/8/8/1p6/8/R7 w")
	u.json("solve --db work.db", position).proven()
	// The one row holds a1a2, 2 plies and a quiet of 2. With a1b1 the pawn goes by.
	const right, wrong = "\x00\x08\x00\x02\x02", "\x00\x01\x00\x02\x02"
	u.write("work.db", strings.ReplaceAll(u.read("work.db"), right, wrong))

	u.run("check", "--db", "work.db", "--dry-run").exits(failed).prints("1 wrong win", "Nothing was changed")
	got := decode[checkup](u.json("check --db work.db", nil).exits(failed))
	if got.OK || len(got.Wrong) != 1 || got.Reopened != 1 || u.json("status --db work.db", position).result().State != "open" {
		t.Errorf("got %+v", got)
	}
	u.json("check --dry-run", nil, "--db", got.Backup).exits(failed)
	u.json("solve --db work.db", position).proven()
	u.run("check", "--db", "work.db").exits(done).prints("The file is whole")
}
