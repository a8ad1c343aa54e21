package facts_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/exchange/format"
	"lastpiece/solverctl/exporter"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
)

func check(b *workbenchtest.Bench, options facts.CheckOptions) facts.Checkup {
	b.T.Helper()
	checkup, err := b.Facts.Check(b.T.Context(), options)
	workbenchtest.Must(b.T, err)
	return checkup
}

// tamper changes a position's row as a failing disk would: no parent hears of it.
func tamper(b *workbenchtest.Bench, target solution.Target, change func(position board.Position, ws facts.Wins) facts.Wins) {
	b.T.Helper()
	position := target.Line.End()
	workbenchtest.Must(b.T, b.Facts.DB.Update(b.T.Context(), func(tx *db.Tx) error {
		tx.Facts().PutWins(map[board.Key][]proof.Win{position.Key(): change(position, tx.Facts().Wins(position.Key()))})
		return nil
	}))
}

// descend follows the solution for some moves, against random defences, and stops short of the end of the game.
func descend(b *workbenchtest.Bench, target solution.Target, moves int, random *rand.Rand) solution.Target {
	for range moves {
		after := target.Then(b.View(target).Move)
		rows := b.View(after).Rows
		if len(rows) == 0 {
			break
		}
		next := after.Then(rows[random.IntN(len(rows))].Move)
		if end := next.Line.End(); end.Outcome() != board.Ongoing {
			break
		}
		target = next
	}
	return target
}

func TestCheckReopensWhatRestsOnAWrongFact(t *testing.T) {
	for name, change := range map[string]func(board.Position, facts.Wins) facts.Wins{
		"a missing row": func(board.Position, facts.Wins) facts.Wins { return nil },
		"no move":       func(_ board.Position, ws facts.Wins) facts.Wins { ws[0].Move = board.NoMove; return ws[:1] },
		"an illegal move": func(_ board.Position, ws facts.Wins) facts.Wins {
			ws[0].Move = board.NewMove(ws[0].Move.To(), ws[0].Move.To()^1, board.King)
			return ws[:1]
		},
		"an unreadable row": func(_ board.Position, ws facts.Wins) facts.Wins { ws[0].DTZ = 0; return ws },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b, root, other := workbenchtest.NewBench(t), workbenchtest.Opening(t, workbenchtest.WonByForce), workbenchtest.Ending(t, "8/8/8/8/8/1p6/8/R7 w")
			b.Prove(root, search.SolveOptions{})
			b.Prove(other, search.SolveOptions{})
			note := b.Decide(root, review.Ruling{Action: record.Note, Text: "keep this"})
			if sound := check(b, facts.CheckOptions{}); !sound.Sound() || sound.Positions == 0 || sound.Copy != "" {
				t.Fatalf("a sound file gives %+v", sound)
			}
			// The last move has no edge to its parents, so they must be found without.
			tamper(b, descend(b, root, 100, rand.New(rand.NewPCG(1, 2))), change)

			if found := check(b, facts.CheckOptions{DryRun: true}); found.Sound() || found.Copy != "" || b.View(root).State != solution.Proven {
				t.Fatalf("the dry run gives %+v", found)
			}
			repaired := check(b, facts.CheckOptions{})
			if repaired.Sound() || repaired.Reopened == 0 || !db.IsDatabase(repaired.Copy) {
				t.Fatalf("the repair gives %+v", repaired)
			}
			if view := b.View(root); view.State != solution.Open || len(view.Decisions) != 1 || view.Decisions[0].ID != note.ID {
				t.Errorf("the root is %+v", view)
			}
			if again := check(b, facts.CheckOptions{}); !again.Sound() {
				t.Errorf("a second check gives %+v", again)
			}
			b.Certificate(other)
			b.Prove(root, search.SolveOptions{})
		})
	}
}

func TestCheckCorrectsALengthAndReopensNothing(t *testing.T) {
	b, root, random := workbenchtest.NewBench(t), workbenchtest.Opening(t, workbenchtest.WonByForce), rand.New(rand.NewPCG(3, 4))
	proven := b.Prove(root, search.SolveOptions{})
	for round := range 6 {
		wrong := descend(b, root, round/2, random)
		if b.View(wrong).Plies <= 2 {
			continue
		}
		// Through the ledger, so that the parents take the false length up.
		position := wrong.Line.End()
		b.Change(func(l *facts.Ledger) {
			win := l.WinsOf(position.Key())[0]
			win.Plies, win.DTZ = win.Plies-2, 1
			facts.SetWins(l, position.Key(), facts.Wins{win})
		})
		repaired := check(b, facts.CheckOptions{})
		if len(repaired.Wrong) == 0 || repaired.Reopened != 0 || repaired.Corrected == 0 {
			t.Fatalf("%s: got %+v", workbenchtest.Describe(wrong), repaired)
		}
		if plies := b.View(root).Plies; plies != proven.Plies || b.Certificate(root).Plies != plies {
			t.Fatalf("%s: the root had %d plies, and now %d", workbenchtest.Describe(wrong), proven.Plies, plies)
		}
	}
}

func TestCheckTakesBackAllThatAFalseWinLedTo(t *testing.T) {
	b, lost := workbenchtest.NewBench(t), workbenchtest.Opening(t, workbenchtest.LostByForce)
	position := lost.Line.End()
	above := solution.Target{Line: board.Line{Start: lost.Line.Start, Moves: lost.Line.Moves[:len(lost.Line.Moves)-1]}, Winner: lost.Winner.Other()}
	b.Change(func(l *facts.Ledger) {
		facts.AddWin(l, position.Key(), proof.Win{Move: position.Moves()[0], Plies: 20, DTZ: 1, ShortestDTZ: 1, Trust: proof.Proven, Gate: proof.ProofGate})
		facts.AddBound(l, db.Bound{Position: board.KeysOf(board.PositionsOn(above.Line))[len(above.Line.Moves)], Winner: above.Winner, AtLeast: db.Never, Derived: true})
	})
	if repaired := check(b, facts.CheckOptions{}); len(repaired.Wrong) != 1 || repaired.Wrong[0].Position.Key() != position.Key() {
		t.Fatalf("got %+v", repaired)
	}
	if b.View(lost).State != solution.Open || b.View(above).State != solution.Open {
		t.Errorf("the false win is %s, and the refutation that rested on it %s", b.View(lost).State, b.View(above).State)
	}
}

func TestCheckHoldsAWinToTheHighestClockThatItClaims(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Ending(t, "8/8/8/8/8/1p6/8/R7 w")
	b.Prove(target, search.SolveOptions{})
	tamper(b, target, func(_ board.Position, ws facts.Wins) facts.Wins { ws[0].DTZ--; return ws[:1] })
	if found := check(b, facts.CheckOptions{}); len(found.Wrong) != 1 || !strings.Contains(found.Wrong[0].Why, "50-move") || found.Corrected != 1 {
		t.Errorf("got %+v", found)
	}
}

func TestCheckReopensAClaimThatRestsOnAWrongProof(t *testing.T) {
	b, root := workbenchtest.NewBench(t), workbenchtest.Opening(t, workbenchtest.WonByForce)
	b.Prove(root, search.SolveOptions{})
	below := descend(b, root, 1, rand.New(rand.NewPCG(5, 6)))
	tamper(b, root, func(_ board.Position, ws facts.Wins) facts.Wins {
		ws[0].Trust, ws[0].Gate = proof.Claimed, proof.MinimaxGate
		return ws[:1]
	})
	tamper(b, below, func(_ board.Position, ws facts.Wins) facts.Wins { ws[0].Move = board.NoMove; return ws[:1] })
	check(b, facts.CheckOptions{})
	position := root.Line.End()
	b.Change(func(l *facts.Ledger) {
		if left := l.WinsOf(position.Key()); len(left) > 0 {
			t.Errorf("the root keeps %+v", left)
		}
	})
}

func TestCheckKeepsWhatRestsOnMissingTables(t *testing.T) {
	options, target := workbenchtest.WithTables(t, "KvR"), workbenchtest.Ending(t, workbenchtest.IntoRookEnding)
	b := workbenchtest.NewBenchWith(t, options)
	b.Prove(target, search.SolveOptions{})
	for name, lacking := range map[string]job.Options{"off": {}, "empty": {Tablebase: t.TempDir()}} {
		b.RestartWith(lacking)
		got := check(b, facts.CheckOptions{})
		if got.Sound() || got.Unchecked == 0 || !errors.Is(got.Lacking, tables.ErrMissing) || len(got.Wrong) > 0 || got.Copy != "" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	b.RestartWith(options)
	if got := check(b, facts.CheckOptions{}); !got.Sound() || got.Positions == 0 {
		t.Errorf("with the tables back: %+v", got)
	}
}

func TestCheckMendsAWinThatOnlyWrongRowsInATableBearOut(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Ending(t, "7k/8/8/8/8/8/R7/8 w")
	move := b.Prove(target, search.SolveOptions{}).Move
	b.RestartWith(workbenchtest.WithTables(t, "KvR"))
	if got := check(b, facts.CheckOptions{DryRun: true}); !got.Sound() {
		t.Fatalf("rows that are older than their table: %+v", got)
	}
	shorten := func(target solution.Target, plies board.Plies) {
		tamper(b, target, func(_ board.Position, ws facts.Wins) facts.Wins { ws[0].Plies, ws[0].DTZ = plies, plies; return ws[:1] })
	}
	shorten(target, 4)
	for _, defence := range new(target.Then(move).Line.End()).Moves() {
		shorten(target.Then(move).Then(defence), 2)
	}
	root := target.Line.End()
	isRoot := func(wrong facts.WrongWin) bool { return wrong.Position.Key() == root.Key() }
	if got := check(b, facts.CheckOptions{}); len(got.Wrong) == 0 || slices.ContainsFunc(got.Wrong, isRoot) {
		t.Errorf("the fault lies below the root: %+v", got)
	}
	b.Change(func(l *facts.Ledger) {
		if slices.ContainsFunc(l.WinsOf(root.Key()), func(win proof.Win) bool { return win.Plies < l.Probe(&root).Plies }) {
			t.Errorf("the root still has %+v", l.WinsOf(root.Key()))
		}
	})
}

func TestCheckReportsButDoesNotRepairDuringARun(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Ending(t, "8/8/8/8/8/1p6/8/R7 w")
	b.Prove(target, search.SolveOptions{})
	tamper(b, target, func(_ board.Position, ws facts.Wins) facts.Wins { ws[0].Move = board.NoMove; return ws })
	workbenchtest.Must(t, b.Runners.Exclusively(t.Context(), job.Watcher{}, func(context.Context, *job.Reporter) error {
		if found, err := b.Facts.Check(t.Context(), facts.CheckOptions{}); !errors.Is(err, db.ErrLocked) || len(found.Wrong) != 1 || found.Copy != "" {
			t.Errorf("got %+v, %v", found, err)
		}
		return nil
	}))
	check(b, facts.CheckOptions{})
}

func TestAWinRemovesAWrongBoundAndThoseDerived(t *testing.T) {
	b, target, other := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e4"), workbenchtest.Opening(t, "a3")
	position, otherPosition := target.Line.End(), other.Line.End()
	b.Change(func(l *facts.Ledger) {
		facts.AddBound(l, db.Bound{Position: position.Key(), Winner: board.Black, AtLeast: 1000})
		facts.AddBound(l, db.Bound{Position: otherPosition.Key(), Winner: board.Black, AtLeast: 1000, Derived: true})
	})
	if b.View(other).AtLeast != 1000 {
		t.Fatal("the bound was not stored")
	}
	if result := b.Prove(target, search.SolveOptions{}); result.AtLeast > result.Plies || b.View(other).AtLeast == 1000 {
		t.Errorf("%+v, and the derived bound is %d", result, b.View(other).AtLeast)
	}
}

func TestAWrongFactIsNamedAndNeverExported(t *testing.T) {
	b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "a3")
	position := target.Line.End()
	plant := func(ws ...proof.Win) { b.Change(func(l *facts.Ledger) { facts.SetWins(l, position.Key(), ws) }) }
	plant(proof.Win{Move: workbenchtest.MoveIn(t, target, "e6"), Plies: 20, DTZ: 1, ShortestDTZ: 1, Trust: proof.Proven})
	checked, err := b.Solutions.Verify(t.Context(), target, nil)
	workbenchtest.Must(t, err)
	if checked.OK || !strings.Contains(checked.Why, "e6") {
		t.Errorf("%+v", checked)
	}
	if _, err := b.Exporter.ExportFile(t.Context(), target, filepath.Join(t.TempDir(), "proof.txt"), exporter.Options{Format: format.Certificate}); err == nil {
		t.Error("it was exported")
	}
	if _, err := b.Solutions.Status(t.Context(), target); err == nil {
		t.Error("status calls it proven")
	}
	plant()
	if _, err := b.Solutions.Verify(t.Context(), target, nil); !errors.Is(err, solution.ErrNotProven) {
		t.Errorf("got %v", err)
	}
}
