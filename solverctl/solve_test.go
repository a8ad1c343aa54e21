package solverctl

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/internal/shareddata"
)

// unsolvable is far beyond what a test can prove, though two of its defences lose at once.
func unsolvable(t testing.TB) Target {
	target := opening(t, "e3")
	target.Winner = board.White
	return target
}

// kingToMove is a rook's win against each of a king's eight moves. The loop splits it whatever the prover's strength.
func kingToMove(t testing.TB) Target {
	target := ending(t, "8/8/8/8/3r4/8/1K6/8 w - - 1 2")
	target.Winner = board.Black
	return target
}

func atClock(target Target, clock board.Plies) Target {
	end := target.Line.End()
	return Target{Line: board.Line{Start: end.WithClock(clock)}, Winner: target.Winner}
}

func TestTheRefereeAcceptsQuickOpenings(t *testing.T) {
	for _, moves := range []string{"e4", "d4", "d3", "e3 d5", "e3 d6"} {
		t.Run(moves, func(t *testing.T) {
			b, target := newBench(t), opening(t, moves)
			result := b.prove(target, SolveOptions{})
			certificate, study := filepath.Join(t.TempDir(), "proof.txt.gz"), filepath.Join(t.TempDir(), "study.pgn")
			for path, format := range map[string]Format{certificate: Certificate, study: Study} {
				_, err := b.ExportFile(t.Context(), target, path, ExportOptions{Format: format})
				must(t, err)
			}
			checked, err := VerifyFile(t.Context(), certificate, nil)
			if must(t, err); !checked.OK || checked.Plies != result.Plies {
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
	b, first := newBench(t), targetAfter(t, board.Start(board.Atomic), "Nf3")
	first.Winner = board.White
	for _, row := range b.view(first).Rows {
		if !slices.Contains([]string{"f6", "e5", "d6"}, row.SAN) {
			b.prove(first.Then(row.Move), SolveOptions{})
		}
	}
	view := b.view(first)
	open := slices.DeleteFunc(view.Rows, func(r Row) bool { return r.After.State == Proven })
	if view.State != Open || len(open) != 3 {
		t.Errorf("%s, with %d open replies", view.State, len(open))
	}
}

func TestASplitPositionClosesByMinimax(t *testing.T) {
	for _, threads := range []int{1, 4} {
		b, target := newBenchWith(t, Options{Threads: threads}), kingToMove(t)
		b.prove(target, hasty)
		// One ply earlier no search is needed: the defences have been proven one by one.
		earlier := ending(t, "8/8/8/8/4r3/8/1K6/8 b - - 0 1")
		b.decide(earlier, Ruling{Action: Approve, Move: moveIn(t, earlier, "Rd4")})
		if result := b.prove(earlier, hasty); result.Gate != MinimaxGate || result.Nodes != 0 {
			t.Errorf("%+v", result)
		}
		if reviews, err := b.Reviews(t.Context()); err != nil || len(reviews) > 0 {
			t.Errorf("%+v, %v", reviews, err)
		}
		if again := b.solve(target, hasty); again.Nodes != 0 || again.State != Proven {
			t.Errorf("solving again gave %+v", again)
		}
	}
}

func TestFinishedGames(t *testing.T) {
	for _, c := range []struct {
		variant board.Variant
		fen     string
		winner  board.Color
		want    State
	}{
		{board.Antichess, "8/8/8/8/8/p7/P7/8 w - - 0 1", board.White, Proven},
		{board.Antichess, "8/8/8/8/8/p7/P7/8 w - - 0 1", board.Black, Refuted},
		{board.Antichess, "8/8/8/8/8/2K5/8/r7 b - - 100 80", board.Black, Refuted},
		{board.Atomic, "7k/5Q2/8/8/8/8/8/K7 b - - 0 1", board.White, Refuted},
		{board.Atomic, "7k/5Q2/8/8/8/8/8/K7 b - - 0 1", board.Black, Refuted},
	} {
		start, err := board.ParseFEN(c.variant, c.fen)
		must(t, err)
		target := Target{Line: board.Line{Start: start}, Winner: c.winner}
		proof, err := Prove(t.Context(), target, Options{Memory: 1 << 20}, Watcher{})
		must(t, err)
		if solved := newBench(t).solve(target, hasty); solved.State != c.want || solved.Plies != 0 || proof.State != c.want {
			t.Errorf("%s: solved as %+v and proved as %s, want %s", describe(target), solved, proof.State, c.want)
		}
	}
}

func TestAWinIsNotReusedAtAClockThatDrawsIt(t *testing.T) {
	b, fresh := newBench(t), ending(t, "8/8/8/8/8/2K5/8/1r6 b - - 0 1")
	b.prove(fresh, SolveOptions{})
	shortest, won := oracle{}.shortestWin(fresh.Line.End(), fresh.Winner, 2)
	if !won {
		t.Fatal("the position is meant to be a quick win")
	}
	// The rook is given away by a quiet move, so at clock 99 the game is drawn before the capture.
	if late := atClock(fresh, 99); b.view(late).State == Proven || b.solve(late, hasty).State != Refuted {
		t.Errorf("at clock 99: %+v", b.view(late).Result)
	}
	if result := b.prove(atClock(fresh, 98), hasty); result.Plies != shortest {
		t.Errorf("at clock 98: %+v", result)
	}
	b.restart()
	if view := b.view(fresh); view.State != Proven {
		t.Errorf("the draw at clock 99 spoilt clock 0: %+v", view.Result)
	}
}

func TestEveryClockGetsAWinThatHoldsOrNone(t *testing.T) {
	b, truth := newBench(t), oracle{}
	fresh := ending(t, "8/8/8/8/3K4/8/8/r7 b - - 0 1")
	b.prove(fresh, SolveOptions{})
	for clock := board.Plies(91); clock < board.ClockLimit; clock++ {
		target := atClock(fresh, clock)
		if truth.wins(referenceOf(target), target.Winner, board.ClockLimit-clock) {
			b.prove(target, SolveOptions{Patience: 1 << 14})
		} else if result := b.solve(target, SolveOptions{Patience: 1 << 14}); result.State != Refuted {
			t.Errorf("clock %d: %+v", clock, result)
		}
	}
}

func TestNoPublishedDrawOrLossIsProven(t *testing.T) {
	b, tried := newBench(t), 0
	for _, table := range []string{"data/endgame/clock.tsv", "data/endgame/dtw-sample.tsv"} {
		rows := slices.DeleteFunc(shareddata.Table(t, table), func(row shareddata.Row) bool { return row["result"] == "win" })
		for i := 0; i < len(rows); i += 1 + len(rows)/30 {
			ctx, cancel := context.WithTimeout(t.Context(), pollInterval/10)
			result, err := b.Solve(ctx, ending(t, rows[i]["fen"]), hasty)
			cancel()
			if must(t, err); result.State.Closed() {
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
	b, target := newBench(t), opening(t, "e4")
	b.prove(target, SolveOptions{})
	target.Winner = board.White
	if result := b.solve(target, hasty); result.State != Refuted || result.Nodes != 0 {
		t.Errorf("%+v", result)
	}
}

func TestAShorterWinReachesAncestorsThroughATransposition(t *testing.T) {
	b, meeting := newBench(t), ending(t, twoWays)
	b.askProver(meeting, enginepool.Question{Moves: []board.Move{slowerWin(t, meeting)}})
	slow := b.storedPlies(meeting)
	// The pawn's moves are forced, so both lines lead to the meeting point.
	roots := []Target{ending(t, "8/8/8/1p6/8/8/8/6R1 w - - 0 1"), ending(t, "8/8/8/1p6/8/8/8/4R3 w - - 0 1")}
	for i, moves := range []string{"Rh1 b4 Ra1 b3", "Rf1 b4 Ra1 b3"} {
		b.change(func(l *ledger) { l.backUpLine(targetAfter(t, roots[i].Line.Start, moves).Line, board.White) })
		if got := b.storedPlies(roots[i]); slow <= 2 || got != slow+4 {
			t.Fatalf("%d plies, and %d at the meeting point", got, slow)
		}
	}
	b.restart()
	// As a bare FEN it has no line, so only the edges can carry the news up.
	b.askProver(meeting, enginepool.Question{Within: 2})
	for _, root := range roots {
		if stored, walked := b.storedPlies(root), b.certificate(root).Plies; stored != 6 || walked != 6 {
			t.Errorf("%s says %d plies, and its certificate has %d", describe(root), stored, walked)
		}
	}
}

func (b *bench) storedPlies(target Target) (plies board.Plies) {
	position := target.Line.End()
	must(b.t, b.read(context.Background(), func(l *ledger) error {
		win, _ := l.winAt(&position, target.Winner, db.Proven)
		plies = win.Plies
		return nil
	}))
	return plies
}

func TestAWinRemovesAWrongBoundAndThoseDerived(t *testing.T) {
	b, target, other := newBench(t), opening(t, "e4"), opening(t, "a3")
	position, otherPosition := target.Line.End(), other.Line.End()
	b.change(func(l *ledger) {
		l.addBound(db.Bound{Position: position.Key(), Winner: board.Black, AtLeast: 1000})
		l.addBound(db.Bound{Position: otherPosition.Key(), Winner: board.Black, AtLeast: 1000, Derived: true})
	})
	if b.view(other).AtLeast != 1000 {
		t.Fatal("the bound was not stored")
	}
	if result := b.prove(target, SolveOptions{}); result.AtLeast > result.Plies || b.view(other).AtLeast == 1000 {
		t.Errorf("%+v, and the derived bound is %d", result, b.view(other).AtLeast)
	}
}

func TestAWrongStrategyStoresNothing(t *testing.T) {
	b, target := newBench(t), opening(t, "e4")
	position := target.Line.End()
	_, err := b.proofGate(t.Context(), target.Line, target.Winner, enginepool.Strategy{position.Key(): moveIn(t, target, "b5")})
	if err == nil || b.view(target).State != Open {
		t.Errorf("got %v, and %+v", err, b.view(target).Result)
	}
}

func TestAWrongFactIsNamedAndNeverExported(t *testing.T) {
	b, target := newBench(t), opening(t, "a3")
	position := target.Line.End()
	plant := func(ws ...db.Win) { b.change(func(l *ledger) { l.setWins(position.Key(), ws) }) }
	plant(db.Win{Move: moveIn(t, target, "e6"), Plies: 20, Quiet: 1, Haste: 1, Trust: db.Proven})
	checked, err := b.Verify(t.Context(), target, nil)
	if must(t, err); checked.OK || !strings.Contains(checked.Why, "e6") {
		t.Errorf("%+v", checked)
	}
	if _, err := b.ExportFile(t.Context(), target, filepath.Join(t.TempDir(), "proof.txt"), ExportOptions{Format: Certificate}); err == nil {
		t.Error("it was exported")
	}
	if _, err := b.Status(t.Context(), target); err == nil {
		t.Error("status calls it proven")
	}
	plant()
	if _, err := b.Verify(t.Context(), target, nil); !errors.Is(err, ErrNotProven) {
		t.Errorf("got %v", err)
	}
}

func TestAnExportNeverReplacesTheDatabase(t *testing.T) {
	b, target := newBench(t), opening(t, "e4")
	b.prove(target, SolveOptions{})
	if _, err := b.ExportFile(t.Context(), target, b.store.Path(), ExportOptions{Format: Study}); err == nil {
		t.Error("no error")
	}
	b.restart()
}

func TestProveWritesItsCertificate(t *testing.T) {
	proof, err := Prove(t.Context(), opening(t, "d4"), Options{Memory: 32 << 20}, Watcher{})
	must(t, err)
	path := filepath.Join(t.TempDir(), "proof.txt")
	must(t, failure(proof.ExportFile(t.Context(), path, ExportOptions{Format: Certificate})))
	checked, err := VerifyFile(t.Context(), path, nil)
	if must(t, err); !checked.OK || checked.Plies != proof.Plies || checked.Positions != proof.Positions {
		t.Errorf("%+v for %+v", checked, proof.Result)
	}

	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	proof, err = Prove(stopped, unsolvable(t), Options{Memory: 32 << 20}, Watcher{})
	if must(t, err); proof.State != Open || !errors.Is(failure(proof.ExportFile(t.Context(), path, ExportOptions{Format: Certificate})), ErrNotProven) {
		t.Errorf("a stopped search gave %+v", proof.Result)
	}
}
