package model

import (
	"math/rand/v2"
	"testing"

	"lastpiece/board"
	"lastpiece/solverctl/analysis"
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
	wins := func(plies board.Plies) analysis.Verdict { return analysis.Win(board.White, plies) }
	loses := func(plies board.Plies) analysis.Verdict { return analysis.Win(board.Black, plies) }
	draw := analysis.Verdict{Outcome: board.Draw}
	for _, test := range []struct {
		best, tried analysis.Verdict
		tone        tone
		remark      string
	}{
		{wins(10), wins(10), Praise, "e4 also wins, just as fast."},
		{wins(10), wins(16), Praise, "e4 also wins, 3 moves longer."},
		{wins(8), wins(8), Praise, "e4 also wins, even 1 move sooner."},
		{wins(10), analysis.Verdict{}, Neutral, "The prover could not settle e4 in time."},
		{wins(10), draw, Blame, "e4 only draws."},
		{wins(10), loses(31), Blame, "e4 loses to 1...b5: Black wins by move 16."},
		{draw, draw, Praise, "e4 holds the draw."},
		{loses(31), loses(31), Praise, "e4 holds out just as long."},
		{loses(31), loses(27), Blame, "e4 loses 2 moves sooner."},
	} {
		trial := analysis.Trial{
			Analysis: analysis.Analysis{Position: position, Verdict: test.best},
			Tried:    analysis.Move{Move: move("e2e4"), Verdict: test.tried}, Refutation: []board.Move{move("b7b5")},
		}
		if tone, remark := Judge(solution.View{Result: proven(10)}, trial); tone != test.tone || remark != test.remark {
			t.Errorf("got %d and %q, want %d and %q", tone, remark, test.tone, test.remark)
		}
	}
}
