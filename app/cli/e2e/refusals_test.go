package e2e

import (
	"slices"
	"strings"
	"testing"
)

func TestAWrongCallGetsOneLineAndChangesNothing(t *testing.T) {
	u := newUser(t)
	for _, test := range []struct {
		args []string
		says string
	}{
		{[]string{"slove"}, "did you mean solve"},
		{[]string{"review", "lst"}, "did you mean list"},
		{[]string{"solve", "--fast"}, "unknown flag: --fast"},
		{[]string{"solve", "e4"}, "--moves"},
		{[]string{"solve", "--moves", "e3", "g6"}, `unexpected "g6"`},
		{[]string{"solve", "--moves", "1. e3 b5 2. a3"}, "move 2"},
		{[]string{"solve", "--fen", "8/8/8 w"}, "8 ranks"},
		{[]string{"solve", "--fen", ""}, "empty"},
		{[]string{"solve", "--variant", "crazyhouse"}, "antichess or atomic"},
		{[]string{"solve", "--winner", "red"}, "--winner"},
		{[]string{"solve", "--level", "deep"}, "full or upper"},
		{[]string{"solve", "--time", "30"}, "unit"},
		{[]string{"solve", "--threads", "0"}, "--threads"},
		{[]string{"solve", "--memory", "2048"}, "unit"},
		{[]string{"perft"}, "depth"},
		{[]string{"perft", "--depth", "-1"}, "--depth"},
		{[]string{"export", "--moves", "e4"}, "output"},
		{[]string{"export", "--format", "doc", "-o", "x"}, "pgn"},
		{[]string{"export", "--depth", "4", "-o", "x.txt"}, "must be whole"},
		{[]string{"verify", "x.txt", "--moves", "e4"}, "not both"},
		{[]string{"review", "override", "--moves", "e3 b5", "--move", "a3"}, "--move"},
		{[]string{"review", "override", "--move", "e3 b5"}, "one move"},
		{[]string{"review", "skip"}, "plies"},
		{[]string{"review", "withdraw", "first"}, "number"},
	} {
		u.run(test.args...).exits(wrongCall).complains(test.says)
	}
	if files := u.files(); len(files) > 0 {
		t.Errorf("the wrong calls left %v", files)
	}
}

func TestReadingAMissingDatabaseCreatesNothing(t *testing.T) {
	u := newUser(t)
	if status := u.json("status", moves("e4")).exits(done).result(); status.State != "open" {
		t.Errorf("got %+v", status)
	}
	for _, list := range []string{"solutions", "review list", "review decisions", "review requests"} {
		if got := u.json(list, nil, "--db", "new.db").exits(done).output; got != "[]\n" {
			t.Errorf("%s prints %q", list, got)
		}
	}
	for _, command := range []string{"verify", "export -o e4.pgn", "review undo", "review front 1"} {
		u.run(strings.Fields(command + " --db new.db")...).exits(failed).complains("no database at new.db")
	}
	u.run("verify", "proof.txt").exits(failed).complains("proof.txt")
	u.run("prove", "-o", "nowhere/proof.txt").exits(failed).complains("no folder nowhere")
	u.run("new.db").exits(failed).complains("cannot open the window")
	if files := u.files(); len(files) > 0 {
		t.Errorf("reading left %v", files)
	}
}

func TestAFileThatIsNotOursIsLeftAlone(t *testing.T) {
	u, letter := newUser(t), strings.Repeat("Dear Anna,\nthe opening is lost.\n", 20)
	u.write("letter.txt", letter)
	for _, command := range []string{"solve", "status", "verify", "export -o e4.pgn", "review note --text lost"} {
		u.run(strings.Fields(command + " --moves e4 --db letter.txt")...).exits(failed).complains("not a Lastpiece database")
	}
	if checked := decode[verdict](u.json("verify letter.txt", nil).exits(failed)); checked.OK || !strings.Contains(checked.Why, "certificate") {
		t.Errorf("got %+v", checked)
	}
	if files := u.files(); u.read("letter.txt") != letter || !slices.Equal(files, []string{"letter.txt"}) {
		t.Errorf("the letter was changed, or has company: %v", files)
	}
}

func TestAFailedExportLosesNothing(t *testing.T) {
	u := newUser(t)
	u.json("solve", moves("e3 d5"), "--db", "work.db").proven()
	u.write("old.pgn", "an earlier study")

	u.run("export", "--db", "work.db", "--moves", "e3 b6", "-o", "old.pgn").exits(failed).complains("not proven")
	if got := u.read("old.pgn"); got != "an earlier study" {
		t.Errorf("the earlier study is now %q", got)
	}
}

func TestNoOutputReplacesADatabase(t *testing.T) {
	u := newUser(t)
	for _, database := range []string{"work.db", "other.db"} {
		u.json("solve", moves("d4"), "--db", database).proven()
	}
	u.write("other.db-wal", "") // as while another process has it open
	for _, output := range []string{"./work.db", "other.db", "other.db-wal"} {
		for _, command := range []string{"export", "prove"} {
			u.run(command, "--db", "work.db", "--moves", "d4", "-o", output).exits(failed).complains("overwrite a Lastpiece database")
		}
	}
	for _, database := range []string{"work.db", "other.db"} {
		u.json("verify", moves("d4"), "--db", database).exits(done)
	}

	u.write("old.txt", "an earlier certificate")
	u.json("export", moves("d4"), "--db", "work.db", "-o", "old.txt").exits(done)
	u.json("verify old.txt", nil).exits(done)
}
