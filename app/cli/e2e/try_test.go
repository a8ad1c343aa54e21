package e2e

import "testing"

func TestReviewTryPlaysAMoveOnlyIfItIsShorter(t *testing.T) {
	u, position := newUser(t), []string{"--fen", "8/8/8/8/1p6/8/8/R7 w", "--engine", "none"}
	type tried struct {
		Action  string `json:"action"`
		Move    string `json:"move"`
		Shorter bool   `json:"shorter"`
		After   result `json:"after"`
	}
	for _, step := range []struct {
		move, played string
		shorter      bool
	}{{"a1h1", "a1h1", true}, {"a1a3", "a1a3", true}, {"a1g1", "a1a3", false}} {
		got := decode[tried](u.json("review try", position, "--move", step.move, "--threads", "1").exits(done))
		if got.Action != "try" || got.Move != step.move || got.Shorter != step.shorter || got.After.Move != step.played {
			t.Errorf("%s: got %+v", step.move, got)
		}
	}
	u.json("review try", position, "--move", "Rb2").exits(wrongCall).complains("--move")
}
