package solverctl

import (
	"context"
	"math/rand/v2"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
)

// Quiet wins from seeded random play. The first is shown best possible in a moment; the second is not.
const (
	quickEnding    = "8/8/6p1/6P1/8/2p2K2/8/N4b2 w - - 0 1"
	stubbornEnding = "8/1k6/pp6/5pp1/8/P1P5/4P3/8 w - - 0 1"
)

var everyRole = []board.Role{board.Pawn, board.Knight, board.Bishop, board.Rook, board.Queen, board.King}

// shortenUntil stops a run once its progress will do, and holds a proven result to its certificate.
func (b *bench) shortenUntil(target Target, options ShortenOptions, enough func(Progress) bool) Shortening {
	b.t.Helper()
	limit, release := context.WithTimeout(context.Background(), giveUpAfter)
	defer release()
	ctx, stop := context.WithCancel(limit)
	defer stop()
	options.Watcher.Progress = func(progress Progress) {
		if enough(progress) {
			stop()
		}
	}
	done, err := b.Shorten(ctx, target, options)
	must(b.t, err)
	must(b.t, limit.Err())
	b.bearOut(target, done)
	return done
}

func (b *bench) shorten(target Target, options ShortenOptions) Shortening {
	b.t.Helper()
	return b.shortenUntil(target, options, func(Progress) bool { return false })
}

func (b *bench) bearOut(target Target, done Shortening) {
	b.t.Helper()
	if done.State != Proven {
		return
	}
	target.Solution = done.Solution
	proof := b.certificate(target)
	if proof.Plies != done.Plies || done.AtLeast > done.Plies || done.PositionsExact && proof.Positions != done.Positions {
		b.t.Fatalf("%s: the result is %+v, but the certificate %+v", describe(target), done.Result, proof)
	}
}

// proveByDetour solves a target by the first move that wins but is not the fastest, and stores no other.
func (b *bench) proveByDetour(target Target, shortest board.Plies, exact oracle) {
	b.t.Helper()
	position := target.Line.End()
	if position.Turn() != target.Winner {
		return
	}
	for _, move := range position.Moves() {
		if plies, won := exact.shortestWin(position.After(move), target.Winner, shortest+1); won && plies > shortest {
			b.askProver(target, enginepool.Question{Moves: []board.Move{move}})
			return
		}
	}
}

func TestShorteningAgreesWithExhaustiveSearch(t *testing.T) {
	const horizon = 8
	b, random, exact := newBench(t), rand.New(rand.NewPCG(5, 1)), oracle{}
	for tested, shortened := 0, 0; tested < 30 || shortened < 5; {
		position := randomEnding(random, 3+random.IntN(3), everyRole)
		if random.IntN(3) == 0 {
			position = position.WithClock(board.Plies(92 + random.IntN(8)))
		}
		target := Target{Line: board.Line{Start: position}, Winner: board.Color(random.IntN(2))}
		shortest, won := exact.shortestWin(position, target.Winner, horizon)
		if !won || shortest < 4 {
			continue
		}
		tested++
		b.proveByDetour(target, shortest, exact)
		done := b.shorten(target, ShortenOptions{})
		if done.Plies != shortest || done.AtLeast != shortest {
			t.Fatalf("%s is won in %d plies, but got %+v", describe(target), shortest, done.Result)
		}
		if done.Before.Plies > shortest {
			shortened++
		}
	}
}

func TestAtomicShorteningAgreesWithExhaustiveSearch(t *testing.T) {
	b := newBench(t)
	for _, moves := range []string{"Nf3 a6", "Nf3 h5 Ne5", "Nf3 Nc6 Ng5 a6"} {
		target := targetAfter(t, board.Start(board.Atomic), moves)
		target.Winner = board.White
		shortest, won := oracle{}.shortestWin(target.Line.End(), board.White, 5)
		if done := b.shorten(target, ShortenOptions{}); !done.BestPossible() || won && done.Plies != shortest || !won && done.Plies <= 5 {
			t.Errorf("%s: exhaustive search finds %d plies (%t), but got %+v", moves, shortest, won, done.Result)
		}
	}
}

func TestShorteningAgreesWithTheTablebase(t *testing.T) {
	options := Options{Tablebase: t.TempDir()}
	folder, err := OpenTableFolder(options)
	must(t, err)
	defer func() { must(t, folder.Close()) }()
	for _, name := range []string{"KRvK", "KNvR"} {
		material, err := ParseMaterial(name)
		must(t, err)
		_, err = folder.Generate(t.Context(), []Material{material}, nil)
		must(t, err)
	}
	with, without, random := newBenchWith(t, options), newBench(t), rand.New(rand.NewPCG(5, 2))
	for tested := 0; tested < 12; {
		position := randomEnding(random, 3, []board.Role{board.King, board.Rook, board.Knight})
		if tested%2 == 1 {
			position = position.WithClock(board.Plies(86 + random.IntN(12)))
		}
		ending, _ := folder.Probe(t.Context(), &position)
		if ending.Result != enginepool.EndingWin || ending.Plies < 8 || ending.Plies > 16 {
			continue
		}
		tested++
		target := Target{Line: board.Line{Start: position}, Winner: position.Turn()}
		for _, b := range []*bench{with, without} {
			if done := b.shorten(target, ShortenOptions{}); done.Plies != ending.Plies || done.AtLeast != ending.Plies {
				t.Fatalf("%s is won in %d plies, but got %+v", describe(target), ending.Plies, done.Result)
			}
		}
	}
}

func TestShorteningThatIsStoppedAtRandomLeavesAValidSolutionAndNoFalseBound(t *testing.T) {
	b, target, random := newBench(t), ending(t, quickEnding), rand.New(rand.NewPCG(5, 3))
	shortest := newBench(t).shorten(target, ShortenOptions{}).Plies
	last := b.prove(target, SolveOptions{})
	for stops := 0; !last.BestPossible(); stops++ {
		ctx, stop := context.WithTimeout(t.Context(), time.Duration(random.IntN(1<<min(stops, 16)))*time.Millisecond)
		done, err := b.Shorten(ctx, target, ShortenOptions{})
		stop()
		must(t, err)
		b.bearOut(target, done)
		if done.Plies > last.Plies || done.AtLeast < last.AtLeast || done.AtLeast > shortest || done.Before.Plies != last.Plies {
			t.Fatalf("the shortest win takes %d plies; after %+v came %+v", shortest, last, done)
		}
		if last = done.Result; stops%2 == 1 {
			b.restart()
		}
	}
	b.restart()
	if again := b.shorten(target, ShortenOptions{}); again.Nodes != 0 || again.Plies != shortest {
		t.Errorf("a win that is best possible was searched again: %+v", again)
	}
}

func TestATimeOutIsNoBoundAndIsNotRepeated(t *testing.T) {
	b, target := newBench(t), ending(t, stubbornEnding)
	first := b.prove(target, SolveOptions{})
	s := &shortener{Workbench: b.Workbench, target: target, report: &reporter{}, pace: paceFor(0)}
	plan := func() (*trimming, attempt) {
		s.Workbench = b.Workbench
		must(t, s.prepare(t.Context()))
		run := &trimming{shortener: s, tallies: map[db.Try]*tally{}}
		var a attempt
		must(t, b.within(t.Context(), target, func(in *scope) error {
			a = run.newPlanner(in).attemptAt(target.Line, 26, db.ShorterWin)
			return nil
		}))
		return run, a
	}
	run, a := plan()
	_, err := run.try(t.Context(), a, raising)
	must(t, err)
	failed := a.tally.failed
	if got := b.view(target).Result; failed == db.Exhausted || got.AtLeast > 26 || got.Plies != first.Plies {
		t.Fatalf("a search that ran out after %d nodes left %+v", failed, got)
	}

	b.restart()
	run, a = plan()
	if run.spent[raising] = 10 * failed; a.tally.failed != failed || run.budget(a, raising) < 2*failed {
		t.Errorf("a try failed with %d nodes; a new run knows of %d, and gives it %d", failed, a.tally.failed, run.budget(a, raising))
	}
}

func TestShorteningAnUnwonPositionSaysSo(t *testing.T) {
	target := ending(t, "8/8/8/8/8/1p6/8/R7 w")
	target.Winner = board.Black
	if done := newBench(t).shorten(target, ShortenOptions{Objective: ForPositions}); done.State != Refuted {
		t.Errorf("got %+v", done)
	}
}

func TestShorteningStopsAtALengthThatWillDo(t *testing.T) {
	b, target := newBench(t), ending(t, stubbornEnding)
	first := b.prove(target, SolveOptions{})
	if done := b.shorten(target, ShortenOptions{MaxPlies: first.Plies}); done.Nodes != 0 {
		t.Errorf("got %+v", done)
	}
}

func TestAPositionThatResistsGoesToReview(t *testing.T) {
	b, target := newBench(t), ending(t, stubbornEnding)
	b.prove(target, SolveOptions{})
	var queued []Review
	b.shortenUntil(target, ShortenOptions{Patience: 1 << 14}, func(Progress) bool {
		if len(queued) == 0 {
			queued, _ = b.Reviews(t.Context())
		}
		return len(queued) > 0
	})
	if len(queued) == 0 || queued[0].Reason != db.ResistsShorter || len(queued[0].Candidates) < 2 {
		t.Fatalf("the queue was %+v", queued)
	}
}

// winWithDetour finds a first move that wins, but not as fast as the target's best.
func winWithDetour(t *testing.T) (target Target, slower board.Move, shortest, detour board.Plies) {
	t.Helper()
	random, exact := rand.New(rand.NewPCG(5, 4)), oracle{}
	for {
		position := randomEnding(random, 4, everyRole)
		shortest, won := exact.shortestWin(position, position.Turn(), 6)
		for _, move := range position.Moves() {
			if !won || shortest < 6 {
				break
			}
			if plies, won := exact.shortestWin(position.After(move), position.Turn(), 9); won && plies == 9 {
				return Target{Line: board.Line{Start: position}, Winner: position.Turn()}, move, shortest, plies + 1
			}
		}
	}
}

func TestShorteningProvesAnOverrideKeepsItAndWorksBelowIt(t *testing.T) {
	target, slower, shortest, detour := winWithDetour(t)
	b := newBench(t)
	b.shorten(target, ShortenOptions{})
	override := b.decide(target, Ruling{Action: Override, Move: slower})
	for _, objective := range []Objective{ForLength, ForPositions} {
		done := b.shorten(target, ShortenOptions{Objective: objective})
		if done.Move != slower || done.AtLeast != shortest || objective == ForLength && done.Plies != detour {
			t.Errorf("for %s: want %s in %d plies against a best of %d, got %+v", objective, slower, detour, shortest, done.Result)
		}
	}
	b.undo(override)
	if got := b.view(target).Result; got.Plies != shortest || !got.BestPossible() {
		t.Errorf("without the override: %+v", got)
	}
}

func TestFewestPositionsIsASecondSolution(t *testing.T) {
	b, target := newBench(t), ending(t, quickEnding)
	short := b.shorten(target, ShortenOptions{})
	smaller := func(p Progress) bool { return p.Result.Positions < short.Positions && p.Result.PositionsExact }
	small := b.shortenUntil(target, ShortenOptions{Objective: ForPositions}, smaller)
	if small.Solution == short.Solution || small.Positions >= short.Positions || small.Before.Positions != short.Positions {
		t.Fatalf("after %+v came %+v", short, small)
	}
	tight := b.shortenUntil(target, ShortenOptions{Objective: ForPositions, MaxPlies: short.Plies}, smaller)
	if tight.Plies != short.Plies || tight.Solution == small.Solution {
		t.Errorf("within %d plies: %+v", short.Plies, tight)
	}
	if none := b.shorten(target, ShortenOptions{Objective: ForPositions, MaxPlies: short.Plies - 2}); none.Solution != short.Solution || !none.BestPossible() {
		t.Errorf("below the best possible length: %+v", none)
	}

	// Neither the work since nor a clean-up has changed the first two.
	_, err := b.CleanUp(t.Context(), false)
	must(t, err)
	b.restart()
	b.bearOut(target, small)
	if view := b.view(target); view.Solution != short.Solution || view.Plies != short.Plies {
		t.Errorf("without a name, got %+v", view)
	}
	target.Solution = small.Solution
	if again := b.shortenUntil(target, ShortenOptions{}, func(Progress) bool { return true }); again.Solution != small.Solution || again.Positions > small.Positions {
		t.Errorf("going on with %+v gave %+v", small, again)
	}
}

func TestTheLongestLinesAndTheHistoryDescribeTheSolution(t *testing.T) {
	b, target := newBench(t), ending(t, quickEnding)
	if lines, err := b.LongestLines(t.Context(), target, 5); err != nil || len(lines) > 0 {
		t.Fatalf("before solving: %v, %v", lines, err)
	}
	short := b.shorten(target, ShortenOptions{})
	small := b.shortenUntil(target, ShortenOptions{Objective: ForPositions}, func(Progress) bool { return true })
	for _, done := range []Shortening{short, small} {
		target.Solution = done.Solution
		lines, err := b.LongestLines(t.Context(), target, 30)
		must(t, err)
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

	solutions, err := b.Solutions(t.Context())
	must(t, err)
	history, err := b.History(t.Context(), solutions[0].ID)
	must(t, err)
	first, last := history[0], history[len(history)-1]
	if first.Plies != short.Before.Plies || first.Positions != short.Before.Positions ||
		last.Plies != short.Plies || last.AtLeast != short.Plies || last.Positions != short.Positions {
		t.Errorf("the history of %+v is %+v", short, history)
	}
}
