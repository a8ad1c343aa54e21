package prover_test

import (
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool/prover"
	"lastpiece/internal/fixture"
)

func TestOnlyAReturnWithNearlyTheSameLengthLowersTheOutlook(t *testing.T) {
	fixture.SkipIfRacing(t)
	const within, unlimited = 60, 0
	outlookAfter := func(earlier ...board.Plies) proof.Outlook {
		p, q := newProver(t, prover.Config{}), question(t, board.Antichess, "rnbqkbnr/pppppp1p/8/6p1/8/4P3/PPPP1PPP/RNBQKBNR w - - 0 2")
		ask := func(length board.Plies, budget proof.Nodes) proof.Outlook {
			q.Within, q.Budget = length, budget
			answer, err := p.Analyse(t.Context(), q)
			if err != nil {
				t.Fatal(err)
			}
			return answer.Outlook
		}
		for _, length := range earlier {
			ask(length, 200_000)
		}
		return ask(within, 40_000)
	}
	fresh := outlookAfter()
	for earlier, wantLower := range map[board.Plies]bool{unlimited: false, 2 * within: false, within + 2: true} {
		if got := outlookAfter(earlier); (got < fresh-0.7) != wantLower {
			t.Errorf("after a search within %d plies the outlook is %.2f, and afresh %.2f", earlier, got, fresh)
		}
	}
}
