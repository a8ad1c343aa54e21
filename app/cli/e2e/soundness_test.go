package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lastpiece/internal/shareddata"
)

// withoutWins lists the positions of a file of endgames, each for a side that cannot win it.
func withoutWins(t *testing.T, file string) (positions [][]string) {
	for _, row := range shareddata.Table(t, "data/endgame/"+file) {
		if row["result"] != "win" {
			positions = append(positions, fen(row["fen"]))
		}
		// Only the 50-move rule stands between the other side and a win.
		if row["result"] == "blessed-loss" {
			other := map[string]string{"w": "black", "b": "white"}[strings.Fields(row["fen"])[1]]
			positions = append(positions, fen(row["fen"], "--winner", other))
		}
	}
	return positions
}

func (r reply) notWon() {
	r.Helper()
	if state := r.exits(noWin).result().State; state != "open" && state != "refuted" {
		r.Errorf("%q: %s", r.args, r.output)
	}
}

// searched repeats a command with more and more time until it has settled its position or searched so many nodes.
// A run that a busy machine starves shows nothing.
func (u user) searched(command string, position []string, nodes int64) reply {
	u.Helper()
	for limit := 20 * time.Millisecond; limit < time.Minute; limit *= 3 {
		r := u.json(command, position, "--time", limit.String(), "--threads", "1", "--memory", "16MiB")
		if got := r.result(); got.State != "open" || got.Nodes >= nodes {
			return r
		}
	}
	u.Fatalf("%s %q never got to search", command, position)
	return reply{}
}

const sampleNodes = 5000

// This is the control of the next test: such a search does find wins.
func TestShortSampledWinsAreProven(t *testing.T) {
	u, tried := newUser(t), 0
	for _, row := range shareddata.Table(t, "data/endgame/dtw-sample.tsv") {
		if row["result"] == "win" && row["plies"] == "4" && tried < 20 {
			u.searched("prove", fen(row["fen"]), sampleNodes).proven()
			tried++
		}
	}
	if tried == 0 {
		t.Error("the sample has no win in 4 plies")
	}
}

func TestNoSampledEndgameThatIsNotAWinIsProven(t *testing.T) {
	const shares = 8
	positions := withoutWins(t, "dtw-sample.tsv")
	for share := range shares {
		t.Run(fmt.Sprint(share), func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			for i := share; i < len(positions); i += shares {
				u.searched("prove", positions[i], sampleNodes).notWon()
			}
		})
	}
}

func TestNoEndgameThatTheClockDrawsIsProven(t *testing.T) {
	for _, position := range withoutWins(t, "clock.tsv") {
		t.Run(position[1], func(t *testing.T) {
			t.Parallel()
			newUser(t).searched("solve", position, 100_000).notWon()
		})
	}
}

func TestAShortWinIsNotReusedAtAClockThatDrawsIt(t *testing.T) {
	u := newUser(t)
	at := func(clock int) []string { return fen(fmt.Sprintf("8/4k3/8/8/8/2P5/4P3/2K5 b - - %d 60", clock)) }
	u.json("solve", at(0)).proven()

	if status := u.json("status", at(95)).exits(done).result(); status.State == "proven" {
		t.Errorf("status at clock 95: %+v", status)
	}
	u.searched("solve", at(95), 500_000).notWon()
	u.json("verify", at(95)).exits(failed)
	u.run(append([]string{"export", "-o", "drawn.txt"}, at(95)...)...).exits(failed).complains("not proven")

	// The failure at a high clock must not cost the win at a low one.
	u.exportRefereed(at(0), u.json("status", at(0)).proven())
}

func TestAFinishedGameIsWonOnlyByItsWinner(t *testing.T) {
	const stalemate, atomicStalemate = "8/8/8/8/8/p7/P7/8 w", "7k/5Q2/8/8/8/8/8/K7 b"
	for _, command := range []string{"prove", "solve"} {
		u := newUser(t)
		if won := u.json(command, fen(stalemate)).proven(); won.Plies != 0 {
			t.Errorf("%s: the stalemated side has won already, not in %d plies", command, won.Plies)
		}
		u.json(command, fen(stalemate, "--winner", "black")).notWon()
		for _, winner := range []string{"white", "black"} {
			u.json(command, fen(atomicStalemate, "--variant", "atomic", "--winner", winner)).notWon()
		}
	}
}

func TestVerifyRejectsADamagedCertificate(t *testing.T) {
	u := newUser(t)
	u.json("prove", moves("e3 d5"), "-o", "good.txt").proven()
	good := strings.TrimSpace(u.read("good.txt"))
	u.write("cut.txt", good[:strings.LastIndex(good, "\n")+1])

	if checked := decode[verdict](u.json("verify cut.txt", nil).exits(failed)); checked.OK || checked.Why == "" {
		t.Errorf("got %+v", checked)
	}
	u.run("verify", "cut.txt").exits(failed).prints("Rejected")
}
