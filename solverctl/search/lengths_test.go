package search_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/internal/fixture"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
)

func TestAFirstProofIsPolished(t *testing.T) {
	fixture.SkipIfRacing(t)
	b, shortened := workbenchtest.NewBenchWith(t, job.Options{Threads: 1}), 0
	options := search.SolveOptions{Budgets: job.BudgetsFor(1 << 21), Watcher: job.Watcher{Log: func(e job.Event) {
		if strings.HasPrefix(e.Text, "shortened to") {
			shortened++
		}
	}}}
	// Its first proof is some 70 plies long, and 44 will do.
	b.Prove(workbenchtest.Ending(t, "rn2k1r1/3bnppp/p1p1p3/8/2P5/4P3/P2KNPPP/R1BQ3R w - - 2 11"), options)
	if shortened == 0 {
		t.Error("the first win did not become shorter")
	}
}

func TestSplittingChangesNeitherTheShortestWinNorItsBound(t *testing.T) {
	target := workbenchtest.Ending(t, workbenchtest.QuickEnding)
	whole := workbenchtest.NewBench(t).Shorten(target, shorten.Options{})
	// So little patience splits most positions, and leaves the rivals and the bound to the tree.
	split := workbenchtest.NewBench(t).Shorten(target, shorten.Options{Budgets: job.BudgetsFor(1 << 14)})
	if !whole.BestPossible() || split.Plies != whole.Plies || split.AtLeast != whole.Plies {
		t.Errorf("%+v, and unsplit %+v", split.Result, whole.Result)
	}
}

func TestShorteningAnUnfinishedSolutionShortensItsClosedReplies(t *testing.T) {
	t.Run("with no limit", func(t *testing.T) { shortenAClosedReply(t, func(board.Plies) board.Plies { return 0 }) })
	t.Run("one ply over the limit", func(t *testing.T) { shortenAClosedReply(t, func(reply board.Plies) board.Plies { return reply }) })
}

func shortenAClosedReply(t *testing.T, limit func(reply board.Plies) board.Plies) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Unsolvable(t)
	closed := root.Then(workbenchtest.MoveIn(t, root, "d5"))
	for _, row := range b.View(root).Rows {
		if row.SAN != "d5" && row.SAN != "b6" {
			b.Decide(root.Then(row.Move), review.Ruling{Action: record.Skip, Plies: 100})
		}
	}
	before := b.AskProver(closed, enginepool.Question{Moves: []board.Move{workbenchtest.MoveIn(t, closed, "Qg4")}}).Plies
	b.ShortenUntil(root, shorten.Options{MaxPlies: before + 1}, func(p job.Progress) bool { return p.Nodes > 1<<17 })
	if after := b.View(closed).Plies; after != before {
		t.Errorf("1...d5 went from %d plies to %d, though it was short enough", before, after)
	}
	done := b.ShortenUntil(root, shorten.Options{MaxPlies: limit(before)}, func(job.Progress) bool { return b.View(closed).Plies < before })
	if after := b.Certificate(closed).Plies; done.State != solution.Open || after >= before {
		t.Errorf("1...d5 went from %d plies to %d, and the whole is %s", before, after, done.State)
	}
}

func TestAStopIsNotTakenForAShorterWin(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 d5")
	proven, look := b.Prove(target, search.SolveOptions{}), search.LookAtLength(target)
	for _, stopped := range []bool{false, true} {
		ctx, stop := context.WithCancel(t.Context())
		_ = b.Facts.Read(ctx, func(l *facts.Ledger) error {
			if stopped {
				stop()
				_ = l.Tx.Err()
			}
			if plies := look(l); plies != proven.Plies {
				t.Errorf("stopped %t: a win of %d plies stands at %d", stopped, proven.Plies, plies)
			}
			return nil
		})
		stop()
	}
}

func TestRivalsAndTheForecastOutlastARestart(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 b6")
	stop := b.SolveInBackground(target, search.SolveOptions{Budgets: job.BudgetsFor(1 << 17)})
	workbenchtest.Eventually(t, "the root is split", func() bool { return effortOn(b, target) > 1<<17 })
	inHand := stop().Move
	b.Restart()
	estimates, err := b.OpenWork.Estimates(t.Context(), target)
	workbenchtest.Must(t, err)
	if f := estimates.Forecast; f.Spent != effortOn(b, target) || f.Least < f.Spent/8 || f.Most != 0 || len(estimates.Rivals) == 0 {
		t.Fatalf("%+v", estimates)
	}
	for i, rival := range estimates.Rivals {
		if rival.Move == inHand || rival.Spent > estimates.Rivals[max(i-1, 0)].Spent || (rival.Plies == 0) != (rival.Spent < 1000) || rival.Spent == 0 || rival.Least == 0 || rival.Closed >= rival.Defences {
			t.Errorf("beside %s: %+v", inHand, rival)
		}
	}
}

// linesOf are the longest games of a proven target, as a file of lines.
func linesOf(t *testing.T, target solution.Target, count int) string {
	source := workbenchtest.NewBench(t)
	source.Prove(target, search.SolveOptions{})
	longest, err := source.Solutions.LongestLines(t.Context(), target, count)
	workbenchtest.Must(t, err)
	var text strings.Builder
	for _, line := range longest {
		text.WriteString(line.Target.Line.UCI() + "\n")
	}
	return text.String()
}

func TestASolutionFollowsAndRemembersSeveralGuidesOfLines(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Unsolvable(t)
	var paths []string
	for _, row := range b.View(root).Rows {
		if row.SAN == "Na6" || row.SAN == "g6" {
			paths = append(paths, writeGuide(t, row.SAN+".txt", "\ufeff# a note\r\n\r\n"+strings.ToUpper(linesOf(t, root.Then(row.Move), 200))))
		} else {
			b.Decide(root.Then(row.Move), review.Ruling{Action: record.Skip, Plies: 100})
		}
	}
	remembered := func() []string {
		estimates, err := b.OpenWork.Estimates(t.Context(), root)
		workbenchtest.Must(t, err)
		return slices.Sorted(slices.Values(estimates.Guides))
	}
	var log []string
	options := search.SolveOptions{Guides: append(paths, writeGuide(t, "idle.txt", "a2a3 a7a6 b2b3\n")), Watcher: job.Watcher{Log: func(e job.Event) {
		if e.Kind != job.Detail || strings.Contains(e.Text, "gives way") {
			log = append(log, e.Text)
		}
	}}}
	b.Solve(root, options)
	b.Restart()
	if slices.Sort(paths); !slices.Equal(remembered(), paths) || len(log) > 0 || b.RowOf(root, workbenchtest.MoveIn(t, root, "g6")).After.State != solution.Proven {
		t.Fatalf("it remembers %q, and has said %q", remembered(), log)
	}

	workbenchtest.Must(t, os.Remove(paths[0]))
	options.Guides = nil
	if b.Solve(root, options); len(log) != 1 || !strings.Contains(log[0], paths[0]) {
		t.Errorf("with a guide gone it has said %q", log)
	}
	if b.Solve(root, search.SolveOptions{Guides: []string{guide.None}}); len(remembered()) > 0 {
		t.Errorf("it still remembers %q", remembered())
	}
}

func TestNothingGoesToOtherMovesWhileAGuideMakesProgress(t *testing.T) {
	b, target := workbenchtest.NewBenchWith(t, job.Options{Threads: 1}), workbenchtest.Opening(t, "e3 g6")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	options := search.SolveOptions{Guides: []string{writeGuide(t, "g6.txt", linesOf(t, target, 1000))}, Budgets: job.BudgetsFor(1 << 15)}
	options.Watcher.Log = func(e job.Event) {
		if e.Kind == job.NeedsReview {
			t.Errorf("%s went to review: %s", e.Line, e.Text)
		} else if len(e.Line.Moves) > len(target.Line.Moves)+2 {
			stop()
		}
	}
	result, err := b.Solver.Solve(ctx, target, options)
	workbenchtest.Must(t, err)
	entry, err := b.Review.Candidates(t.Context(), target)
	workbenchtest.Must(t, err)
	if first := entry.Candidates[0]; result.State != solution.Open || first.Move != entry.GuideMove || first.Effort == 0 || first.Effort != entry.Effort {
		t.Errorf("%s, and of %d nodes the guide's move has had %d", result.State, entry.Effort, first.Effort)
	}
}

func TestAGuidesMoveThatTheClockDrawsIsReplaced(t *testing.T) {
	b, truth := workbenchtest.NewBench(t), workbenchtest.Oracle{}
	root := workbenchtest.Ending(t, "8/8/8/8/4r3/8/1K6/8 b - - 0 1")
	shortest, _ := truth.ShortestWin(root.Line.End(), root.Winner, 20)
	fresh := root.Line.End()
	slow := fresh.Moves()[slices.IndexFunc(fresh.Moves(), func(move board.Move) bool {
		plies, won := truth.ShortestWin(fresh.After(move), root.Winner, shortest+3)
		return won && plies > shortest
	})]
	study := "[Variant \"Antichess\"]\n[FEN \"" + fresh.FEN() + "\"]\n\n1... " + fresh.SAN(slow) + " *\n"
	late := workbenchtest.AtClock(root, board.ClockLimit-shortest)
	if result := b.Prove(late, search.SolveOptions{Guides: []string{writeGuide(t, "slow.pgn", study)}}); result.Move == slow || result.Plies != shortest {
		t.Errorf("%+v", result)
	}
}
