package exchange_test

import (
	"bytes"
	"encoding/hex"
	"io"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/board/pgn"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/verify"
)

func TestABookIsWrittenToTheByte(t *testing.T) {
	const root = "rnb1k3/pppp4/8/2P4B/8/8/P5q1/6b1 b - -"
	strategy := verify.Moves{}
	for before, uci := range map[string]string{"g1c5": "h5e8", "g2a2": "h5e8", "g1c5 h5e8 g2a2": "e8d7"} {
		position := lineOf(t, board.Antichess, root, before).End()
		strategy[position.Key()], _ = board.ParseUCI(uci)
	}
	outline, err := exchange.NewOutline(t.Context(), checked(t, lineOf(t, board.Antichess, root, "").Start, board.White, strategy))
	if err != nil {
		t.Fatal(err)
	}
	var written bytes.Buffer
	if _, err := exchange.WriteBook(t.Context(), &written, outline, nil); err != nil {
		t.Fatal(err)
	}
	want := "5f1ae5f02a96b573 0f33 7ffe 00000001 9f661e4b8ee9e635 09fc 7ffd 00000002 b777a54a186e717f 09fc 7ffd 00000002"
	if got := hex.EncodeToString(written.Bytes()); got != strings.ReplaceAll(want, " ", "") {
		t.Errorf("%s, not %s", got, want)
	}
}

const twoKings = "7k/p7/8/8/8/8/P7/7k w - - 0 1"

func TestSizesCountEachPositionOnce(t *testing.T) {
	proof := walked(t, twoKings)
	outline, err := exchange.NewOutline(t.Context(), proof)
	if err != nil {
		t.Fatal(err)
	}
	for key := range proof.Wins() {
		position := key.Position()
		if got, want := outline.Size(&position), checked(t, position, board.White, pawnWalk{}).Positions; got != int64(want) {
			t.Fatalf("%s has %d positions, not %d", position.EPD(), want, got)
		}
	}
}

func TestSeveralStudiesHoldEveryMove(t *testing.T) {
	const chapters, moves = 4, 200
	proof, unseen := walked(t, twoKings), map[board.Key]bool{}
	for key := range proof.Wins() {
		unseen[key] = true
	}
	var visit func(position board.Position, nodes []*pgn.Node) int
	visit = func(position board.Position, nodes []*pgn.Node) (count int) {
		for _, node := range nodes {
			delete(unseen, position.Key())
			for _, comment := range node.Comments {
				if _, added := exchange.ReadRemark(comment); added != "" {
					t.Errorf("our own %q is taken for a person's words", added)
				}
			}
			count += 1 + visit(position.After(node.Move), node.Next)
		}
		return count
	}
	var all strings.Builder
	summary, err := exchange.WriteStudiesWithin(t.Context(), proof, chapters, moves, func(number int, write func(io.Writer) error) error {
		var text bytes.Buffer
		err, count := write(io.MultiWriter(&text, &all)), 0
		for game, err := range pgn.Games(&text, board.Antichess) {
			if count++; err != nil || count > chapters || visit(game.Start, game.Moves) > moves {
				t.Fatalf("study %d, chapter %d is over the limits (%v)", number, count, err)
			}
		}
		return err
	})
	if err != nil || summary.Studies < 2 || summary.CutDefences > 0 || len(unseen) > 0 || !strings.Contains(all.String(), ": study 2, chapter 1.") {
		t.Errorf("%d studies lack %d positions and cut %d defences: %v", summary.Studies, len(unseen), summary.CutDefences, err)
	}
}

func TestAPersonsWordsAreToldFromOurs(t *testing.T) {
	for comment, want := range map[string]struct {
		k     int
		added string
	}{
		"#7":                    {7, ""},
		"#7. Learn this.\nWell": {7, "Learn this.\nWell"},
		"#7th try":              {0, "#7th try"},
		"Cut here: Rxa1, #3.":   {0, ""},
		"#2. Transposes to 9...Qxe4 10.Bd2 (chapter 3). Cut: 4 more defences, none longer than #5. Odd.": {2, "Odd."},
	} {
		if k, added := exchange.ReadRemark(comment); k != want.k || added != want.added {
			t.Errorf("%q is read as %d and %q", comment, k, added)
		}
	}
}

func FuzzReadRemark(f *testing.F) {
	f.Add("#2. Transposes to 9...Qxe4 (study 2, chapter 3). 7...a6: chapter 2. [%clk 0:01:00] Odd.")
	f.Fuzz(func(t *testing.T, comment string) {
		if k, added := exchange.ReadRemark(comment); k < 0 || !strings.HasSuffix(comment, added) {
			t.Errorf("%q is read as %d and %q", comment, k, added)
		}
	})
}
