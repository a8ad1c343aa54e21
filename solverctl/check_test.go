package solverctl

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db"
)

func (b *bench) check(options CheckOptions) Checkup {
	b.t.Helper()
	checkup, err := b.Check(b.t.Context(), options)
	must(b.t, err)
	return checkup
}

// tamper changes a position's row as a failing disk would: no parent hears of it.
func (b *bench) tamper(target Target, change func(position board.Position, ws wins) wins) {
	b.t.Helper()
	position := target.Line.End()
	must(b.t, b.store.Update(b.t.Context(), func(tx *db.Tx) error {
		tx.PutWins(map[board.Key][]db.Win{position.Key(): change(position, tx.Wins(position.Key()))})
		return nil
	}))
}

// descend follows the solution for some moves, against random defences, and stops short of the end of the game.
func (b *bench) descend(target Target, moves int, random *rand.Rand) Target {
	for range moves {
		after := target.Then(b.view(target).Move)
		rows := b.view(after).Rows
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
	for name, change := range map[string]func(board.Position, wins) wins{
		"a missing row": func(board.Position, wins) wins { return nil },
		"no move":       func(_ board.Position, ws wins) wins { ws[0].Move = board.NoMove; return ws[:1] },
		"an illegal move": func(_ board.Position, ws wins) wins {
			ws[0].Move = board.NewMove(ws[0].Move.To(), ws[0].Move.To()^1, board.King)
			return ws[:1]
		},
		"an unreadable row": func(_ board.Position, ws wins) wins { ws[0].Quiet = 0; return ws },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b, root, other := newBench(t), opening(t, wonByForce), ending(t, "8/8/8/8/8/1p6/8/R7 w")
			b.prove(root, SolveOptions{})
			b.prove(other, SolveOptions{})
			note := b.decide(root, Ruling{Action: Note, Text: "keep this"})
			if sound := b.check(CheckOptions{}); !sound.Sound() || sound.Positions == 0 || sound.Copy != "" {
				t.Fatalf("a sound file gives %+v", sound)
			}
			// The last move has no edge to its parents, so they must be found without.
			b.tamper(b.descend(root, 100, rand.New(rand.NewPCG(1, 2))), change)

			if found := b.check(CheckOptions{DryRun: true}); found.Sound() || found.Copy != "" || b.view(root).State != Proven {
				t.Fatalf("the dry run gives %+v", found)
			}
			repaired := b.check(CheckOptions{})
			if repaired.Sound() || repaired.Reopened == 0 || !db.IsDatabase(repaired.Copy) {
				t.Fatalf("the repair gives %+v", repaired)
			}
			if view := b.view(root); view.State != Open || len(view.Decisions) != 1 || view.Decisions[0].ID != note.ID {
				t.Errorf("the root is %+v", view)
			}
			if again := b.check(CheckOptions{}); !again.Sound() {
				t.Errorf("a second check gives %+v", again)
			}
			b.certificate(other)
			b.prove(root, SolveOptions{})
		})
	}
}

func TestCheckCorrectsALengthAndReopensNothing(t *testing.T) {
	b, root, random := newBench(t), opening(t, wonByForce), rand.New(rand.NewPCG(3, 4))
	proven := b.prove(root, SolveOptions{})
	for round := range 6 {
		wrong := b.descend(root, round/2, random)
		if b.view(wrong).Plies <= 2 {
			continue
		}
		// Through the ledger, so that the parents take the false length up.
		position := wrong.Line.End()
		b.change(func(l *ledger) {
			win := l.winsOf(position.Key())[0]
			win.Plies, win.Quiet = win.Plies-2, 1
			l.setWins(position.Key(), wins{win})
		})
		repaired := b.check(CheckOptions{})
		if len(repaired.Wrong) == 0 || repaired.Reopened != 0 || repaired.Corrected == 0 {
			t.Fatalf("%s: got %+v", describe(wrong), repaired)
		}
		if plies := b.view(root).Plies; plies != proven.Plies || b.certificate(root).Plies != plies {
			t.Fatalf("%s: the root had %d plies, and now %d", describe(wrong), proven.Plies, plies)
		}
	}
}

func TestCheckTakesBackAllThatAFalseWinLedTo(t *testing.T) {
	b, lost := newBench(t), opening(t, lostByForce)
	position := lost.Line.End()
	above := Target{Line: board.Line{Start: lost.Line.Start, Moves: lost.Line.Moves[:len(lost.Line.Moves)-1]}, Winner: lost.Winner.Other()}
	b.change(func(l *ledger) {
		l.addWin(position.Key(), db.Win{Move: position.Moves()[0], Plies: 20, Quiet: 1, Haste: 1, Trust: db.Proven, Gate: db.ProofGate})
		l.addBound(db.Bound{Position: keysOf(positionsOn(above.Line))[len(above.Line.Moves)], Winner: above.Winner, AtLeast: db.Never, Derived: true})
	})
	if repaired := b.check(CheckOptions{}); len(repaired.Wrong) != 1 || repaired.Wrong[0].Position.Key() != position.Key() {
		t.Fatalf("got %+v", repaired)
	}
	if b.view(lost).State != Open || b.view(above).State != Open {
		t.Errorf("the false win is %s, and the refutation that rested on it %s", b.view(lost).State, b.view(above).State)
	}
}

func TestCheckHoldsAWinToTheHighestClockThatItClaims(t *testing.T) {
	b, target := newBench(t), ending(t, "8/8/8/8/8/1p6/8/R7 w")
	b.prove(target, SolveOptions{})
	b.tamper(target, func(_ board.Position, ws wins) wins { ws[0].Quiet--; return ws[:1] })
	if found := b.check(CheckOptions{}); len(found.Wrong) != 1 || !strings.Contains(found.Wrong[0].Why, "50-move") || found.Corrected != 1 {
		t.Errorf("got %+v", found)
	}
}

func TestCheckReopensAClaimThatRestsOnAWrongProof(t *testing.T) {
	b, root := newBench(t), opening(t, wonByForce)
	b.prove(root, SolveOptions{})
	below := b.descend(root, 1, rand.New(rand.NewPCG(5, 6)))
	b.tamper(root, func(_ board.Position, ws wins) wins {
		ws[0].Trust, ws[0].Gate = db.Claimed, db.MinimaxGate
		return ws[:1]
	})
	b.tamper(below, func(_ board.Position, ws wins) wins { ws[0].Move = board.NoMove; return ws[:1] })
	b.check(CheckOptions{})
	position := root.Line.End()
	b.change(func(l *ledger) {
		if left := l.winsOf(position.Key()); len(left) > 0 {
			t.Errorf("the root keeps %+v", left)
		}
	})
}

func TestCheckKeepsWhatRestsOnMissingTables(t *testing.T) {
	options, target := withTables(t, "KvR"), ending(t, intoRookEnding)
	b := newBenchWith(t, options)
	b.prove(target, SolveOptions{})
	for name, lacking := range map[string]Options{"off": {}, "empty": {Tablebase: t.TempDir()}} {
		b.restartWith(lacking)
		got := b.check(CheckOptions{})
		if got.Sound() || got.Unchecked == 0 || !errors.Is(got.Lacking, ErrTablesMissing) || len(got.Wrong) > 0 || got.Copy != "" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	b.restartWith(options)
	if got := b.check(CheckOptions{}); !got.Sound() || got.Positions == 0 {
		t.Errorf("with the tables back: %+v", got)
	}
}

func TestCheckReportsButDoesNotRepairDuringARun(t *testing.T) {
	b, target := newBench(t), ending(t, "8/8/8/8/8/1p6/8/R7 w")
	b.prove(target, SolveOptions{})
	b.tamper(target, func(_ board.Position, ws wins) wins { ws[0].Move = board.NoMove; return ws })
	must(t, b.exclusively(t.Context(), Watcher{}, func(context.Context, *reporter) error {
		if found, err := b.Check(t.Context(), CheckOptions{}); !errors.Is(err, ErrLocked) || len(found.Wrong) != 1 || found.Copy != "" {
			t.Errorf("got %+v, %v", found, err)
		}
		return nil
	}))
	b.check(CheckOptions{})
}
