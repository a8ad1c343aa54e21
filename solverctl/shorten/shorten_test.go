package shorten_test

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
)

const stubbornEnding = "8/1k6/pp6/5pp1/8/P1P5/4P3/8 w - - 0 1"

var everyRole = []board.Role{board.Pawn, board.Knight, board.Bishop, board.Rook, board.Queen, board.King}

// proveByDetour solves a target by the first move that wins but is not the fastest, and stores no other.
func proveByDetour(b *workbenchtest.Bench, target solution.Target, shortest board.Plies, exact workbenchtest.Oracle) {
	b.T.Helper()
	position := target.Line.End()
	if position.Turn() != target.Winner {
		return
	}
	for _, move := range position.Moves() {
		if plies, won := exact.ShortestWin(position.After(move), target.Winner, shortest+1); won && plies > shortest {
			b.AskProver(target, enginepool.Question{Moves: []board.Move{move}})
			return
		}
	}
}

func TestShorteningAgreesWithExhaustiveSearch(t *testing.T) {
	const horizon = 8
	b, random, exact := workbenchtest.NewBench(t), rand.New(rand.NewPCG(5, 1)), workbenchtest.Oracle{}
	for tested, shortened := 0, 0; tested < 30 || shortened < 5; {
		position := workbenchtest.RandomEnding(random, 3+random.IntN(3), everyRole)
		if random.IntN(3) == 0 {
			position = position.WithClock(board.Plies(92 + random.IntN(8)))
		}
		target := solution.Target{Line: board.Line{Start: position}, Winner: board.Color(random.IntN(2))}
		shortest, won := exact.ShortestWin(position, target.Winner, horizon)
		if !won || shortest < 4 {
			continue
		}
		tested++
		proveByDetour(b, target, shortest, exact)
		done := b.Shorten(target, shorten.Options{})
		if done.Plies != shortest || done.AtLeast != shortest {
			t.Fatalf("%s is won in %d plies, but got %+v", workbenchtest.Describe(target), shortest, done.Result)
		}
		if done.Before.Plies > shortest {
			shortened++
		}
	}
}

func TestAtomicShorteningAgreesWithExhaustiveSearch(t *testing.T) {
	b := workbenchtest.NewBench(t)
	for _, moves := range []string{"Nf3 a6", "Nf3 h5 Ne5", "Nf3 Nc6 Ng5 a6"} {
		target := workbenchtest.TargetAfter(t, board.Start(board.Atomic), moves)
		target.Winner = board.White
		shortest, won := workbenchtest.Oracle{}.ShortestWin(target.Line.End(), board.White, 5)
		if done := b.Shorten(target, shorten.Options{}); !done.BestPossible() || won && done.Plies != shortest || !won && done.Plies <= 5 {
			t.Errorf("%s: exhaustive search finds %d plies (%t), but got %+v", moves, shortest, won, done.Result)
		}
	}
}

func TestShorteningAgreesWithTheTablebase(t *testing.T) {
	options := job.Options{Tablebase: t.TempDir()}
	folder, err := tables.Open(options.TableConfig())
	workbenchtest.Must(t, err)
	defer func() { workbenchtest.Must(t, folder.Close()) }()
	for _, name := range []string{"KRvK", "KNvR"} {
		material, err := tablebase.ParseMaterial(board.Antichess, name)
		workbenchtest.Must(t, err)
		_, err = folder.Generate(t.Context(), []tablebase.Material{material}, nil)
		workbenchtest.Must(t, err)
	}
	with, without, random := workbenchtest.NewBenchWith(t, options), workbenchtest.NewBench(t), rand.New(rand.NewPCG(5, 2))
	for tested := 0; tested < 12; {
		position := workbenchtest.RandomEnding(random, 3, []board.Role{board.King, board.Rook, board.Knight})
		if tested%2 == 1 {
			position = position.WithClock(board.Plies(86 + random.IntN(12)))
		}
		ending, _ := folder.Probe(t.Context(), &position)
		if ending.Result != enginepool.EndingWin || ending.Plies < 8 || ending.Plies > 16 {
			continue
		}
		tested++
		target := solution.Target{Line: board.Line{Start: position}, Winner: position.Turn()}
		for _, b := range []*workbenchtest.Bench{with, without} {
			if done := b.Shorten(target, shorten.Options{}); done.Plies != ending.Plies || done.AtLeast != ending.Plies {
				t.Fatalf("%s is won in %d plies, but got %+v", workbenchtest.Describe(target), ending.Plies, done.Result)
			}
		}
	}
}

func TestShorteningThatIsStoppedAtRandomLeavesAValidSolutionAndNoFalseBound(t *testing.T) {
	b, target, random := workbenchtest.NewBench(t), workbenchtest.Ending(t, workbenchtest.QuickEnding), rand.New(rand.NewPCG(5, 3))
	shortest := workbenchtest.NewBench(t).Shorten(target, shorten.Options{}).Plies
	last := b.Prove(target, search.SolveOptions{})
	for stops := 0; !last.BestPossible(); stops++ {
		ctx, stop := context.WithTimeout(t.Context(), time.Duration(random.IntN(1<<min(stops, 16)))*time.Millisecond)
		done, err := b.Shortener.Shorten(ctx, target, shorten.Options{})
		stop()
		workbenchtest.Must(t, err)
		b.BearOut(target, done)
		if done.Plies > last.Plies || done.AtLeast < last.AtLeast || done.AtLeast > shortest || done.Before.Plies != last.Plies {
			t.Fatalf("the shortest win takes %d plies; after %+v came %+v", shortest, last, done)
		}
		last = done.Result
		if stops%2 == 1 {
			b.Restart()
		}
	}
	b.Restart()
	if again := b.Shorten(target, shorten.Options{}); again.Nodes != 0 || again.Plies != shortest {
		t.Errorf("a win that is best possible was searched again: %+v", again)
	}
}

func TestATimeOutIsNoBoundAndIsNotRepeated(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Ending(t, stubbornEnding)
	root := target.Line.End()
	failed := func() (work db.Work, within board.Plies) {
		b.Change(func(l *facts.Ledger) {
			work, within = l.Tx.Search().DearestBoundedWork(root.Key(), 2, board.MaxLinePlies)
		})
		return work, within
	}
	runFor := func(nodes proof.Nodes) shorten.Shortening {
		return b.ShortenUntil(target, shorten.Options{}, func(p job.Progress) bool { return p.Result.State == solution.Proven && p.Nodes > nodes })
	}
	b.Prove(target, search.SolveOptions{})
	done := runFor(200_000)
	before, within := failed()
	if before.Effort == 0 || done.BestPossible() {
		t.Fatalf("searches that ran out after %d nodes left %+v", before.Effort, done.Result)
	}
	b.Restart()
	runFor(0)
	b.Change(func(l *facts.Ledger) {
		if after, _ := l.Tx.Search().BoundedWork(root.Key(), within, within); after.Effort < before.Effort {
			t.Errorf("a try failed with %d nodes, and a new run knows of %d", before.Effort, after.Effort)
		}
	})
}

func TestShorteningAnUnwonPositionSaysSo(t *testing.T) {
	target := workbenchtest.Ending(t, "8/8/8/8/8/1p6/8/R7 w")
	target.Winner = board.Black
	if done := workbenchtest.NewBench(t).Shorten(target, shorten.Options{Objective: record.ForPositions}); done.State != solution.Refuted {
		t.Errorf("got %+v", done)
	}
}

func TestShorteningStopsAtALengthThatWillDo(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Ending(t, stubbornEnding)
	first := b.Prove(target, search.SolveOptions{})
	if done := b.Shorten(target, shorten.Options{MaxPlies: first.Plies}); done.Nodes != 0 {
		t.Errorf("got %+v", done)
	}
}

func TestAPositionThatResistsGoesToReview(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Ending(t, stubbornEnding)
	b.Prove(target, search.SolveOptions{})
	var queued []review.Entry
	b.ShortenUntil(target, shorten.Options{Budgets: job.BudgetsFor(1 << 14)}, func(job.Progress) bool {
		if len(queued) == 0 {
			queued, _ = b.Review.Queue(t.Context())
		}
		return len(queued) > 0
	})
	if len(queued) == 0 || queued[0].Reason != record.ResistsShorter || len(queued[0].Candidates) < 2 {
		t.Fatalf("the queue was %+v", queued)
	}
}

// winWithDetour finds a first move that wins, but not as fast as the target's best.
func winWithDetour(t *testing.T) (target solution.Target, slower board.Move, shortest, detour board.Plies) {
	t.Helper()
	random, exact := rand.New(rand.NewPCG(5, 4)), workbenchtest.Oracle{}
	for {
		position := workbenchtest.RandomEnding(random, 4, everyRole)
		shortest, won := exact.ShortestWin(position, position.Turn(), 6)
		for _, move := range position.Moves() {
			if !won || shortest < 6 {
				break
			}
			if plies, won := exact.ShortestWin(position.After(move), position.Turn(), 9); won && plies == 9 {
				return solution.Target{Line: board.Line{Start: position}, Winner: position.Turn()}, move, shortest, plies + 1
			}
		}
	}
}

func TestShorteningProvesAnOverrideKeepsItAndWorksBelowIt(t *testing.T) {
	target, slower, shortest, detour := winWithDetour(t)
	b := workbenchtest.NewBench(t)
	b.Shorten(target, shorten.Options{})
	override := b.Decide(target, review.Ruling{Action: record.Override, Move: slower})
	for _, objective := range []record.Objective{record.ForLength, record.ForPositions} {
		done := b.Shorten(target, shorten.Options{Objective: objective})
		if done.Move != slower || done.AtLeast != shortest || objective == record.ForLength && done.Plies != detour {
			t.Errorf("for %s: want %s in %d plies against a best of %d, got %+v", objective, slower, detour, shortest, done.Result)
		}
	}
	b.Undo(override)
	if got := b.View(target).Result; got.Plies != shortest || !got.BestPossible() {
		t.Errorf("without the override: %+v", got)
	}
}

func TestFewestPositionsIsASecondSolution(t *testing.T) {
	// Two threads now and then find a shortest win that cannot be made smaller.
	b, target := workbenchtest.NewBenchWith(t, job.Options{Threads: 1}), workbenchtest.Ending(t, workbenchtest.QuickEnding)
	short := b.Shorten(target, shorten.Options{})
	smaller := func(p job.Progress) bool { return p.Result.Positions < short.Positions && p.Result.PositionsExact }
	small := b.ShortenUntil(target, shorten.Options{Objective: record.ForPositions}, smaller)
	if small.Solution == short.Solution || small.Positions >= short.Positions || small.Before.Positions != short.Positions {
		t.Fatalf("after %+v came %+v", short, small)
	}
	tight := b.ShortenUntil(target, shorten.Options{Objective: record.ForPositions, MaxPlies: short.Plies}, smaller)
	if tight.Plies != short.Plies || tight.Solution == small.Solution {
		t.Errorf("within %d plies: %+v", short.Plies, tight)
	}
	if none := b.Shorten(target, shorten.Options{Objective: record.ForPositions, MaxPlies: short.Plies - 2}); none.Solution != short.Solution || !none.BestPossible() {
		t.Errorf("below the best possible length: %+v", none)
	}

	// Neither the work since nor a clean-up has changed the first two.
	_, err := b.Facts.CleanUp(t.Context(), false, nil)
	workbenchtest.Must(t, err)
	b.Restart()
	b.BearOut(target, small)
	if view := b.View(target); view.Solution != short.Solution || view.Plies != short.Plies {
		t.Errorf("without a name, got %+v", view)
	}
	target.Solution = small.Solution
	if again := b.ShortenUntil(target, shorten.Options{}, func(job.Progress) bool { return true }); again.Solution != small.Solution || again.Positions > small.Positions {
		t.Errorf("going on with %+v gave %+v", small, again)
	}
}

func TestTheLongestLinesAndTheHistoryDescribeTheSolution(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Ending(t, workbenchtest.QuickEnding)
	if lines, err := b.Solutions.LongestLines(t.Context(), target, 5); err != nil || len(lines) > 0 {
		t.Fatalf("before solving: %v, %v", lines, err)
	}
	short := b.Shorten(target, shorten.Options{})
	small := b.ShortenUntil(target, shorten.Options{Objective: record.ForPositions}, func(job.Progress) bool { return true })
	for _, done := range []shorten.Shortening{short, small} {
		target.Solution = done.Solution
		lines, err := b.Solutions.LongestLines(t.Context(), target, 30)
		workbenchtest.Must(t, err)
		if len(lines) != 30 || lines[0].Plies != done.Plies {
			t.Fatalf("%s has %d plies, and the lines %v", done.Solution, done.Plies, lines)
		}
		seen := map[string]bool{}
		for i, long := range lines {
			line, end := long.Target.Line, long.Target.Line.End()
			if end.Outcome() != board.WinFor(target.Winner) || len(line.Moves) != int(long.Plies) || seen[line.UCI()] || i > 0 && long.Plies > lines[i-1].Plies {
				t.Fatalf("line %d of %s is %s, of %d plies", i, done.Solution, line, long.Plies)
			}
			seen[line.UCI()] = true
		}
	}

	solutions, err := b.Solutions.List(t.Context())
	workbenchtest.Must(t, err)
	history, err := b.Solutions.History(t.Context(), solutions[0].ID)
	workbenchtest.Must(t, err)
	first, last := history[0], history[len(history)-1]
	if first.Plies != short.Before.Plies || first.Positions != short.Before.Positions ||
		last.Plies != short.Plies || last.AtLeast != short.Plies || last.Positions != short.Positions {
		t.Errorf("the history of %+v is %+v", short, history)
	}
}
