package facts

import (
	"math/rand/v2"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
)

func TestWinsDoNotDependOnTheirOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		added := make([]proof.Win, 1+random.IntN(6))
		for i := range added {
			added[i] = proof.Win{Move: board.Move(1 + random.IntN(3)), Plies: board.Plies(4 + random.IntN(4)),
				DTZ: board.Plies(1 + random.IntN(4)), Trust: proof.Assumed + proof.Trust(random.IntN(3)), Gate: proof.MinimaxGate}
			if added[i].Trust != proof.Proven && random.IntN(2) == 0 {
				added[i].Gate = proof.MateLineGate
			}
		}
		var one, other Wins
		for i, j := range random.Perm(len(added)) {
			one, other = one.with(added[i]), other.with(added[j]).with(added[j])
		}
		if !slices.Equal(one, other) {
			t.Fatalf("%+v gave\n%+v and\n%+v", added, one, other)
		}
		for _, win := range added {
			if best, ok := one.Best(win.Trust, board.ClockLimit-win.DTZ); win.Trust == proof.Proven && (!ok || best.Plies > win.Plies) {
				t.Fatalf("%+v was lost from %+v", win, one)
			}
		}
	}
}
