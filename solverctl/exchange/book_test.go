package exchange_test

import (
	"bytes"
	"encoding/hex"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/fixture"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange"
	"lastpiece/solverctl/verify"
)

func TestABookIsWrittenToTheByte(t *testing.T) {
	const root = "rnb1k3/pppp4/8/2P4B/8/8/P5q1/6b1 b - -"
	strategy := verify.Moves{}
	for before, uci := range map[string]string{"g1c5": "h5e8", "g2a2": "h5e8", "g1c5 h5e8 g2a2": "e8d7"} {
		position := fixture.Line(t, board.Antichess, root, before).End()
		strategy[position.Key()], _ = board.ParseUCI(uci)
	}
	outline, err := exchange.NewOutline(t.Context(), workbenchtest.Checked(t, fixture.Line(t, board.Antichess, root, "").Start, board.White, strategy), nil)
	if err != nil {
		t.Fatal(err)
	}
	var written bytes.Buffer
	if _, err := exchange.WriteSolution(t.Context(), &written, outline, nil); err != nil {
		t.Fatal(err)
	}
	want := "5f1ae5f02a96b573 0f33 7ffe 00000001 9f661e4b8ee9e635 09fc 7ffd 00000002 b777a54a186e717f 09fc 7ffd 00000002"
	if got := hex.EncodeToString(written.Bytes()); got != strings.ReplaceAll(want, " ", "") {
		t.Errorf("%s, not %s", got, want)
	}
}

const twoKings = "7k/p7/8/8/8/8/P7/7k w - - 0 1"

func TestSizesCountEachPositionOnce(t *testing.T) {
	proof := workbenchtest.PawnWalk(t, twoKings)
	outline, err := exchange.NewOutline(t.Context(), proof, nil)
	if err != nil {
		t.Fatal(err)
	}
	for key := range proof.Wins() {
		position := key.Position()
		if got, want := outline.Size(&position), workbenchtest.Checked(t, position, board.White, workbenchtest.PawnWalker{}).Positions; got != want {
			t.Fatalf("%s has %d positions, not %d", position.EPD(), want, got)
		}
	}
}
