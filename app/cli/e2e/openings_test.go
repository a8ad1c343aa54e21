package e2e

import (
	"slices"
	"strings"
	"testing"

	"lastpiece/internal/shareddata"
)

func TestAntichessOpeningsAreProvenFromAnEmptyDatabase(t *testing.T) {
	for winner, lines := range map[string][]string{
		"black": {"1. e4", "1. d4", "1. d3"},
		"white": {"1. e3 d5", "1. e3 d6", "1. e3 Na6", "1. e3 g6", "1. e3 Nf6"},
	} {
		for _, line := range lines {
			t.Run(line, func(t *testing.T) { newUser(t).solveAndExport(moves(line), winner) })
		}
	}
}

func TestAtomicRepliesToNf3AreProvenFromAnEmptyDatabase(t *testing.T) {
	replies := decode[rules](newUser(t).json("position", moves("Nf3", "--variant", "atomic"))).Moves
	replies = slices.DeleteFunc(replies, func(reply string) bool { return reply == "f6" || reply == "e5" || reply == "d6" })
	if len(replies) != 17 {
		t.Fatalf("want 17 replies, got %v", replies)
	}
	for _, reply := range replies {
		t.Run(reply, func(t *testing.T) {
			t.Parallel()
			newUser(t).solveAndExport(moves("Nf3 "+reply, "--variant", "atomic"), "white")
		})
	}
}

func (u user) solveAndExport(position []string, winner string) {
	solved := u.json("solve", position).proven()
	if solved.Winner != winner || solved.Move == "" {
		u.Fatalf("want a winning move for %s, got %+v", winner, solved)
	}
	if checked := decode[verdict](u.json("verify", position).exits(done)); !checked.OK || checked.Plies != solved.Plies {
		u.Errorf("verify gives %+v for %+v", checked, solved)
	}
	u.json("export", position, "--format", "pgn", "-o", "study.pgn").exits(done)
	u.exportRefereed(position, solved)
	if study := shareddata.RefereeStudy(u, u.path("study.pgn")); !study.OK {
		u.Errorf("the referee rejects the study: %s", study.Why)
	}
}

func TestProveWritesACertificateAndNoDatabase(t *testing.T) {
	u, position := newUser(t), moves("e3 d5")
	proof := u.json("prove", position, "-o", "d5.txt", "--threads", "2", "--memory", "64MiB").proven()
	if files := u.files(); proof.Nodes == 0 || !slices.Equal(files, []string{"d5.txt"}) {
		t.Errorf("got %+v and the files %v", proof, files)
	}
	checked := decode[verdict](u.json("verify d5.txt", nil).exits(done))
	if !checked.OK || checked.Plies != proof.Plies || checked.Positions != proof.Positions {
		t.Errorf("verify gives %+v for %+v", checked, proof)
	}
	u.refereed("d5.txt", position, proof)
}

func TestStatusStepsIntoASolution(t *testing.T) {
	u := newUser(t)
	solved := u.json("solve", moves("e3 d5")).proven()
	u.run("solutions").exits(done).prints("1.e3 d5", "proven")

	inside := moves("e3 d5 "+solved.Move, "--winner", "white")
	status := u.json("status", inside).proven()
	if status.Move != "" || status.Plies != solved.Plies-1 {
		t.Errorf("after the first move of %+v, got %+v", solved, status)
	}
	if legal := decode[rules](u.json("position", inside)).Moves; len(status.Replies) != len(legal) {
		t.Errorf("got the rows %+v for the moves %v", status.Replies, legal)
	}
	u.exportRefereed(inside, status)
}

func TestWithNoDisplayAnOpeningIsSolvedInTheTerminal(t *testing.T) {
	u := newUser(t)
	if said := u.run().exits(done).prints("1.e4: proven, Black wins").errors; !strings.Contains(said, "no display") {
		t.Errorf("it does not say why there is no window: %q", said)
	}
	u.json("status", moves("e4")).proven()
}
