package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"lastpiece/internal/shareddata"
)

func TestOutputIsWhatItsNameSays(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("prove", "--moves", "e3 d5", "-o", "-").exits(done).prints("proof 1\n")
	u.run("prove", "--moves", "e3 d5", "-o", "x.pgn").exits(done)
	u.run("solve", "--moves", "e3 d5", "--db", "a.db").exits(done)
	u.run("export", "--moves", "e3 d5", "--db", "a.db", "-o", "x.proof").exits(done).prints("a Watkins proof")
	u.run("browse", "x.proof").exits(done)
	if text := u.read("x.pgn"); !strings.HasPrefix(text, "[Event") {
		t.Errorf("x.pgn holds %.40q", text)
	}
	before := u.files()
	u.run("backup", "--db", "a.db", "-o", "b.db.gz").exits(failed).complains("leave out .gz")
	u.run("backup", "--db", "a.db", "-o", "-").exits(wrongCall)
	u.run("export", "--moves", "e3 d5", "--db", "a.db", "-o", "x.txt.xz").exits(failed).complains("gzip")
	u.run("audit", "x.proof", "-o", "y.bin").exits(wrongCall).complains(".pgn")
	if after := u.files(); !slices.Equal(after, before) || slices.Contains(after, "-") {
		t.Errorf("the files were %q, and are %q", before, after)
	}
}

func TestAFlagThatCannotBeHonouredIsRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for says, args := range map[string][]string{
		"--db is empty":        {"solve", "--moves", "e4", "--db", ""},
		"--tablebase is empty": {"prove", "--moves", "e4", "--tablebase", ""},
		"--output is empty":    {"prove", "--moves", "e4", "-o", ""},
		"--solution is empty":  {"status", "--solution", " "},
		"an argument is empty": {"review", "undo", ""},
		"a database is a file": {"solve", "--moves", "e4", "--db", "-"},
		"there is no folder":   {"solve", "--moves", "e4", "--tablebase", "nowhere"},
		"the database once":    {"a.db", "--db", "b.db"},
		"castling right q":     {"prove", "--variant", "atomic", "--winner", "white", "--fen", "r5k1/5ppp/8/6N1/8/8/8/2K5 b q - 0 1"},
		"download its PGN":     {"status", "--fen", "https://lichess.org/AbCd1234"},
	} {
		u.run(args...).exits(wrongCall).complains(says)
	}
	if files := u.files(); len(files) > 0 {
		t.Errorf("%q was written", files)
	}
	u.run("prove", "--moves", "e4", "-o", "e4.txt").exits(done)
	u.run("verify", "e4.txt", "--variant", "antichess").exits(done)
	u.run("verify", "e4.txt", "--variant", "atomic").exits(failed).prints("is for antichess")
	u.run("import", "e4.txt", "--winner", "white").exits(failed).complains("a win for Black")
	u.write("book.bin", strings.Repeat("a", 16))
	u.run("solve", "--variant", "atomic", "--guide", "book.bin").exits(failed).complains("books of antichess only")
}

func TestASolutionSuppliesItsWinnerAndPosition(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("solve", "--moves", "e3", "--winner", "white", "--solution", "mine", "--time", "10ms").exits(noWin)
	u.run("solve", "--moves", "e3 d5").exits(done)
	u.run("status", "--moves", "1. e3").exits(done).prints("no win for White")
	u.run("status", "--solution", "mine").exits(done).prints("1.e3: open, no win for White")
	u.run("status", "--moves", "1. e3", "--winner", "black").exits(done).prints("for Black")
}

func TestAFriendsLongerOverrideChangesNothingUnasked(t *testing.T) {
	t.Parallel()
	u, g6 := newUser(t), moves("e3 g6", "--threads", "1", "--engine", "none")
	mine := u.json("solve", g6).proven()
	u.run("backup", "-o", "friend.db").exits(done)
	u.run("review", "override", "--db", "friend.db", "--moves", "e3 g6", "--move", "Ba6").exits(done)
	u.run(append([]string{"solve", "--db", "friend.db"}, g6...)...).exits(done).prints("Before", "2. Ba6 is played")
	u.run("import", "friend.db", "--take-decisions", "--dry-run").exits(done).prints(fmt.Sprint("was proven #", 1+mine.Plies/2))
	u.run("import", "friend.db").exits(done).prints("1 suggestion for review", "as before")
	u.run("review", "list", "--json").exits(done).prints(`"reason":"suggestion"`, `"suggested_move":"f1a6"`)
}

func TestFilesFromBugReportsAreRead(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("import", shareddata.Path(t, "data/faults/mixed-variants.pgn")).exits(done).prints("Left out: game")
	if r := u.run("import", shareddata.Path(t, "data/faults/spelling.pgn"), "--json").exits(done); strings.Contains(r.output, "left_out") {
		t.Errorf("got %s", r.output)
	}
}
