package verify_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"sync"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/verify"
)

// sharedOracle is a table for two goroutines, which may be given a fault.
type sharedOracle struct {
	sync.Mutex
	*oracle
	tooShort, wrongMoves bool
}

func (o *sharedOracle) WithContext(context.Context) enginepool.Endgames { return o }

func (o *sharedOracle) Probe(position *board.Position) enginepool.Ending {
	o.Lock()
	defer o.Unlock()
	ending := o.oracle.Probe(position)
	if o.tooShort && ending.Plies > 2 {
		ending.Plies = 2
	}
	return ending
}

func (o *sharedOracle) WinningMoves(position *board.Position) []board.Move {
	if o.wrongMoves {
		return position.Moves()[:1]
	}
	o.Lock()
	defer o.Unlock()
	return o.oracle.WinningMoves(position)
}

// unordered is all that a check says but the order of its wins, and the middle one of those.
func unordered(t *testing.T, task verify.Task) (figures string, wins map[board.Key]proof.Win, middle board.Key) {
	task.Space = spill.NewSpace(spill.Limits{Bytes: 1, Folder: t.TempDir()})
	defer task.Space.Close()
	checked, err := verify.Check(t.Context(), task)
	if err != nil {
		return err.Error(), nil, middle
	}
	wins = map[board.Key]proof.Win{}
	for key := range checked.Wins() {
		if wins[key], _ = checked.Win(new(key.Position())); len(wins) == int(checked.Positions/2) {
			middle = key
		}
	}
	return fmt.Sprint(checked.Move, checked.Plies, checked.DTZ, checked.Positions, checked.Stored, checked.Complete()), wins, middle
}

// bothWays requires that a second thread changes nothing but the order of the wins.
func bothWays(t *testing.T, task verify.Task) (holds, reordered bool) {
	t.Helper()
	task.PlayOut = true
	want, wantWins, wantMiddle := unordered(t, task)
	task.TwoThreads = true
	got, wins, middle := unordered(t, task)
	if got != want || !maps.Equal(wins, wantWins) {
		t.Fatalf("%s: got %s with %d wins, want %s with %d", task.Root.FEN(), got, len(wins), want, len(wantWins))
	}
	return wins != nil, middle != wantMiddle
}

func TestASecondThreadAgreesAtAnyClockAndOnFaultyTables(t *testing.T) {
	for name, table := range map[string]*sharedOracle{"sound": {}, "too short": {tooShort: true}, "wrong moves": {wrongMoves: true}} {
		random, strategy, rejected := rand.New(rand.NewPCG(5, 5)), newOracle(6, 0), 0
		table.oracle = newOracle(6, 3)
		for range 200 {
			root := smallPosition(random)
			if random.IntN(2) == 0 {
				root = root.WithClock(0)
			}
			first, _ := strategy.Choose(&root)
			if first.Move == board.NoMove {
				continue
			}
			if random.IntN(2) == 0 {
				root.Play(first.Move)
			}
			if holds, _ := bothWays(t, verify.Task{Root: root, Winner: board.White, Strategy: strategy, Endgames: table}); !holds {
				rejected++
			}
		}
		if (rejected > 0) != table.wrongMoves {
			t.Errorf("%s: %d were rejected", name, rejected)
		}
	}
}

// lastPiece is a table of the wins by the offer of White's last piece.
type lastPiece struct {
	*sharedOracle
	// upToClock is the highest clock at which it answers.
	upToClock board.Plies
}

func (l lastPiece) WithContext(context.Context) enginepool.Endgames { return l }

func (l lastPiece) Probe(position *board.Position) enginepool.Ending {
	if position.Side(board.White).Count() > 1 || position.Clock() > l.upToClock {
		return enginepool.Ending{}
	}
	return l.sharedOracle.Probe(position)
}

func TestASecondThreadTakesTheEndingsOfARealProof(t *testing.T) {
	task, _ := provenTask(t, "e3 Na6", board.White)
	// With a table that answers only now and then, both threads come to the same positions.
	task.Endgames = lastPiece{&sharedOracle{oracle: newOracle(2, 32)}, 0}
	bothWays(t, task)
	task.Endgames = lastPiece{&sharedOracle{oracle: newOracle(2, 32)}, 1}
	if holds, reordered := bothWays(t, task); !holds || !reordered {
		t.Errorf("holds: %t, with its endings last: %t", holds, reordered)
	}
}

// endless is a table whose every win takes as long as it is let.
type endless struct {
	lastPiece
	ctx context.Context
}

func (e endless) WithContext(ctx context.Context) enginepool.Endgames {
	return endless{e.lastPiece, ctx}
}

func (e endless) WinningMoves(*board.Position) []board.Move {
	<-e.ctx.Done()
	return nil
}

func TestProgressCanStopACheckThatWaitsForItsEndings(t *testing.T) {
	// This proof is too small for the first goroutine to report before it waits.
	task, _ := provenTask(t, "e3 d5", board.White)
	ctx, stop := context.WithCancel(t.Context())
	task.Endgames, task.PlayOut, task.TwoThreads = endless{lastPiece: lastPiece{&sharedOracle{oracle: newOracle(2, 32)}, 1}}, true, true
	task.Progress = func(board.Positions) { stop() }
	if _, err := verify.Check(ctx, task); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
