package solution_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/internal/fixture"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
)

// The commands, the API and the window all take their refutations from a View's rows.
func TestEveryRefutationWinsByTheTables(t *testing.T) {
	fixture.SkipIfRacing(t)
	options := workbenchtest.WithTables(t, "KvRP")
	folder, err := tables.Open(options.TableConfig())
	workbenchtest.Must(t, err)
	defer folder.Close()
	random, named, drawn := rand.New(rand.NewPCG(14, 2)), 0, 0
	withThem, without := workbenchtest.NewBenchWith(t, options), workbenchtest.NewBench(t)
	for round := range 400 {
		target := workbenchtest.Ending(t, "8/6p1/4K3/8/7r/8/8/8 b")
		if round > 0 {
			target.Line.Start = workbenchtest.RandomEnding(random, 3, []board.Role{board.King, board.Rook, board.Pawn})
			target.Winner = target.Line.Start.Turn()
		}
		benches := []*workbenchtest.Bench{withThem}
		if round%8 == 0 {
			for _, winner := range []board.Color{board.White, board.Black} {
				for _, move := range target.Line.Start.Moves() {
					without.AskProver(solution.Target{Line: target.Line.Then(move), Winner: winner}, enginepool.Question{Budget: 300})
				}
			}
			benches = append(benches, without)
		}
		for _, b := range benches {
			for _, row := range b.View(target).Rows {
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
	fixture.SkipIfRacing(t)
	for move, want := range map[string]string{"Qg4": "2. Qg4 is refuted by 2", "Ba6": "where the shortest known win is #"} {
		b, target := workbenchtest.NewBench(t), workbenchtest.Opening(t, "e3 g6")
		b.Prove(target, search.SolveOptions{})
		b.Decide(target, review.Ruling{Action: record.Override, Move: workbenchtest.MoveIn(t, target, move)})
		b.Solve(target, search.SolveOptions{})
		outcomes, err := b.Review.Overrides(t.Context(), target)
		workbenchtest.Must(t, err)
		if len(outcomes) != 1 || !strings.Contains(outcomes[0].String(), want) {
			t.Errorf("%s: got %v", move, outcomes)
		}
	}
}
