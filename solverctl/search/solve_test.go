package search_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/internal/shareddata"
	"lastpiece/internal/spill"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
)

func TestTheRefereeAcceptsQuickOpenings(t *testing.T) {
	for _, moves := range []string{"e4", "d4", "d3", "e3 d5", "e3 d6"} {
		t.Run(moves, func(t *testing.T) {
			b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, moves)
			result := b.Prove(target, search.SolveOptions{})
			certificate, study := filepath.Join(t.TempDir(), "proof.txt.gz"), filepath.Join(t.TempDir(), "study.pgn")
			for path, format := range map[string]format.Format{certificate: format.Certificate, study: format.Study} {
				_, err := b.Exporter.ExportFile(t.Context(), target, path, exporter.Options{Format: format})
				workbenchtest.Must(t, err)
			}
			checked, err := solution.VerifyFile(t.Context(), certificate, spill.Limits{}, nil)
			workbenchtest.Must(t, err)
			if !checked.OK || checked.Plies != result.Plies {
				t.Errorf("%+v for %+v", checked, result)
			}
			if got := shareddata.RefereeProof(t, certificate); !got.OK || got.Plies != int(result.Plies) || got.Positions != int(result.Positions) {
				t.Errorf("the referee says %+v of %+v", got, result)
			}
			if got := shareddata.RefereeStudy(t, study); !got.OK {
				t.Errorf("the referee says %+v of the study", got)
			}
		})
	}
}

func TestAtomicRepliesToNf3(t *testing.T) {
	b, first := workbenchtest.NewBench(t), workbenchtest.TargetAfter(t, board.Start(board.Atomic), "Nf3")
	first.Winner = board.White
	for _, row := range b.View(first).Rows {
		if !slices.Contains([]string{"f6", "e5", "d6"}, row.SAN) {
			b.Prove(first.Then(row.Move), search.SolveOptions{})
		}
	}
	view := b.View(first)
	open := slices.DeleteFunc(view.Rows, func(r solution.Row) bool { return r.After.State == solution.Proven })
	if view.State != solution.Open || len(open) != 3 {
		t.Errorf("%s, with %d open replies", view.State, len(open))
	}
}

func TestASplitPositionClosesByMinimax(t *testing.T) {
	for _, threads := range []int{1, 4} {
		b, target := workbenchtest.NewBenchWith(t, job.Options{Threads: threads}), workbenchtest.KingToMove(t)
		b.Prove(target, workbenchtest.Hasty)
		// One ply earlier no search is needed: the defences have been proven one by one.
		earlier := workbenchtest.Ending(t, "8/8/8/8/4r3/8/1K6/8 b - - 0 1")
		b.Decide(earlier, review.Ruling{Action: record.Approve, Move: workbenchtest.MoveIn(t, earlier, "Rd4")})
		if result := b.Prove(earlier, workbenchtest.Hasty); result.Gate != proof.MinimaxGate || result.Nodes != 0 {
			t.Errorf("%+v", result)
		}
		if reviews, err := b.Review.Queue(t.Context()); err != nil || len(reviews) > 0 {
			t.Errorf("%+v, %v", reviews, err)
		}
		if again := b.Solve(target, workbenchtest.Hasty); again.Nodes != 0 || again.State != solution.Proven {
			t.Errorf("solving again gave %+v", again)
		}
	}
}

func TestFinishedGames(t *testing.T) {
	for _, c := range []struct {
		variant board.Variant
		fen     string
		winner  board.Color
		want    solution.State
	}{
		{board.Antichess, "8/8/8/8/8/p7/P7/8 w - - 0 1", board.White, solution.Proven},
		{board.Antichess, "8/8/8/8/8/p7/P7/8 w - - 0 1", board.Black, solution.Refuted},
		{board.Antichess, "8/8/8/8/8/2K5/8/r7 b - - 100 80", board.Black, solution.Refuted},
		{board.Atomic, "7k/5Q2/8/8/8/8/8/K7 b - - 0 1", board.White, solution.Refuted},
		{board.Atomic, "7k/5Q2/8/8/8/8/8/K7 b - - 0 1", board.Black, solution.Refuted},
	} {
		start, err := board.ParseFEN(c.variant, c.fen)
		workbenchtest.Must(t, err)
		target := solution.Target{Line: board.Line{Start: start}, Winner: c.winner}
		proof, err := solverctl.Prove(t.Context(), target, job.Options{Memory: 1 << 20}, job.Watcher{})
		workbenchtest.Must(t, err)
		if solved := workbenchtest.NewBench(t).Solve(target, workbenchtest.Hasty); solved.State != c.want || solved.Plies != 0 || proof.State != c.want {
			t.Errorf("%s: solved as %+v and proved as %s, want %s", workbenchtest.Describe(target), solved, proof.State, c.want)
		}
	}
}

func TestAWinIsNotReusedAtAClockThatDrawsIt(t *testing.T) {
	b, fresh := workbenchtest.NewBench(t), workbenchtest.Ending(t, "8/8/8/8/8/2K5/8/1r6 b - - 0 1")
	b.Prove(fresh, search.SolveOptions{})
	shortest, won := workbenchtest.Oracle{}.ShortestWin(fresh.Line.End(), fresh.Winner, 2)
	if !won {
		t.Fatal("the position is meant to be a quick win")
	}
	// The rook is given away by a quiet move, so at clock 99 the game is drawn before the capture.
	if late := workbenchtest.AtClock(fresh, 99); b.View(late).State == solution.Proven || b.Solve(late, workbenchtest.Hasty).State != solution.Refuted {
		t.Errorf("at clock 99: %+v", b.View(late).Result)
	}
	if result := b.Prove(workbenchtest.AtClock(fresh, 98), workbenchtest.Hasty); result.Plies != shortest {
		t.Errorf("at clock 98: %+v", result)
	}
	b.Restart()
	if view := b.View(fresh); view.State != solution.Proven {
		t.Errorf("the draw at clock 99 spoilt clock 0: %+v", view.Result)
	}
}

func TestEveryClockGetsAWinThatHoldsOrNone(t *testing.T) {
	b, truth := workbenchtest.NewBench(t), workbenchtest.Oracle{}
	fresh := workbenchtest.Ending(t, "8/8/8/8/3K4/8/8/r7 b - - 0 1")
	b.Prove(fresh, search.SolveOptions{})
	for clock := board.Plies(91); clock < board.ClockLimit; clock++ {
		target := workbenchtest.AtClock(fresh, clock)
		if truth.Wins(workbenchtest.ReferenceOf(target), target.Winner, board.ClockLimit-clock) {
			b.Prove(target, search.SolveOptions{Budgets: job.BudgetsFor(1 << 14)})
		} else if result := b.Solve(target, search.SolveOptions{Budgets: job.BudgetsFor(1 << 14)}); result.State != solution.Refuted {
			t.Errorf("clock %d: %+v", clock, result)
		}
	}
}

func TestNoPublishedDrawOrLossIsProven(t *testing.T) {
	b, tried := workbenchtest.NewBench(t), 0
	for _, table := range []string{"data/endgame/clock.tsv", "data/endgame/dtw-sample.tsv"} {
		rows := slices.DeleteFunc(shareddata.Table(t, table), func(row shareddata.Row) bool { return row["result"] == "win" })
		for i := 0; i < len(rows); i += 1 + len(rows)/30 {
			ctx, cancel := context.WithTimeout(t.Context(), job.PollInterval/10)
			result, err := b.Solver.Solve(ctx, workbenchtest.Ending(t, rows[i]["fen"]), workbenchtest.Hasty)
			cancel()
			workbenchtest.Must(t, err)
			if result.State.Closed() {
				t.Errorf("%s is a %s, but came out %s", rows[i]["fen"], rows[i]["result"], result.State)
			}
			tried++
		}
	}
	if tried == 0 {
		t.Error("no position was tried")
	}
}

func TestTheLosersSideIsRefutedByTheWinnersProof(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e4")
	b.Prove(target, search.SolveOptions{})
	target.Winner = board.White
	if result := b.Solve(target, workbenchtest.Hasty); result.State != solution.Refuted || result.Nodes != 0 {
		t.Errorf("%+v", result)
	}
}

func TestAShorterWinReachesAncestorsThroughATransposition(t *testing.T) {
	b, meeting := workbenchtest.NewBench(t), workbenchtest.Ending(t, workbenchtest.TwoWays)
	b.AskProver(meeting, enginepool.Question{Moves: []board.Move{workbenchtest.SlowerWin(t, meeting)}})
	slow := storedPlies(b, meeting)
	// The pawn's moves are forced, so both lines lead to the meeting point.
	roots := []solution.Target{workbenchtest.Ending(t, "8/8/8/1p6/8/8/8/6R1 w - - 0 1"), workbenchtest.Ending(t, "8/8/8/1p6/8/8/8/4R3 w - - 0 1")}
	for i, moves := range []string{"Rh1 b4 Ra1 b3", "Rf1 b4 Ra1 b3"} {
		b.Change(func(l *facts.Ledger) {
			l.BackUpLine(workbenchtest.TargetAfter(t, roots[i].Line.Start, moves).Line, board.White)
		})
		if got := storedPlies(b, roots[i]); slow <= 2 || got != slow+4 {
			t.Fatalf("%d plies, and %d at the meeting point", got, slow)
		}
	}
	b.Restart()
	// As a bare FEN it has no line, so only the edges can carry the news up.
	b.AskProver(meeting, enginepool.Question{Within: 2})
	for _, root := range roots {
		if stored, walked := storedPlies(b, root), b.Certificate(root).Plies; stored != 6 || walked != 6 {
			t.Errorf("%s says %d plies, and its certificate has %d", workbenchtest.Describe(root), stored, walked)
		}
	}
}

func storedPlies(b *workbenchtest.Bench, target solution.Target) (plies board.Plies) {
	position := target.Line.End()
	workbenchtest.Must(b.T, b.Facts.Read(context.Background(), func(l *facts.Ledger) error {
		win, _ := l.WinAt(&position, target.Winner, proof.Proven)
		plies = win.Plies
		return nil
	}))
	return plies
}

func TestAWrongStrategyStoresNothing(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e4")
	position := target.Line.End()
	_, err := b.Facts.ProofGate(t.Context(), target.Line, target.Winner, proof.Strategy{position.Key(): workbenchtest.MoveIn(t, target, "b5")})
	if err == nil || b.View(target).State != solution.Open {
		t.Errorf("got %v, and %+v", err, b.View(target).Result)
	}
}

func TestAnExportNeverReplacesTheDatabase(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e4")
	b.Prove(target, search.SolveOptions{})
	if _, err := b.Exporter.ExportFile(t.Context(), target, b.Facts.DB.Path(), exporter.Options{Format: format.Study}); err == nil {
		t.Error("no error")
	}
	b.Restart()
}

func TestProveWritesItsCertificate(t *testing.T) {
	proof, err := solverctl.Prove(t.Context(), workbenchtest.Opening(t, "d4"), job.Options{Memory: 32 << 20}, job.Watcher{})
	workbenchtest.Must(t, err)
	path := filepath.Join(t.TempDir(), "proof.txt")
	workbenchtest.Must(t, workbenchtest.Failure(proof.ExportFile(t.Context(), path, exporter.Options{Format: format.Certificate})))
	checked, err := solution.VerifyFile(t.Context(), path, spill.Limits{}, nil)
	workbenchtest.Must(t, err)
	if !checked.OK || checked.Plies != proof.Plies || checked.Positions != proof.Positions {
		t.Errorf("%+v for %+v", checked, proof.Result)
	}

	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	proof, err = solverctl.Prove(stopped, workbenchtest.Unsolvable(t), job.Options{Memory: 32 << 20}, job.Watcher{})
	workbenchtest.Must(t, err)
	if proof.State != solution.Open || !errors.Is(workbenchtest.Failure(proof.ExportFile(t.Context(), path, exporter.Options{Format: format.Certificate})), solution.ErrNotProven) {
		t.Errorf("a stopped search gave %+v", proof.Result)
	}
}

func TestTheServerSearchesWhatAWorkerRefutes(t *testing.T) {
	for moves, truth := range map[string]solution.State{workbenchtest.LostByForce: solution.Refuted, workbenchtest.WonByForce: solution.Proven} {
		b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, moves)
		confirm, err := b.Solver.HearRefutation(t.Context(), target)
		workbenchtest.Must(t, err)
		if b.View(target).State != solution.Open {
			t.Errorf("%s is settled on a worker's word", moves)
		}
		workbenchtest.Must(t, confirm())
		if got := b.View(target).State; got != truth {
			t.Errorf("%s is %s", moves, got)
		}
	}
}
