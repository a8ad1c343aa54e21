package verify_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/verify"
)

// wanderingKings has thousands of positions, many of which come at a low clock first and at a high one later.
// White's king steps aside four times, which leads to known wins.
func wanderingKings(t *testing.T, slow proof.Win) verify.Task {
	aside := func(position *board.Position) (move board.Move, arrived bool) {
		king := position.Side(board.White).First()
		return board.NewMove(king, king-1, board.NoRole), king.File() == 3
	}
	return verify.Task{
		Root: lineOf(t, board.Antichess, "k3k3/7p/8/8/8/8/8/7K b", "").Start, Winner: board.White,
		Strategy: chooser(func(position *board.Position) proof.Win {
			if move, arrived := aside(position); !arrived {
				return proof.Win{Move: move}
			}
			return proof.Win{}
		}),
		Known: chooser(func(position *board.Position) proof.Win {
			win := proof.Win{Plies: 100, DTZ: 99}
			if position.Clock() > 1 {
				win = slow
			}
			win.Move, _ = aside(position)
			return win
		}),
	}
}

// findings is all that a check says, as text.
func findings(t *testing.T, task verify.Task) (text string, _ error) {
	proof, err := verify.Check(t.Context(), task)
	if err != nil {
		return err.Error(), err
	}
	lines := fmt.Append(nil, proof.Move, proof.Plies, proof.DTZ, proof.Positions, proof.KnownLeaves)
	for key, win := range proof.Wins() {
		if found, _ := proof.Win(new(key.Position())); found != win {
			t.Fatalf("%v is listed, and %v found", win, found)
		}
		lines = fmt.Appendln(key.AppendPacked(lines), win)
	}
	return string(lines), nil
}

func TestTheVerdictDoesNotDependOnTheMemory(t *testing.T) {
	sound := wanderingKings(t, proof.Win{Plies: 200, DTZ: 1})
	var last board.Key
	for key := range mustPass(t, sound).Wins() {
		last = key
	}
	gap := sound
	gap.Pins = verify.Moves{last: board.NewMove(1, 63, board.NoRole)}
	for name, test := range map[string]struct {
		task  verify.Task
		holds bool
	}{"sound": {sound, true}, "an illegal move at the end": {gap, false}, "a draw": {wanderingKings(t, proof.Win{Plies: 200, DTZ: 92}), false}} {
		want, err := findings(t, test.task)
		if (err == nil) != test.holds {
			t.Fatalf("%s: %v", name, err)
		}
		test.task.Space = spill.NewSpace(spill.Limits{Bytes: 1, Folder: t.TempDir()})
		if got, _ := findings(t, test.task); got != want {
			t.Errorf("%s: got %.200q, want %.200q", name, got, want)
		}
		test.task.Space.Close()
	}
}

func TestAFailedDiskIsNoVerdict(t *testing.T) {
	task, missing := wanderingKings(t, proof.Win{Plies: 200, DTZ: 1}), filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	task.Space = spill.NewSpace(spill.Limits{Bytes: 1, Folder: missing})
	if _, err := verify.Check(t.Context(), task); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
