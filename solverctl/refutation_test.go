package solverctl

import (
	"math/rand/v2"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool"
)

// The commands, the API and the window all take their refutations from a View's rows.
func TestEveryRefutationWinsByTheTables(t *testing.T) {
	options := withTables(t, "KvRP")
	folder, err := OpenTableFolder(options)
	must(t, err)
	defer folder.Close()
	random, named, drawn := rand.New(rand.NewPCG(14, 2)), 0, 0
	withThem, without := newBenchWith(t, options), newBench(t)
	for round := range 400 {
		target := ending(t, "8/6p1/4K3/8/7r/8/8/8 b")
		if round > 0 {
			target.Line.Start = randomEnding(random, 3, []board.Role{board.King, board.Rook, board.Pawn})
			target.Winner = target.Line.Start.Turn()
		}
		benches := []*bench{withThem}
		if round%8 == 0 {
			for _, winner := range []board.Color{board.White, board.Black} {
				for _, move := range target.Line.Start.Moves() {
					without.askProver(Target{Line: target.Line.Then(move), Winner: winner}, enginepool.Question{Budget: 300})
				}
			}
			benches = append(benches, without)
		}
		for _, b := range benches {
			for _, row := range b.view(target).Rows {
				for _, reply := range []board.Move{row.Refutation, row.Defence} {
					if reply == board.NoMove {
						continue
					}
					line := target.Line.Then(row.Move, reply)
					got, _ := folder.Probe(t.Context(), new(line.End()))
					switch {
					case got.Result == enginepool.EndingUnknown:
					case got.Result == enginepool.EndingWin, reply == row.Refutation && got.Result != enginepool.EndingLoss:
						t.Errorf("%s, %s: the tables say %v", line.Start.FEN(), line, got)
					case reply == row.Refutation:
						named++
					default:
						drawn++
					}
				}
			}
		}
	}
	if named < 50 || drawn < 10 {
		t.Errorf("only %d refutations and %d other defences were checked", named, drawn)
	}
}

func TestAnOverrideSaysWhatBecameOfIt(t *testing.T) {
	for move, want := range map[string]string{"Qg4": "2. Qg4 is refuted by 2", "Ba6": "where the shortest known win is #"} {
		b, target := newBench(t), opening(t, "e3 g6")
		b.prove(target, SolveOptions{})
		b.decide(target, Ruling{Action: Override, Move: moveIn(t, target, move)})
		b.solve(target, SolveOptions{})
		outcomes, err := b.Overrides(t.Context(), target)
		if must(t, err); len(outcomes) != 1 || !strings.Contains(outcomes[0].String(), want) {
			t.Errorf("%s: got %v", move, outcomes)
		}
	}
}
