package solverctl

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
)

// twoWays is won at once by Ra2, and more slowly by other moves.
const twoWays = "8/8/8/8/8/1p6/8/R7 w - - 0 1"

// slowerWin finds a winning move that takes longer than the shortest.
func slowerWin(t *testing.T, target Target) board.Move {
	position, truth := target.Line.End(), oracle{}
	shortest, _ := truth.shortestWin(position, target.Winner, modelHorizon)
	for _, move := range position.Moves() {
		if plies, won := truth.shortestWin(position.After(move), target.Winner, modelHorizon); won && plies >= shortest {
			return move
		}
	}
	t.Fatal("every win is equally short")
	return board.NoMove
}

func TestAnOverrideIsPlayedOnceProvenAndUndoRestoresTheOldProof(t *testing.T) {
	b, root := newBench(t), ending(t, twoWays)
	old := b.prove(root, SolveOptions{})
	slower := slowerWin(t, root)
	decision := b.decide(root, Ruling{Action: Override, Move: slower})
	if view := b.view(root); view.Move != old.Move || !b.rowOf(root, slower).Overridden {
		t.Errorf("before it is proven: %+v", view.Result)
	}
	if result := b.prove(root, SolveOptions{}); result.Move != slower || result.Plies <= old.Plies {
		t.Errorf("with the override: %+v", result)
	}
	b.restart()
	b.undo(decision)
	if result := b.prove(root, SolveOptions{}); result.Move != old.Move || result.Plies != old.Plies || result.Nodes != 0 {
		t.Errorf("after the undo: %+v, want %+v", result, old)
	}
	decisions, err := b.Decisions(t.Context())
	if must(t, err); len(decisions) != 2 || !decisions[0].Undone || decisions[1].Undoes != decision.ID || decisions[0].Author != "tester" {
		t.Errorf("%+v", decisions)
	}
}

func TestPinsBelongToOneSolution(t *testing.T) {
	b, root := newBench(t), ending(t, twoWays)
	old := b.prove(root, SolveOptions{})
	mine := root
	mine.Solution = "mine"
	b.prove(mine, SolveOptions{})
	b.decide(mine, Ruling{Action: Override, Move: slowerWin(t, root)})
	if b.prove(mine, SolveOptions{}).Plies == old.Plies || b.prove(root, SolveOptions{}).Plies != old.Plies {
		t.Errorf("mine has %d plies and the first %d", b.view(mine).Plies, b.view(root).Plies)
	}
}

func TestAnOverrideThatLosesIsRefutedAndTheProofStands(t *testing.T) {
	b, root := newBench(t), ending(t, twoWays)
	old := b.prove(root, SolveOptions{})
	// After Rb1 b2 the rook must take the last pawn.
	losing := moveIn(t, root, "Rb1")
	b.decide(root, Ruling{Action: Override, Move: losing})
	if result := b.prove(root, SolveOptions{}); result.Plies != old.Plies {
		t.Errorf("%+v, want %+v", result, old)
	}
	if row := b.rowOf(root, losing); row.After.State != Refuted || row.Refutation == board.NoMove || !row.Overridden || row.Chosen {
		t.Errorf("%+v", row)
	}
}

func TestARefutedChoiceGivesWay(t *testing.T) {
	b, root := newBench(t), ending(t, "8/8/8/8/8/1p6/8/R7 w - - 0 1")
	bad := moveIn(t, root, "Rb1")
	b.decide(root, Ruling{Action: Approve, Move: bad})
	var log []string
	options := SolveOptions{Watcher: Watcher{Log: func(e Event) { log = append(log, e.Text) }}}
	if result := b.prove(atClock(root, 94), options); result.Move == bad || !strings.Contains(strings.Join(log, "\n"), "Rb1 is refuted") {
		t.Errorf("%+v after %q", result, log)
	}
}

func TestAMoveThatGrowsPastItsRivalGivesWay(t *testing.T) {
	b, root := newBench(t), opening(t, "e4")
	poor := moveIn(t, root, "h6")
	b.change(func(l *ledger) {
		l.tx.PutWork(db.Work{Line: root.Line, Winner: root.Winner, Move: poor, Progress: db.Progress{
			Split: true, Options: []db.Option{{Move: poor, Estimate: 1, Advised: true}},
		}})
	})
	var log []string
	options := SolveOptions{Patience: 1 << 12, Watcher: Watcher{Log: func(e Event) { log = append(log, e.Text) }}}
	if result := b.prove(root, options); result.Move == poor || !strings.Contains(strings.Join(log, "\n"), "h6 gives way") {
		t.Errorf("%+v after %q", result, log)
	}
}

func TestSkippedBranchesGiveAProvisionalLength(t *testing.T) {
	b, root := newBench(t), unsolvable(t)
	var longest Decision
	for _, row := range b.view(root).Rows {
		switch row.SAN {
		case "d5":
		case "b6":
			longest = b.decide(root.Then(row.Move), Ruling{Action: Skip, Plies: 156})
		default:
			b.decide(root.Then(row.Move), Ruling{Action: Skip, Plies: 100})
		}
	}
	if view := b.view(root); view.AssumedPlies != 0 {
		t.Errorf("with one defence open: %+v", view.Result)
	}
	result := b.solve(root, SolveOptions{})
	if headline := result.Headline(root.Line.End()); result.State != Open || headline != "#79?" {
		t.Errorf("%q, %+v", headline, result)
	}
	start := opening(t, "")
	if got := b.view(start).AssumedPlies; got != 158 {
		t.Errorf("the start position has %d assumed plies", got)
	}
	if _, err := b.Verify(t.Context(), root, nil); !errors.Is(err, ErrNotProven) {
		t.Errorf("got %v", err)
	}

	shorter := b.decide(Target{Line: longest.Line, Winner: board.White}, Ruling{Action: Skip, Plies: 120})
	for _, c := range []struct {
		undo Decision
		want board.Plies
	}{{want: 122}, {shorter, 158}, {longest, 0}} {
		if c.undo.ID != "" {
			b.undo(c.undo)
		}
		if got := b.view(start).AssumedPlies; got != c.want {
			t.Errorf("got %d assumed plies, want %d", got, c.want)
		}
	}
}

func TestSkippingAtTheDefendersTurn(t *testing.T) {
	b, root := newBench(t), unsolvable(t)
	b.decide(root, Ruling{Action: Skip, Plies: 157})
	if result := b.solve(root, SolveOptions{}); result.State != Open || result.AssumedPlies != 157 || result.Nodes != 0 {
		t.Errorf("%+v", result)
	}
}

func TestClaims(t *testing.T) {
	b, root := newBench(t), opening(t, "e4")
	move := moveIn(t, root, "b5")
	defended := root.Then(move)
	child := defended.Then(moveIn(t, defended, "Bxb5"))
	b.plantClaim(child, moveIn(t, child, "Nf6"), 4)
	upper := SolveOptions{Level: Upper}
	if result := b.solve(root, upper); result.State != Claimed || result.Plies != 6 || result.Move != move || result.Nodes != 0 {
		t.Fatalf("at the upper level: %+v", result)
	}
	if _, err := b.Verify(t.Context(), root, nil); !errors.Is(err, ErrNotProven) {
		t.Errorf("got %v", err)
	}
	// The claim is far too short, which the full level finds out.
	if result := b.prove(root, SolveOptions{}); result.ClaimedPlies != 0 || b.view(child).ClaimedPlies != 0 {
		t.Errorf("at the full level: %+v", result)
	}
	b.change(func(l *ledger) {
		if l.tx.HasSources() {
			t.Error("the withdrawn claim has left its source")
		}
	})
}

func TestAClaimFallsWhenTheOtherSideIsProvenToWin(t *testing.T) {
	b, root := newBench(t), ending(t, "8/8/8/8/8/1p6/8/R7 w - - 0 1")
	after := root.Then(moveIn(t, root, "Ra2"))
	after.Winner = board.Black
	b.plantClaim(after, moveIn(t, after, "bxa2"), 10)
	b.askProver(root, enginepool.Question{Moves: []board.Move{moveIn(t, root, "Ra2")}})
	b.change(func(l *ledger) {
		if position := after.Line.End(); len(l.winsOf(position.Key())) > 0 {
			t.Errorf("%+v", l.winsOf(position.Key()))
		}
	})
}

func TestAStuckPositionIsQueuedAndADecisionTakesItOut(t *testing.T) {
	b, root := newBench(t), opening(t, "e3 b6")
	stop := b.solveInBackground(root, SolveOptions{Patience: 1 << 13})
	var reviews []Review
	eventually(t, "two positions wait for review", func() bool {
		var err error
		reviews, err = b.Reviews(t.Context())
		must(t, err)
		return len(reviews) > 1
	})
	stop()
	b.restart()
	reviews, err := b.Reviews(t.Context())
	must(t, err)
	first := reviews[0]
	if first.Reason != db.NoProgress || first.Share != 1 || first.Effort == 0 || first.Move == board.NoMove ||
		first.Candidates[0].Move != first.Move || first.Candidates[0].Estimate == 0 {
		t.Errorf("%+v", first)
	}
	if approved := b.decide(first.Target, Ruling{Action: Approve}); approved.Move != first.Move {
		t.Errorf("approved %s, want %s", approved.Move, first.Move)
	}
	after, err := b.Reviews(t.Context())
	if must(t, err); len(after) != len(reviews)-1 {
		t.Errorf("%d reviews, and %d before", len(after), len(reviews))
	}
}

func TestAMoveThatTheClockDrawsIsQueuedAsATrap(t *testing.T) {
	b, truth := newBench(t), oracle{}
	root := ending(t, "8/8/8/8/4r3/8/1K6/8 b - - 0 1")
	shortest, _ := truth.shortestWin(root.Line.End(), root.Winner, 20)
	root = atClock(root, board.ClockLimit-shortest)
	position := root.Line.End()
	fresh := position.WithClock(0)
	slow := slices.IndexFunc(position.Moves(), func(move board.Move) bool {
		plies, won := truth.shortestWin(fresh.After(move), root.Winner, shortest+3)
		return won && plies > shortest
	})
	b.decide(root, Ruling{Action: Approve, Move: position.Moves()[slow]})
	var queued []string
	b.prove(root, SolveOptions{Watcher: Watcher{Log: func(e Event) {
		if e.Kind == NeedsReview {
			queued = append(queued, e.Text)
		}
	}}})
	if len(queued) == 0 || !strings.Contains(queued[0], "50-move") {
		t.Errorf("%q", queued)
	}
}

func TestBadDecisionsChangeNothing(t *testing.T) {
	b, root := newBench(t), opening(t, "e4")
	b.prove(root, SolveOptions{})
	illegal, _ := board.ParseUCI("a1a8")
	open, defenders := opening(t, "a3"), unsolvable(t)
	for name, c := range map[string]struct {
		target Target
		ruling Ruling
	}{
		"illegal move":       {open, Ruling{Action: Override, Move: illegal}},
		"no move":            {open, Ruling{Action: Override}},
		"nothing to approve": {open, Ruling{Action: Approve}},
		"defender's move":    {defenders, Ruling{Action: Override, Move: moveIn(t, defenders, "b6")}},
		"no length":          {open, Ruling{Action: Skip}},
		"absurd length":      {open, Ruling{Action: Skip, Plies: 30000}},
		"skipping a proof":   {root, Ruling{Action: Skip, Plies: 10}},
		"empty note":         {open, Ruling{Action: Note, Text: " \n"}},
		"endless note":       {open, Ruling{Action: Note, Text: strings.Repeat("a", maxNoteLength+1)}},
		"bare undo":          {open, Ruling{Action: Undo}},
	} {
		if _, err := b.Decide(t.Context(), c.target, c.ruling); !errors.Is(err, ErrBadDecision) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for _, id := range []DecisionID{"", "unknown"} {
		if _, err := b.Undo(t.Context(), id); !errors.Is(err, ErrBadDecision) {
			t.Errorf("undoing %q: got %v", id, err)
		}
	}
	if decisions, _ := b.Decisions(t.Context()); len(decisions) > 0 {
		t.Errorf("%+v", decisions)
	}
}

func TestANoteStaysText(t *testing.T) {
	b, root := newBench(t), opening(t, "e3 b6")
	const text = "'); DROP TABLE facts; -- {a|b}\n%s é"
	b.decide(root, Ruling{Action: Note, Text: text})
	b.restart()
	if shown := b.view(root).Decisions; len(shown) != 1 || shown[0].Text != text {
		t.Errorf("%+v", shown)
	}
}

func TestRequests(t *testing.T) {
	b := newBench(t)
	first, second, options := opening(t, "e3 b6"), opening(t, "e3 c5"), SolveOptions{Patience: 1 << 14}
	request := func(target Target) Request {
		request, err := b.RequestAnalysis(t.Context(), target)
		must(t, err)
		return request
	}
	expectQueue := func(want ...RequestID) {
		t.Helper()
		queue, err := b.Requests(t.Context())
		if must(t, err); !slices.EqualFunc(queue, want, func(r Request, id RequestID) bool { return r.ID == id }) {
			t.Fatalf("the queue is %+v, want %v", queue, want)
		}
	}
	a, c := request(first), request(second)
	if joined := request(first); joined.ID != a.ID || joined.Step != 1 {
		t.Errorf("asking again gave %+v", joined)
	}
	expectQueue(c.ID, a.ID)
	must(t, b.PromoteRequest(t.Context(), a.ID))
	expectQueue(a.ID, c.ID)
	must(t, b.WithdrawRequest(t.Context(), c.ID))
	if err := b.WithdrawRequest(t.Context(), c.ID); !errors.Is(err, ErrNoRequest) {
		t.Errorf("got %v", err)
	}

	for step := 1; step <= deepestStep+1; step++ {
		before := b.effortOn(first)
		if got := request(first).Step; got != step {
			t.Fatalf("step %d, want %d", got, step)
		}
		must(t, b.AnswerRequests(t.Context(), options))
		expectQueue()
		review, err := b.Candidates(t.Context(), first)
		must(t, err)
		wentBelow := slices.ContainsFunc(review.Candidates, func(c Candidate) bool { return c.Effort > 0 })
		if spent := review.Effort - before; db.Nodes(spent) < paceFor(options.Patience).requestBudget(step) || wentBelow != (step > deepestStep) {
			t.Errorf("step %d spent %d nodes; below the position: %t", step, spent, wentBelow)
		}
	}
	if b.effortOn(second) != 0 {
		t.Error("the withdrawn request was searched")
	}
}

func TestARunTakesUpARequest(t *testing.T) {
	b, wanted := newBench(t), opening(t, "e4")
	stop := b.solveInBackground(opening(t, "e3 b6"), SolveOptions{})
	eventually(t, "the run has begun", func() bool { return b.effortOn(opening(t, "e3 b6")) > 0 })
	_, err := b.RequestAnalysis(t.Context(), wanted)
	must(t, err)
	eventually(t, "the request is answered", func() bool { return b.view(wanted).State == Proven })
	stop()
	if _, err := b.RequestAnalysis(t.Context(), wanted); !errors.Is(err, ErrNotOpen) {
		t.Errorf("got %v", err)
	}
}
