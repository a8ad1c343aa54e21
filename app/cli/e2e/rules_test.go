package e2e

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPositionGivesWhatTheRulesSay(t *testing.T) {
	u := newUser(t)
	forced := rules{"rnbqkbnr/p1pppppp/8/1p6/8/4P3/PPPP1PPP/RNBQKBNR w - - 0 2", "ongoing", []string{"Bxb5"}}
	for _, test := range []struct {
		position []string
		want     rules
	}{
		{moves("1. e3 b5"), forced},
		{moves("e2e3 B7B5", "--variant", "Antichess"), forced},
		{fen("8/8/8/8/8/1p6/8/R7 w", "--moves", "Ra2 bxa2"), rules{"8/8/8/8/8/8/p7/8 w - - 0 2", "white", []string{}}},
	} {
		if diff := cmp.Diff(test.want, decode[rules](u.json("position", test.position).exits(done))); diff != "" {
			t.Errorf("%q (-want +got):\n%s", test.position, diff)
		}
	}
}

func TestPerftCounts(t *testing.T) {
	u := newUser(t)
	u.json("perft --depth 0", nil).exits(done).prints(`"nodes":1,"seconds":`)
	u.json("perft --depth 5", nil).exits(done).prints(`"nodes":2732672,`)
	u.run("perft", "--depth", "4", "--variant", "atomic").exits(done).prints("197,326 nodes")
}

func TestEveryCommandTakesTheGlobalFlags(t *testing.T) {
	u := newUser(t)
	u.json("position", nil, "--db", "unused.db", "--tablebase", "none", "--engine", "none").exits(done)
	u.run("--version").exits(done).prints("lastpiece ")
	if files := u.files(); len(files) > 0 {
		t.Errorf("flags that were not needed left %v", files)
	}
}
