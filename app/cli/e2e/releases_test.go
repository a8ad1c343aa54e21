package e2e

import (
	"compress/gzip"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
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

const rookLine = "1.e4 b5 2.Bxb5 Nf6 3.Bxd7 Nxe4 4.Bxe8 Qxd2 5.Qxd2 Nxd2 6.Bxf7 Nxb1 7.Rxb1"

var storedBy3073176 = []string{"--db", "solutions.db", "--tablebase", "tables", "--engine", "none"}

func TestRelease3073176KeepsItsSolutions(t *testing.T) {
	u := withRelease(t, "release-3073176", "solutions.db.gz")
	u.json("check", storedBy3073176).exits(done).prints(`"ok":true`)
	type summary struct {
		name, state, move         string
		plies, atLeast, positions int
	}
	want := []summary{
		{"1.d4", "proven", "e7e5", 32, 2, 84},
		{"Atomic 1.Nf3 Nc6", "proven", "f3g5", 5, 3, 63},
		{"7k/8/8/8/8/8/n7/R7 w - -", "proven", "a1a2", 20, 20, 81},
		{"8/8/8/8/8/1p6/8/R7 w - -", "proven", "a1a2", 2, 2, 1},
		{"Atomic 1.e3 a6", "proven", "d1h5", 5, 5, 36},
		{"Atomic 1.Nf3 a6", "proven", "f3g5", 5, 3, 54}, // an override: Ne5 wins in 3
		{rookLine, "proven", "c8e6", 18, 2, 9},
		{rookLine + ", fewest positions", "proven", "c8e6", 18, 2, 9},
		{"1.e3 b6", "open", "", 0, 2, 0},
		{"1.e3 Nh6", "open", "", 0, 2, 0},
		{"1.e3 g6", "open", "", 0, 2, 0},
	}
	var got []summary
	for _, s := range decode[[]struct {
		Name, Variant, FEN, Winner string
		Result                     result
	}](u.json("solutions", storedBy3073176).exits(done)) {
		r := s.Result
		got = append(got, summary{s.Name, r.State, r.Move, r.Plies, r.AtLeast, r.Positions})
		if r.State != "proven" {
			continue
		}
		position := fen(s.FEN, "--variant", s.Variant, "--winner", s.Winner, "--solution", s.Name)
		if v := decode[verdict](u.json("verify", position, storedBy3073176...).exits(done)); v.Plies != r.Plies || v.Positions != r.Positions {
			t.Errorf("%s: verify finds %+v", s.Name, v)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if pins := u.countPins("solutions.db"); !maps.Equal(pins, map[string]int{rookLine + ", fewest positions": 9}) {
		t.Errorf("the pins are %v", pins)
	}
}

// countPins reads the file itself, since a pin of the shortest move shows in no command's output.
func (u user) countPins(database string) map[string]int {
	u.Helper()
	store, err := db.Open(u.path(database))
	u.must(err)
	pins := map[string]int{}
	u.must(store.View(u.Context(), func(tx *db.Tx) error {
		for _, solution := range tx.Solutions().All() {
			tx.EachPin(solution.ID, func(board.Key, board.Move) { pins[solution.Name]++ })
		}
		return nil
	}))
	u.must(store.Close())
	return pins
}

func TestRelease3073176KeepsItsDecisionsAndOpenWork(t *testing.T) {
	u := withRelease(t, "release-3073176", "solutions.db.gz")
	type decision struct {
		ID, Action, Moves, Move, Text, Undoes string
		Plies                                 int
		Undone                                bool
	}
	want := []decision{
		{ID: "mqum6gdv4aqzrsifuqtnoxik45", Action: "override", Moves: "1.Nf3 a6", Move: "f3g5", Text: "Also wins"},
		{ID: "ap77vhgjyzheo4bmgjmee2lrku", Action: "approve", Moves: "1.e3 b6", Move: "a2a4"},
		{ID: "agyh4e6pefdsp23rfrwsdzhpqs", Action: "more-time", Moves: "1.e3 b6"},
		{ID: "o2vnvlv7aebz5og5gy4istsdim", Action: "skip", Moves: "1.e3 c5", Plies: 150},
		{ID: "cxue2kxbfxkl2te6xmcfh4vgf7", Action: "note", Moves: "1.e3 b6", Text: "Für später: 2.a4"},
		{ID: "oguuxvfyru7fmwfunhkam67o2u", Action: "override", Moves: "1.e3 b6", Move: "f1a6", Undone: true},
		{ID: "ckqmsfs2lyt5lke4zzslj6yi72", Action: "undo", Moves: "1.e3 b6", Undoes: "oguuxvfyru7fmwfunhkam67o2u"},
	}
	if got := decode[[]decision](u.json("review decisions", storedBy3073176).exits(done)); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := u.json("status", moves("e3 c5"), storedBy3073176...).exits(done).result(); got.State != "open" || got.AssumedPlies != 150 {
		t.Errorf("the skipped branch is %+v", got)
	}
	u.json("review requests", storedBy3073176).exits(done).prints(`"moves":"1.e3 Nh6"`)
	u.json("review withdraw 1", storedBy3073176).exits(done)

	type work struct {
		Effort     int64
		Candidates []struct{ Move string }
	}
	workAt := func(line string) work {
		return decode[work](u.json("review show", moves(line), storedBy3073176...).exits(done))
	}
	for line, effort := range map[string]int64{"e3 b6": 160542, "e3 Nh6": 4642} {
		if got := workAt(line); got.Effort != effort || len(got.Candidates) == 0 {
			t.Errorf("%s: the open work is %+v, want an effort of %d", line, got, effort)
		}
	}
	u.json("solve --threads 1", moves("e3 g6"), storedBy3073176...).proven()
	u.json("check", storedBy3073176).exits(done)
}

func TestRelease3073176KeepsItsCertificateAndTables(t *testing.T) {
	u := withRelease(t, "release-3073176", "solutions.db.gz")
	if got := decode[verdict](u.json("verify certificate.txt", nil).exits(done)); got.Plies != 32 || got.Positions != 84 {
		t.Errorf("the certificate gives %+v", got)
	}
	u.json("tablebase check --tablebase tables", nil).exits(done).prints(`"tables":2`, `"faults":[]`)
	if got := decode[probed](u.json("tablebase probe --tablebase tables", []string{rookAgainstKing}).exits(done)); got != (probed{"loss", 35}) {
		t.Errorf("the table gives %+v", got)
	}
}

func TestTheFactsOfSchema8AreImportedAndMigrated(t *testing.T) {
	u := withRelease(t, "release-d5e6181", "solutions.db.gz")
	u.json("import --db other.db solutions.db", nil).exits(done)
	for _, database := range []string{"other.db", "solutions.db"} {
		u.json("check --db", []string{database}).exits(done).prints(`"positions":129`)
		if got := decode[verdict](u.json("verify", moves("d4"), "--db", database).exits(done)); got.Plies != 32 || got.Positions != 66 {
			t.Errorf("%s: got %+v", database, got)
		}
		u.json("verify", moves("Nf3 Nc6", "--variant", "atomic"), "--db", database).exits(done)
	}
	if got := u.json("status --db solutions.db", moves("e3 b6")).exits(done).result(); got.AssumedPlies != 150 {
		t.Errorf("the skipped branch is %+v", got)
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
