package e2e

import (
	"fmt"
	"slices"
	"testing"
)

type decision struct {
	ID     string `json:"id"`
	Action string `json:"action"`
	Move   string `json:"move"`
	Text   string `json:"text"`
	Undone bool   `json:"undone"`
}

type request struct {
	ID    int    `json:"id"`
	Moves string `json:"moves"`
}

func TestAnOverrideIsPlayedOnceProvenAndCanBeUndone(t *testing.T) {
	// White wins at once by giving the rook away on a2 or c2.
	u, position := newUser(t), fen("8/8/8/8/8/1p6/7R/8 w")
	first := u.json("solve", position).proven()
	other := "h2a2"
	if first.Move == other {
		other = "h2c2"
	}

	u.json("review override", position, "--move", other).exits(done)
	steered := u.json("solve", position).proven()
	if steered.Move != other {
		t.Errorf("after the override to %s, got %+v", other, steered)
	}
	u.exportRefereed(position, steered)

	if undone := decode[decision](u.json("review undo", nil).exits(done)); undone.Move != other {
		t.Errorf("undo took back %+v", undone)
	}
	u.json("status", position).proven()
	if log := decode[[]decision](u.json("review decisions", nil).exits(done)); len(log) != 2 || !log[0].Undone || log[1].Action != "undo" {
		t.Errorf("got the decisions %+v", log)
	}
}

func TestAnOverrideThatLosesLeavesTheProofStanding(t *testing.T) {
	// On b2 the rook has to take the pawn, Black's last piece.
	u, position := newUser(t), fen("8/8/8/8/1p6/8/R7/8 w")
	before := u.json("solve", position).proven()
	u.json("review override", position, "--move", "Rb2").exits(done)
	if after := u.json("solve", position).proven(); after.Move != before.Move || after.Plies != before.Plies {
		t.Errorf("the solution was %+v, and is now %+v", before, after)
	}
	u.run(append([]string{"status"}, position...)...).exits(done).prints("override, refuted by 1... b3")
}

func TestASkipIsProvisionalAndANoteStaysText(t *testing.T) {
	const note = "it's \"hard\"; DROP TABLE wins; {Ré8}\nsecond line"
	u, position := newUser(t), moves("e3 b6")
	skip := decode[decision](u.json("review skip", position, "--plies", "156").exits(done))
	u.json("review note", position, "--text", note).exits(done)
	if status := u.json("status", position).exits(done).result(); status.State != "open" || status.AssumedPlies != 156 {
		t.Errorf("after the skip, got %+v", status)
	}
	u.run("status", "--moves", "e3 b6").prints("#79?")
	u.json("verify", position).exits(failed)

	u.run("review", "undo", skip.ID[:8]).exits(done).prints("skip")
	if status := u.json("status", position).exits(done).result(); status.AssumedPlies != 0 {
		t.Errorf("after the undo, got %+v", status)
	}
	if log := decode[[]decision](u.json("review decisions", nil)); len(log) != 3 || log[1].Text != note || log[1].Undone {
		t.Errorf("got the decisions %+v", log)
	}
}

func TestRequestsAreJoinedMovedAndWithdrawn(t *testing.T) {
	u := newUser(t)
	ask := func(line string) request { return decode[request](u.json("review request", moves(line)).exits(done)) }
	first, second := ask("e3 b6"), ask("e3 c5")
	if again := ask("e3 b6"); again != first {
		t.Errorf("asking again made %+v beside %+v", again, first)
	}
	if queue := decode[[]request](u.json(fmt.Sprint("review front ", second.ID), nil).exits(done)); !slices.Equal(queue, []request{second, first}) {
		t.Errorf("got the queue %+v", queue)
	}
	u.json(fmt.Sprint("review withdraw ", second.ID), nil).exits(done)
	if queue := decode[[]request](u.json("review requests", nil).exits(done)); !slices.Equal(queue, []request{first}) {
		t.Errorf("got the queue %+v", queue)
	}
}
