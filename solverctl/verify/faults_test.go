package verify_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/internal/shareddata"
	"lastpiece/solverctl/exchange/certificate"
	"lastpiece/solverctl/verify"
)

func taskOf(t *testing.T, text string) verify.Task {
	t.Helper()
	certificate, err := certificate.Read(t.Context(), strings.NewReader(text), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return verify.Task{Root: certificate.Root, Winner: certificate.Winner, Strategy: certificate.Reader()}
}

// Black's bishop is shut in. White gives the rook away on a8, and is then stalemated.
const good = `proof 1
variant antichess
fen 8/1b1p4/p1pP4/P1P5/8/8/8/7R b - - 0 1
winner white
b7/3p4/p1pP4/P1P5/8/8/8/7R w - -	h1h8
2b5/3p4/p1pP4/P1P5/8/8/8/7R w - -	h1h8
7R/1b1p4/p1pP4/P1P5/8/8/8/8 w - -	h8a8
`

func TestPlantedFaults(t *testing.T) {
	if proof := mustPass(t, taskOf(t, good)); proof.Plies != 5 || proof.DTZ != 5 || proof.Positions != 3 {
		t.Fatalf("the good certificate gives %+v", proof)
	}
	mustPass(t, taskOf(t, strings.Replace(good, "0 1", "95 1", 1)))

	const takesTheBishop = "h8g8\nb5R1/3p4/p1pP4/P1P5/8/8/8/8 w - -\tg8a8\n2b3R1/3p4/p1pP4/P1P5/8/8/8/8 w - -\tg8c8"
	for _, test := range []struct {
		name, old, planted string
		fault              verify.Fault
		says, refereeSays  string
	}{
		{"a missing defence", "2b5/", "# 2b5/", verify.NoMove, "after 1...Bc8, the game goes on", "no move for 2b5"},
		{"an illegal move", "h8a8", "h8g7", verify.IllegalMove, "after 1...Ba8 2.Rh8 Bb7, h8g7 is not legal", "illegal move"},
		{"an unfinished leaf", "h8a8", "h8g8", verify.NoMove, "after 1...Ba8 2.Rh8 Bb7 3.Rg8 Ba8, the game goes on", "no move for"},
		{"a leaf won by the other side", "h8a8", takesTheBishop, verify.Lost, "3.Rg8 Ba8 4.Rxa8#, the game is won by Black", "not won by white"},
		{"a cycle", "h8a8", "h8h1", verify.Repetition, "after 1...Ba8 2.Rh8 Bb7 3.Rh1 Ba8, the position repeats", "repeats"},
		{"a 50-move draw", "0 1", "96 1", verify.FiftyMoves, "2.Rh8 Bb7 3.Ra8, the game is drawn by the 50-move rule", "50-move"},
	} {
		t.Run(test.name, func(t *testing.T) {
			text := strings.Replace(good, test.old, test.planted, 1)
			if rejection := mustReject(t, taskOf(t, text), test.fault); !strings.Contains(rejection.Error(), test.says) {
				t.Errorf("got %q, want %q", &rejection, test.says)
			}
			t.Run("and the referee agrees", func(t *testing.T) {
				path := filepath.Join(t.TempDir(), "proof.txt")
				if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
				if verdict := shareddata.RefereeProof(t, path); verdict.OK || !strings.Contains(verdict.Why, test.refereeSays) {
					t.Errorf("the referee says %+v", verdict)
				}
			})
		})
	}
}

func TestEveryPositionOfARealProofIsNeeded(t *testing.T) {
	task, strategy := provenTask(t, "e4", board.Black)
	tried := 0
	for key, win := range mustPass(t, task).Wins() {
		tried++
		if tried%29 != 0 {
			continue
		}
		delete(strategy, key)
		if end := mustReject(t, task, verify.NoMove).Line.End(); end.Key() != key {
			t.Fatalf("the line leads to %s", end.FEN())
		}
		strategy[key] = board.NewMove(win.Move.From(), win.Move.To(), board.Pawn)
		mustReject(t, task, verify.IllegalMove)
		strategy[key] = win.Move
	}
}

func TestEndsThatAreNotWins(t *testing.T) {
	for _, test := range []struct {
		name      string
		variant   board.Variant
		fen, move string
		fault     verify.Fault
	}{
		{"stalemating in antichess", board.Antichess, "8/p7/8/P7/8/8/8/8 w", "a6", verify.Lost},
		{"stalemating in atomic", board.Atomic, "k7/8/8/1Q6/8/8/8/7K w", "Qb6", verify.Drawn},
		{"opposite bishops", board.Antichess, "7b/8/8/8/8/8/2p5/1B6 w", "Bxc2", verify.Drawn},
		{"too little to mate", board.Atomic, "7k/8/8/3n4/8/8/8/K2R4 w", "Rxd5", verify.Drawn},
	} {
		line := lineOf(t, test.variant, test.fen, test.move)
		task := verify.Task{Root: line.Start, Winner: board.White, Strategy: verify.Moves{line.Start.Key(): line.Moves[0]}}
		if rejection := mustReject(t, task, test.fault); len(rejection.Line.Moves) != 1 {
			t.Errorf("%s: %v", test.name, &rejection)
		}
		mustReject(t, verify.Task{Root: line.End(), Winner: board.White}, test.fault)
	}
}

func TestAQuietMoveIsIllegalWhileACaptureIsOn(t *testing.T) {
	root := lineOf(t, board.Antichess, "", "e3 b5").End()
	move, _ := board.ParseUCI("a2a3")
	mustReject(t, verify.Task{Root: root, Winner: board.White, Strategy: verify.Moves{root.Key(): move}}, verify.IllegalMove)
}

func TestStatedLengthsAreChecked(t *testing.T) {
	task, _ := provenTask(t, "e4", board.Black)
	facts := maps.Collect(mustPass(t, task).Wins())
	task.Strategy = chooser(func(position *board.Position) proof.Win { return facts[position.Key()] })
	tried := 0
	for key, win := range mustPass(t, task).Wins() {
		tried++
		if tried%29 != 1 {
			continue
		}
		for _, lie := range []proof.Win{
			{Move: win.Move, Plies: win.Plies - 1, DTZ: win.DTZ}, {Move: win.Move, Plies: win.Plies, DTZ: win.DTZ - 1},
		} {
			facts[key] = lie
			if lie.Plies == 0 || lie.DTZ == 0 {
				continue
			}
			if end := mustReject(t, task, verify.WrongLength).Line.End(); end.Key() != key {
				t.Fatalf("the line leads to %s", end.FEN())
			}
		}
		facts[key] = proof.Win{Move: win.Move, Plies: win.Plies + 2, DTZ: win.DTZ + 1}
		mustPass(t, task)
		facts[key] = win
	}
}
