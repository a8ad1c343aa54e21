package search_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

func TestAnOverrideIsPlayedOnceProvenAndUndoRestoresTheOldProof(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Ending(t, workbenchtest.TwoWays)
	old := b.Prove(root, search.SolveOptions{})
	slower := workbenchtest.SlowerWin(t, root)
	decision := b.Decide(root, review.Ruling{Action: record.Override, Move: slower})
	if view := b.View(root); view.Move != old.Move || !b.RowOf(root, slower).Overridden {
		t.Errorf("before it is proven: %+v", view.Result)
	}
	if result := b.Prove(root, search.SolveOptions{}); result.Move != slower || result.Plies <= old.Plies {
		t.Errorf("with the override: %+v", result)
	}
	b.Restart()
	b.Undo(decision)
	if result := b.Prove(root, search.SolveOptions{}); result.Move != old.Move || result.Plies != old.Plies || result.Nodes != 0 {
		t.Errorf("after the undo: %+v, want %+v", result, old)
	}
	decisions, err := b.Review.Decisions(t.Context())
	workbenchtest.Must(t, err)
	if len(decisions) != 2 || !decisions[0].Undone || decisions[1].Undoes != decision.ID || decisions[0].Author != "tester" {
		t.Errorf("%+v", decisions)
	}
}

func TestPinsBelongToOneSolution(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Ending(t, workbenchtest.TwoWays)
	old := b.Prove(root, search.SolveOptions{})
	mine := root
	mine.Solution = "mine"
	b.Prove(mine, search.SolveOptions{})
	b.Decide(mine, review.Ruling{Action: record.Override, Move: workbenchtest.SlowerWin(t, root)})
	if b.Prove(mine, search.SolveOptions{}).Plies == old.Plies || b.Prove(root, search.SolveOptions{}).Plies != old.Plies {
		t.Errorf("mine has %d plies and the first %d", b.View(mine).Plies, b.View(root).Plies)
	}
}

func TestAnOverrideThatLosesIsRefutedAndTheProofStands(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Ending(t, workbenchtest.TwoWays)
	old := b.Prove(root, search.SolveOptions{})
	// After Rb1 b2 the rook must take the last pawn.
	losing := workbenchtest.MoveIn(t, root, "Rb1")
	b.Decide(root, review.Ruling{Action: record.Override, Move: losing})
	if result := b.Prove(root, search.SolveOptions{}); result.Plies != old.Plies {
		t.Errorf("%+v, want %+v", result, old)
	}
	if row := b.RowOf(root, losing); row.After.State != solution.Refuted || row.Refutation == board.NoMove || !row.Overridden || row.Chosen {
		t.Errorf("%+v", row)
	}
}

func TestARefutedChoiceGivesWay(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Ending(t, "8/8/8/8/8/1p6/8/R7 w - - 0 1")
	bad := workbenchtest.MoveIn(t, root, "Rb1")
	b.Decide(root, review.Ruling{Action: record.Approve, Move: bad})
	var log []string
	options := search.SolveOptions{Watcher: job.Watcher{Log: func(e job.Event) { log = append(log, e.Text) }}}
	if result := b.Prove(workbenchtest.AtClock(root, 94), options); result.Move == bad || !strings.Contains(strings.Join(log, "\n"), "Rb1 is refuted") {
		t.Errorf("%+v after %q", result, log)
	}
}

func TestAMoveThatGrowsPastItsRivalGivesWay(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e4")
	poor := workbenchtest.MoveIn(t, root, "h6")
	b.Change(func(l *facts.Ledger) {
		l.Tx.Search().PutWork(db.Work{Line: root.Line, Winner: root.Winner, Move: poor, Progress: db.Progress{
			Split: true, Options: []db.Option{{Move: poor, Rating: db.Rating{Estimate: 1}, Advised: true}},
		}})
	})
	var log []string
	options := search.SolveOptions{Budgets: job.BudgetsFor(1 << 12), Watcher: job.Watcher{Log: func(e job.Event) { log = append(log, e.Text) }}}
	if result := b.Prove(root, options); result.Move == poor || !strings.Contains(strings.Join(log, "\n"), "h6 gives way") {
		t.Errorf("%+v after %q", result, log)
	}
}

func TestSkippedBranchesGiveAProvisionalLength(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Unsolvable(t)
	var longest record.Decision
	for _, row := range b.View(root).Rows {
		switch row.SAN {
		case "d5":
		case "b6":
			longest = b.Decide(root.Then(row.Move), review.Ruling{Action: record.Skip, Plies: 156})
		default:
			b.Decide(root.Then(row.Move), review.Ruling{Action: record.Skip, Plies: 100})
		}
	}
	if view := b.View(root); view.AssumedPlies != 0 {
		t.Errorf("with one defence open: %+v", view.Result)
	}
	result := b.Solve(root, search.SolveOptions{})
	if headline := result.Headline(root.Line.End()); result.State != solution.Open || headline != "#79?" {
		t.Errorf("%q, %+v", headline, result)
	}
	start := workbenchtest.Opening(t, "")
	if got := b.View(start).AssumedPlies; got != 158 {
		t.Errorf("the start position has %d assumed plies", got)
	}
	if _, err := b.Solutions.Verify(t.Context(), root, nil); !errors.Is(err, solution.ErrNotProven) {
		t.Errorf("got %v", err)
	}

	shorter := b.Decide(solution.Target{Line: longest.Line, Winner: board.White}, review.Ruling{Action: record.Skip, Plies: 120})
	for _, c := range []struct {
		undo record.Decision
		want board.Plies
	}{{want: 122}, {shorter, 158}, {longest, 0}} {
		if c.undo.ID != "" {
			b.Undo(c.undo)
		}
		if got := b.View(start).AssumedPlies; got != c.want {
			t.Errorf("got %d assumed plies, want %d", got, c.want)
		}
	}
}

func TestASkipHoldsBelowAMoveThatEstimatesChose(t *testing.T) {
	b, root := workbenchtest.NewBenchWith(t, job.Options{Threads: 1}), workbenchtest.Opening(t, "e3 c6")
	chosen := workbenchtest.MoveIn(t, root, "Bb5")
	skipped := root.Then(chosen, workbenchtest.MoveIn(t, root.Then(chosen), "cxb5"))
	b.Change(func(l *facts.Ledger) {
		cheap := db.Progress{Split: true, Options: []db.Option{{Move: chosen, Prior: 1, Effort: 1, Rating: db.Rating{Proof: 1, Disproof: 1}}}}
		l.Tx.Search().PutWork(db.Work{Line: root.Line, Winner: root.Winner, Move: chosen, Progress: cheap})
	})
	b.Decide(skipped, review.Ruling{Action: record.Skip, Plies: 100})
	if result := b.Solve(root, search.SolveOptions{}); result.AssumedPlies != 102 || result.Move != chosen {
		t.Errorf("%+v", result)
	}
}

func TestAnApprovalFurtherDownDrawsWorkToItsLine(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 b6")
	_, err := b.Solutions.Create(t.Context(), root)
	workbenchtest.Must(t, err)
	below := workbenchtest.Opening(t, "e3 b6 h3 h6")
	b.Decide(below, review.Ruling{Action: record.Approve, Move: workbenchtest.MoveIn(t, below, "a4")})
	defer b.SolveInBackground(root, search.SolveOptions{})()
	workbenchtest.Eventually(t, "2.h3 is searched before the root is split", func() bool {
		entry, err := b.Review.Candidates(t.Context(), root)
		workbenchtest.Must(t, err)
		if entry.Effort > job.BudgetsFor(0).Split {
			t.Fatalf("%+v", entry.Candidates)
		}
		return slices.ContainsFunc(entry.Candidates, func(c review.Candidate) bool { return c.SAN == "h3" && c.Effort > 0 })
	})
}

func TestSkippingAtTheDefendersTurn(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Unsolvable(t)
	b.Decide(root, review.Ruling{Action: record.Skip, Plies: 157})
	if result := b.Solve(root, search.SolveOptions{}); result.State != solution.Open || result.AssumedPlies != 157 || result.Nodes != 0 {
		t.Errorf("%+v", result)
	}
}

func TestClaims(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e4")
	move := workbenchtest.MoveIn(t, root, "b5")
	defended := root.Then(move)
	child := defended.Then(workbenchtest.MoveIn(t, defended, "Bxb5"))
	b.PlantClaim(child, workbenchtest.MoveIn(t, child, "Nf6"), 4)
	upper := search.SolveOptions{Level: search.Upper}
	if result := b.Solve(root, upper); result.State != solution.Claimed || result.Plies != 6 || result.Move != move || result.Nodes != 0 {
		t.Fatalf("at the upper level: %+v", result)
	}
	if _, err := b.Solutions.Verify(t.Context(), root, nil); !errors.Is(err, solution.ErrNotProven) {
		t.Errorf("got %v", err)
	}
	// The claim is far too short, which the full level finds out.
	if result := b.Prove(root, search.SolveOptions{}); result.ClaimedPlies != 0 || b.View(child).ClaimedPlies != 0 {
		t.Errorf("at the full level: %+v", result)
	}
	b.Change(func(l *facts.Ledger) {
		if l.Tx.Facts().HasSources() {
			t.Error("the withdrawn claim has left its source")
		}
	})
}

func TestAClaimFallsWhenTheOtherSideIsProvenToWin(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Ending(t, "8/8/8/8/8/1p6/8/R7 w - - 0 1")
	after := root.Then(workbenchtest.MoveIn(t, root, "Ra2"))
	after.Winner = board.Black
	b.PlantClaim(after, workbenchtest.MoveIn(t, after, "bxa2"), 10)
	b.AskProver(root, enginepool.Question{Moves: []board.Move{workbenchtest.MoveIn(t, root, "Ra2")}})
	b.Change(func(l *facts.Ledger) {
		if position := after.Line.End(); len(l.WinsOf(position.Key())) > 0 {
			t.Errorf("%+v", l.WinsOf(position.Key()))
		}
	})
}

func TestAStuckPositionIsQueuedAndADecisionTakesItOut(t *testing.T) {
	// With two threads the wait is now and then a hundred times as long.
	b := workbenchtest.NewBenchWith(t, job.Options{Threads: 1})
	for earlier, opening := range []string{"e3 b6", "e3 c5"} {
		stop := b.SolveInBackground(workbenchtest.Opening(t, opening), search.SolveOptions{Budgets: job.BudgetsFor(1 << 13)})
		workbenchtest.Eventually(t, "one more position waits for review", func() bool {
			reviews, err := b.Review.Queue(t.Context())
			workbenchtest.Must(t, err)
			return len(reviews) > earlier
		})
		stop()
	}
	b.Restart()
	reviews, err := b.Review.Queue(t.Context())
	workbenchtest.Must(t, err)
	first := reviews[0]
	if first.Reason != record.NoProgress || first.Share != 1 || first.Effort == 0 || first.Move == board.NoMove ||
		first.Candidates[0].Move != first.Move || first.Candidates[0].Estimate == 0 {
		t.Errorf("%+v", first)
	}
	if approved := b.Decide(first.Target, review.Ruling{Action: record.Approve}); approved.Move != first.Move {
		t.Errorf("approved %s, want %s", approved.Move, first.Move)
	}
	after, err := b.Review.Queue(t.Context())
	workbenchtest.Must(t, err)
	if len(after) != len(reviews)-1 {
		t.Errorf("%d reviews, and %d before", len(after), len(reviews))
	}
}

func TestAMoveThatTheClockDrawsIsQueuedAsATrap(t *testing.T) {
	b, truth := workbenchtest.NewBench(t), workbenchtest.Oracle{}
	root := workbenchtest.Ending(t, "8/8/8/8/4r3/8/1K6/8 b - - 0 1")
	shortest, _ := truth.ShortestWin(root.Line.End(), root.Winner, 20)
	root = workbenchtest.AtClock(root, board.ClockLimit-shortest)
	position := root.Line.End()
	fresh := position.WithClock(0)
	slow := slices.IndexFunc(position.Moves(), func(move board.Move) bool {
		plies, won := truth.ShortestWin(fresh.After(move), root.Winner, shortest+3)
		return won && plies > shortest
	})
	b.Decide(root, review.Ruling{Action: record.Approve, Move: position.Moves()[slow]})
	var queued []string
	b.Prove(root, search.SolveOptions{Watcher: job.Watcher{Log: func(e job.Event) {
		if e.Kind == job.NeedsReview {
			queued = append(queued, e.Text)
		}
	}}})
	if len(queued) == 0 || !strings.Contains(queued[0], "50-move") {
		t.Errorf("%q", queued)
	}
}

func TestBadDecisionsChangeNothing(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e4")
	b.Prove(root, search.SolveOptions{})
	illegal, _ := board.ParseUCI("a1a8")
	open, defenders := workbenchtest.Opening(t, "a3"), workbenchtest.Unsolvable(t)
	for name, c := range map[string]struct {
		target solution.Target
		ruling review.Ruling
	}{
		"illegal move":       {open, review.Ruling{Action: record.Override, Move: illegal}},
		"no move":            {open, review.Ruling{Action: record.Override}},
		"nothing to approve": {open, review.Ruling{Action: record.Approve}},
		"defender's move":    {defenders, review.Ruling{Action: record.Override, Move: workbenchtest.MoveIn(t, defenders, "b6")}},
		"no length":          {open, review.Ruling{Action: record.Skip}},
		"absurd length":      {open, review.Ruling{Action: record.Skip, Plies: 30000}},
		"skipping a proof":   {root, review.Ruling{Action: record.Skip, Plies: 10}},
		"empty note":         {open, review.Ruling{Action: record.Note, Text: " \n"}},
		"endless note":       {open, review.Ruling{Action: record.Note, Text: strings.Repeat("a", review.MaxNoteLength+1)}},
		"bare undo":          {open, review.Ruling{Action: record.Undo}},
	} {
		if _, err := b.Review.Decide(t.Context(), c.target, c.ruling); !errors.Is(err, review.ErrBadDecision) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for _, id := range []record.DecisionID{"", "unknown"} {
		if _, err := b.Review.Undo(t.Context(), id); !errors.Is(err, review.ErrBadDecision) {
			t.Errorf("undoing %q: got %v", id, err)
		}
	}
	if decisions, _ := b.Review.Decisions(t.Context()); len(decisions) > 0 {
		t.Errorf("%+v", decisions)
	}
}

func TestANoteStaysText(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 b6")
	const text = "'); DROP TABLE facts; -- {a|b}\n%s é"
	b.Decide(root, review.Ruling{Action: record.Note, Text: text})
	b.Restart()
	if shown := b.View(root).Decisions; len(shown) != 1 || shown[0].Text != text {
		t.Errorf("%+v", shown)
	}
}

func TestRequests(t *testing.T) {
	b := workbenchtest.NewBench(t)
	first, second, options := workbenchtest.Opening(t, "e3 b6"), workbenchtest.Opening(t, "e3 c5"), search.SolveOptions{Budgets: job.BudgetsFor(1 << 14)}
	request := func(target solution.Target) record.Request {
		request, err := b.Review.RequestAnalysis(t.Context(), target)
		workbenchtest.Must(t, err)
		return request
	}
	expectQueue := func(want ...record.RequestID) {
		t.Helper()
		queue, err := b.Review.Requests(t.Context())
		workbenchtest.Must(t, err)
		if !slices.EqualFunc(queue, want, func(r record.Request, id record.RequestID) bool { return r.ID == id }) {
			t.Fatalf("the queue is %+v, want %v", queue, want)
		}
	}
	a, c := request(first), request(second)
	if joined := request(first); joined.ID != a.ID || joined.Step != 1 {
		t.Errorf("asking again gave %+v", joined)
	}
	expectQueue(c.ID, a.ID)
	workbenchtest.Must(t, b.Review.PromoteRequest(t.Context(), a.ID))
	expectQueue(a.ID, c.ID)
	workbenchtest.Must(t, b.Review.WithdrawRequest(t.Context(), c.ID))
	if err := b.Review.WithdrawRequest(t.Context(), c.ID); !errors.Is(err, review.ErrNoRequest) {
		t.Errorf("got %v", err)
	}

	for step := 1; step <= job.DeepestStep+1; step++ {
		before := effortOn(b, first)
		if got := request(first).Step; got != step {
			t.Fatalf("step %d, want %d", got, step)
		}
		workbenchtest.Must(t, b.Solver.AnswerRequests(t.Context(), options))
		expectQueue()
		entry, err := b.Review.Candidates(t.Context(), first)
		workbenchtest.Must(t, err)
		wentBelow := slices.ContainsFunc(entry.Candidates, func(c review.Candidate) bool { return effortOn(b, first.Then(c.Move)) > 0 })
		if spent := entry.Effort - before; spent < options.Budgets.RequestBudget(step) || wentBelow != (step > job.DeepestStep) {
			t.Errorf("step %d spent %d nodes; below the position: %t", step, spent, wentBelow)
		}
	}
	if effortOn(b, second) != 0 {
		t.Error("the withdrawn request was searched")
	}
}

func TestARunTakesUpARequest(t *testing.T) {
	b, wanted := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e4")
	stop := b.SolveInBackground(workbenchtest.Opening(t, "e3 b6"), search.SolveOptions{})
	workbenchtest.Eventually(t, "the run has begun", func() bool { return effortOn(b, workbenchtest.Opening(t, "e3 b6")) > 0 })
	_, err := b.Review.RequestAnalysis(t.Context(), wanted)
	workbenchtest.Must(t, err)
	workbenchtest.Eventually(t, "the request is answered", func() bool { return b.View(wanted).State == solution.Proven })
	stop()
	if _, err := b.Review.RequestAnalysis(t.Context(), wanted); !errors.Is(err, review.ErrNotOpen) {
		t.Errorf("got %v", err)
	}
}
