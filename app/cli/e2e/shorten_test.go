package e2e

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"lastpiece/internal/shareddata"
)

type shortening struct {
	result
	BestPossible bool   `json:"best_possible"`
	Solution     string `json:"solution"`
	Before       result `json:"before"`
}

func TestTheRefereeAcceptsAShorteningThatIsStoppedAtRandom(t *testing.T) {
	u, position, random := newUser(t), moves("e3 d5"), rand.New(rand.NewPCG(5, 6))
	last := u.json("solve", position).proven()
	for range 4 {
		got := u.json("shorten", position, "--time", fmt.Sprint(1+random.IntN(500), "ms")).proven()
		if got.Plies > last.Plies || got.AtLeast < last.AtLeast {
			t.Errorf("after %+v came %+v", last, got)
		}
		u.exportRefereed(position, got)
		last = got
	}
}

func TestNoLowerBoundIsAboveAKnownWin(t *testing.T) {
	for _, row := range shareddata.Table(t, "data/long-wins.tsv") {
		known, err := strconv.Atoi(row["best_known_plies"])
		if err != nil {
			t.Fatal(err)
		}
		got := newUser(t).json("shorten", fen(row["fen"]), "--time", "500ms").exits(done, noWin).result()
		if got.AtLeast > known || got.State == "refuted" {
			t.Errorf("%s is won in %d plies, but got %+v", row["fen"], known, got)
		}
	}
}

func TestShortenForLengthAndForPositionsThenCleanUp(t *testing.T) {
	u, position := newUser(t), fen("8/8/6p1/6P1/8/2p2K2/8/N4b2 w")
	short := decode[shortening](u.json("shorten", position).exits(done))
	if !short.BestPossible || short.Before.Plies < short.Plies {
		t.Fatalf("got %+v", short)
	}
	u.run(append([]string{"shorten"}, position...)...).exits(done).prints("best possible", "Before")
	u.json("shorten", position, "--max-plies", strconv.Itoa(short.Plies-2)).exits(noWin)
	u.json("shorten", position, "--for", "beauty").exits(wrongCall).complains("length or positions")

	small := decode[shortening](u.json("shorten", position, "--for", "positions", "--time", "1s").exits(done))
	if small.Positions > short.Positions || small.Before.Positions != short.Positions {
		t.Errorf("after %+v came %+v", short, small)
	}
	lines := decode[[]result](u.json("lines", position, "--count", "3").exits(done))
	if len(lines) != 3 || lines[0].Plies != short.Plies {
		t.Errorf("the longest lines of %+v are %+v", short, lines)
	}

	u.run("clean", "--dry-run").exits(done).prints("Would drop")
	u.run("clean").exits(done).prints("Dropped", "Won")
	u.exportRefereed(position, u.json("status", position).proven())
	u.json("export", position, "--solution", small.Solution, "-o", "small.txt").exits(done)
	u.refereed("small.txt", position, small.result)
}

// With 16 pieces to lose in 14 moves, the win must end in stalemate.
func TestShorteningFindsAWinByStalemate(t *testing.T) {
	u, position := newUser(t), moves("e3 d5")
	got := u.json("shorten", position, "--max-plies", "28", "--time", "1m").proven()
	u.exportRefereed(position, got)
}
