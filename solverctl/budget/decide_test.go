package budget

import (
	"testing"

	"pgregory.net/rapid"

	"lastpiece/board/proof"
	"lastpiece/enginepool/uci"
)

// rules has round figures, so that tuning the built-in presets changes no test of the rules.
var rules = Preset{
	Nodes: 1000, Extension: 4, WideLines: 6, WideShare: 0.1, NarrowLines: 3, NarrowShare: 0.5,
	Progress: 100, StallGrowth: 2, StallDepths: 6, Promising: 300, OnlyMoveLead: 1500, OnlyMoveDepth: 8,
	LongestClaim: 29, DepthPerMove: 1,
}

func cp(value uci.Centipawns) uci.Score { return uci.Score{Centipawns: value} }

func mate(value uci.MateMoves) uci.Score { return uci.Score{Mate: value} }

func at(nodes proof.Nodes, depth uci.Depth, scores ...uci.Score) uci.Report {
	report := uci.Report{Nodes: nodes}
	for _, score := range scores {
		report.Lines = append(report.Lines, uci.Line{Score: score, Depth: depth})
	}
	return report
}

func TestDecide(t *testing.T) {
	type reports = []uci.Report
	stop, goOn := Decision{Action: Stop}, Decision{GoOn, 1, 4000}
	for name, test := range map[string]struct {
		lines    int
		promised uci.MateMoves
		reports  reports
		want     Decision
	}{
		"starts wide":               {0, 0, nil, Decision{GoOn, 6, 100}},
		"narrows":                   {6, 0, reports{at(100, 5, cp(0))}, Decision{Narrow, 3, 500}},
		"narrows to one":            {3, 0, reports{at(500, 7, cp(0))}, Decision{Narrow, 1, 4000}},
		"a mate narrows at once":    {6, 0, reports{at(50, 5, mate(9))}, Decision{Narrow, 1, 4000}},
		"never widens":              {1, 0, reports{at(50, 5, mate(9)), at(60, 6, cp(900))}, goOn},
		"uses the usual effort":     {1, 0, reports{at(100, 5, cp(0)), at(999, 12, cp(0))}, goOn},
		"stops when stalled":        {1, 0, reports{at(500, 9, cp(400)), at(1000, 10, cp(499))}, stop},
		"stalls by depth too":       {1, 0, reports{at(900, 9, cp(400)), at(1000, 15, cp(400))}, stop},
		"extends on progress":       {1, 0, reports{at(500, 9, cp(400)), at(1000, 10, cp(500))}, goOn},
		"small steps add up":        {1, 0, reports{at(400, 8, cp(400)), at(500, 9, cp(460)), at(1000, 10, cp(520))}, goOn},
		"not when unpromising":      {1, 0, reports{at(500, 9, cp(0)), at(1000, 10, cp(299))}, stop},
		"never past the cap":        {1, 5, reports{at(500, 9, cp(400)), at(4000, 10, cp(900))}, stop},
		"looks for a shorter win":   {1, 0, reports{at(200, 12, mate(9)), at(399, 13, mate(9))}, goOn},
		"again after finding one":   {1, 0, reports{at(200, 12, mate(9)), at(400, 13, mate(8))}, goOn},
		"settles for the win":       {1, 0, reports{at(200, 12, mate(9)), at(400, 13, mate(9))}, stop},
		"deepens a shallow mate":    {1, 0, reports{at(200, 12, mate(20)), at(2000, 19, mate(20))}, goOn},
		"not one too long to claim": {1, 0, reports{at(200, 12, mate(40)), at(1000, 19, mate(40))}, stop},
		"hunts a promised mate":     {1, 7, reports{at(200, 12, mate(9)), at(3000, 20, mate(9))}, goOn},
		"until it is found":         {1, 9, reports{at(200, 12, mate(9)), at(3000, 20, mate(9))}, stop},
		"only move":                 {6, 0, reports{at(50, 8, cp(100), mate(-5))}, stop},
		"only move by its lead":     {6, 0, reports{at(50, 8, cp(100), cp(-1400))}, stop},
		"not yet an only move":      {6, 0, reports{at(50, 7, cp(100), mate(-5))}, Decision{GoOn, 6, 100}},
		"a rival is near":           {6, 0, reports{at(50, 8, cp(100), cp(-1399))}, Decision{GoOn, 6, 100}},
	} {
		search := Search{Reports: test.reports, Lines: test.lines, Promised: test.promised}
		if len(test.reports) > 0 {
			search.Spent = search.latest().Nodes
		}
		if got := rules.Decide(search); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestEverySearchNarrowsAndEnds(t *testing.T) {
	score := rapid.OneOf(rapid.Map(rapid.Int32Range(-3000, 3000), func(v int32) uci.Score { return cp(uci.Centipawns(v)) }),
		rapid.Map(rapid.Int16Range(-40, 40), func(v int16) uci.Score { return mate(uci.MateMoves(v)) }))
	rapid.Check(t, func(t *rapid.T) {
		preset := rules.Deeper(rapid.IntRange(-1, 5).Draw(t, "step"))
		preset.WideLines, preset.NarrowLines = rapid.IntRange(1, 9).Draw(t, "wide"), rapid.IntRange(1, 9).Draw(t, "narrow")
		search := Search{Promised: uci.MateMoves(rapid.IntRange(0, 20).Draw(t, "promised"))}
		for next := preset.Decide(search); next.Action != Stop; next = preset.Decide(search) {
			if next.Until <= search.Spent || next.Until > 4*64*rules.Nodes || next.Lines < 1 || search.Lines > 0 && next.Lines > search.Lines {
				t.Fatalf("%+v after %+v", next, search)
			}
			search.Lines = next.Lines
			search.Spent = min(next.Until, search.Spent+search.Spent/2+10)
			search.Reports = append(search.Reports,
				at(search.Spent, uci.Depth(len(search.Reports)+1), rapid.SliceOfN(score, 1, next.Lines).Draw(t, "scores")...))
		}
	})
}

func TestTrust(t *testing.T) {
	if !rules.Trusts(mate(12), 12) || rules.Trusts(mate(12), 11) || rules.Trusts(mate(30), 99) ||
		rules.Trusts(mate(-2), 99) || rules.Trusts(cp(9000), 99) {
		t.Error("only a short enough win at enough depth is trusted")
	}
}
