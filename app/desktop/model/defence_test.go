package model

import (
	"math/rand/v2"
	"testing"

	"lastpiece/board"
	"lastpiece/solverctl/solution"
)

func proven(plies board.Plies) solution.Result {
	return solution.Result{State: solution.Proven, Plies: plies}
}

func TestMissedLinesComeBackUntilTheyAreLearnt(t *testing.T) {
	position := board.Start(board.Antichess)
	var rows []solution.Row
	for i, move := range position.Moves() {
		rows = append(rows, solution.Row{Move: move, After: proven(board.Plies(i))})
	}
	missed, misses, dice := board.Line{Start: position, Moves: []board.Move{rows[3].Move}}, Misses{}, rand.New(rand.NewPCG(1, 1))
	timesIn1000 := func(d Defender, move board.Move) (times int) {
		for range 1000 {
			if d.Defend(position, rows, misses, dice) == move {
				times++
			}
		}
		return times
	}
	misses.Record(missed, 0)
	if times := timesIn1000(Random, rows[3].Move); times < 400 {
		t.Errorf("the missed line came %d times", times)
	}
	if times := timesIn1000(Longest, rows[19].Move); times != 1000 {
		t.Errorf("the longest defence came %d times", times)
	}
	misses.Forgive(missed, 0)
	misses.Forgive(missed, 0)
	if times := timesIn1000(Random, rows[3].Move); times < 20 || times > 100 || len(misses) != 0 {
		t.Errorf("the learnt line came %d times, with %v", times, misses)
	}
}

func TestJudge(t *testing.T) {
	position := board.Start(board.Antichess)
	move := func(uci string) board.Move { m, _ := board.ParseUCI(uci); return m }
	view := solution.View{Result: proven(10), Rows: []solution.Row{
		{Move: move("e2e3"), After: proven(9)},
		{Move: move("a2a3"), After: proven(9)},
		{Move: move("b2b3"), After: proven(15)},
		{Move: move("c2c3"), After: solution.Result{State: solution.Claimed, Plies: 3}},
		{Move: move("e2e4"), After: solution.Result{State: solution.Refuted}, Refutation: move("b7b5")},
	}}
	view.Move = move("e2e3")
	for i, want := range []string{
		"e3 is right.", "a3 wins just as fast.", "b3 wins too, but the known win is 3 moves slower.",
		"c3 is not the solution's move, and it is not known whether it wins.", "e4 is refuted by b5.",
	} {
		if right, remark := Judge(position, view, view.Rows[i].Move); remark != want || right != (i < 2) {
			t.Errorf("got %t and %q, want %q", right, remark, want)
		}
	}
}
