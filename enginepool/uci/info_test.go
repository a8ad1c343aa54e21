package uci

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"lastpiece/board"
)

func collect(position board.Position, width int, output string) (reports []Report, err error) {
	c := collector{position: position, allowed: position.Moves(), width: width, deliver: func(r Report) { reports = append(reports, r) }}
	for line := range strings.Lines(output) {
		if err := c.add(strings.Fields(line)); err != nil {
			return reports, err
		}
	}
	c.flush()
	return reports, nil
}

func TestReportsFromInfoLines(t *testing.T) {
	start := board.Start(board.Antichess)
	for name, test := range map[string]struct {
		width        int
		output, want string
	}{
		"plain":              {1, "depth 3 seldepth 4 score cp -15 nodes 9 nps 1 pv e2e3 b7b5", "-0.15 e2e3 b7b5;"},
		"any order":          {1, "pv e2e3 score mate -3 depth 3", "#-3 e2e3;"},
		"unknown words":      {1, "depth 3 score cp 5 wdl 1 2 3 shiny pv e2e3", "+0.05 e2e3;"},
		"text is not read":   {1, "string depth x score cp 5 pv e2e3", ""},
		"no line":            {1, "depth 3 currmove e2e3 currmovenumber 1", ""},
		"bound":              {1, "depth 3 score mate 5 lowerbound pv e2e3", ""},
		"mate 0":             {1, "depth 0 score mate 0 pv e2e3", ""},
		"huge score":         {1, "score cp 2000000000 pv e2e3", "+1000.00 e2e3;"},
		"illegal tail":       {1, "score cp 1 pv e2e3 b7b5 a2a3 b5b4", "+0.01 e2e3 b7b5;"},
		"two lines":          {2, "multipv 1 score cp 2 pv e2e3\nmultipv 2 score cp 1 pv b2b3", "+0.02 e2e3,+0.01 b2b3;"},
		"fewer than asked":   {2, "score cp 2 pv e2e3\nscore cp 3 pv b2b3", "+0.02 e2e3;+0.03 b2b3;"},
		"a move twice":       {2, "multipv 1 score cp 2 pv e2e3\nmultipv 2 score cp 1 pv e2e3", "+0.02 e2e3;"},
		"second after bound": {2, "multipv 1 score cp 2 upperbound pv e2e3\nmultipv 2 score cp 1 pv b2b3", ""},
	} {
		reports, err := collect(start, test.width, test.output)
		got := ""
		for _, report := range reports {
			var lines []string
			for _, line := range report.Lines {
				lines = append(lines, line.Score.String()+" "+board.Line{Moves: line.Moves}.UCI())
			}
			got += strings.Join(lines, ",") + ";"
		}
		if err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestNonsenseIsAnError(t *testing.T) {
	for _, output := range []string{
		"depth", "depth -1", "depth 99999", "score cp", "score cp 1.5", "score mate 40000", "nodes -1",
		"nodes 99999999999999999999", "multipv 0", "score cp 1 pv e2e5",
	} {
		if _, err := collect(board.Start(board.Antichess), 1, output); err == nil {
			t.Errorf("%q was accepted", output)
		}
	}
}

func TestScoresAreOrdered(t *testing.T) {
	rising := []Score{
		{Mate: -1}, {Mate: -maxMate}, {Centipawns: -maxCentipawns}, {}, {Centipawns: maxCentipawns}, {Mate: maxMate}, {Mate: 1},
	}
	sorted := slices.Clone(rising)
	slices.Reverse(sorted)
	slices.SortFunc(sorted, Score.Compare)
	if diff := cmp.Diff(rising, sorted); diff != "" {
		t.Error(diff)
	}
	if high, low := (Score{Mate: 9}).Pawns(20), (Score{Centipawns: -150}).Pawns(20); high != 20 || low != -1.5 {
		t.Errorf("heights in a plot: %v and %v", high, low)
	}
}

func FuzzInfo(f *testing.F) {
	f.Add("depth 3 seldepth 4 multipv 1 score cp -15 nodes 9 pv e2e3 b7b5 f1b5\nmultipv 2 score mate 3 upperbound pv a2a3")
	f.Add("string hello\nscore mate 0\npv e7e8k")
	f.Fuzz(func(t *testing.T, output string) {
		start := board.Start(board.Antichess)
		reports, _ := collect(start, 2, output)
		for _, report := range reports {
			if len(report.Lines) == 0 {
				t.Fatal("an empty report")
			}
			for _, line := range report.Lines {
				position := start
				for _, move := range line.Moves {
					if !slices.Contains(position.Moves(), move) {
						t.Fatalf("%s is illegal in %s", move, position.FEN())
					}
					position.Play(move)
				}
				if len(line.Moves) == 0 || line.Depth < 0 || line.Score.Plies() < 0 || line.Score.Compare(Score{Mate: 1}) > 0 {
					t.Fatalf("impossible line %+v", line)
				}
			}
		}
	})
}

func FuzzOption(f *testing.F) {
	f.Add("name Skill Level type spin default 20 min -20 max 20", "7")
	f.Add("name UCI_Variant type combo default chess var chess var antichess", "ANTICHESS")
	f.Fuzz(func(t *testing.T, declaration, value string) {
		declared, ok := parseOption(strings.Fields(declaration))
		if !ok || checkText(value) != nil {
			return
		}
		if sent, _ := declared.accept(value); declared.name == "" || strings.ContainsAny(declared.name+sent, "\r\n") {
			t.Fatalf("would send %q = %q", declared.name, sent)
		}
	})
}
