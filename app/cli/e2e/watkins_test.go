package e2e

import (
	"os"
	"strings"
	"testing"

	"lastpiece/internal/shareddata"
)

type auditReport struct {
	OK      bool `json:"ok"`
	Plies   int  `json:"plies"`
	Replies []struct {
		Move  string `json:"move"`
		Size  int    `json:"size"`
		Plies int    `json:"plies"`
	} `json:"replies"`
	Draws []struct {
		Moves string `json:"moves"`
	} `json:"draws"`
}

func TestAWatkinsProofGoesRoundToTheReferee(t *testing.T) {
	t.Parallel()
	u, position := newUser(t), []string{"--moves", "1. e3 d6"}
	solved := u.json("solve", position, "--engine", "none").proven()
	u.json("export", position, "-o", "e3d6.done").exits(done).prints(`"format":"watkins"`)
	u.run("browse", "e3d6.done", "--moves", "e3 d6", "--json").exits(done).prints(`"move":"` + solved.Move + `"`)
	u.run("browse", "e3d6.done", "--moves", "e4").exits(done).prints("no move here")
	if audit := decode[auditReport](u.json("audit e3d6.done", nil, "-o", "audit.pgn").exits(done)); !audit.OK || audit.Plies != solved.Plies-1 {
		t.Errorf("the audit is %+v, and the result %+v", audit, solved)
	}
	if study := u.read("audit.pgn"); !strings.Contains(study, "The longest line after") {
		t.Errorf("the study is\n%s", study)
	}
	u.run("audit", "e3d6.done", "-o", "e3d6.done").exits(wrongCall).complains("would overwrite the proof")
	u.run("audit", "e3d6.done", "--moves", "e4").exits(failed).complains("does not reach")

	u.run("import", "e3d6.done", "--db", "other.db").exits(done)
	u.json("export", position, "--db", "other.db", "-o", "back.txt").exits(done)
	if verdict := shareddata.RefereeProof(t, u.path("back.txt")); !verdict.OK || verdict.Plies != solved.Plies {
		t.Errorf("the referee says %+v, and the result was %+v", verdict, solved)
	}
}

func TestAuditListsTheDrawOfACertificate(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	certificate := "proof 1\nvariant antichess\nfen 8/8/8/8/8/1p6/8/R7 w - - CLOCK 1\nwinner white\n8/8/8/8/8/1p6/8/R7 w - -\ta1a2\n"
	u.write("sound.proof", strings.Replace(certificate, "CLOCK", "98", 1))
	u.write("late.txt", strings.Replace(certificate, "CLOCK", "99", 1))
	u.run("audit", "sound.proof").exits(done).prints("bxa2", "draws no line")
	u.run("audit", "late.txt").exits(failed).prints("draws 1 line", "1.Ra2 (the clock runs out)")
	u.run("audit", "late.txt", "-o", "-").exits(failed).prints(`[ChapterName "50-move draws"]`)
	if audit := decode[auditReport](u.json("audit late.txt", nil).exits(failed)); audit.OK || len(audit.Draws) != 1 || audit.Draws[0].Moves != "a1a2" {
		t.Errorf("got %+v", audit)
	}
}

func TestWatkinsRefusals(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	example, err := os.ReadFile("../../../solverctl/exchange/watkins/testdata/example.proof")
	if err != nil {
		t.Fatal(err)
	}
	u.write("cut.rev", string(example[:100]))
	for _, command := range []string{"audit", "browse"} {
		u.run(command, "cut.rev").exits(failed).complains("cut.rev: not a sound Watkins proof file: byte 100: the file is cut short")
	}
	ending := []string{"--fen", "8/8/8/8/8/1p6/8/R7 w"}
	u.json("solve", ending, "--engine", "none").proven()
	u.json("export", ending, "-o", "x.done").exits(failed).complains("no place for a FEN")
	u.run("export", "--variant", "atomic", "-o", "x.done").exits(failed).complains("antichess alone")
	for _, packed := range []string{"x.done.bz2", "x.done.gz"} {
		u.run("export", "-o", packed).exits(failed).complains("run bzip2")
	}
	u.write("game.pgn", "1. e3 b5 *\n")
	u.run("audit", "game.pgn").exits(failed).complains("import it and export a certificate")
	if _, err := os.Stat(u.path("x.done")); err == nil {
		t.Error("a refused export left a file")
	}
}
