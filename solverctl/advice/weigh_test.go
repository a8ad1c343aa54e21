package advice

import (
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool/uci"
	"lastpiece/internal/fakeengine"
	"lastpiece/solverctl/guide"
)

func TestTheEngineMustBeClearlyAhead(t *testing.T) {
	pawns := func(n uci.Centipawns) uci.Score { return uci.Score{Centipawns: n} }
	for _, c := range []struct {
		engines, guides uci.Score
		forEngine       bool
	}{
		{pawns(1500), pawns(1400), false}, {pawns(1700), pawns(1400), true}, {pawns(9000), uci.Score{Mate: 30}, false},
		{uci.Score{Mate: 12}, uci.Score{Mate: 12}, true}, {uci.Score{Mate: 13}, uci.Score{Mate: 12}, false},
		{uci.Score{Mate: 30}, pawns(9000), true}, {uci.Score{Mate: -9}, uci.Score{Mate: -2}, false},
	} {
		if verdict := verdictOn(c.engines, c.guides); verdict.ForEngine != c.forEngine {
			t.Errorf("%s against %s: %+v", c.engines, c.guides, verdict)
		}
	}
}

func TestALookAheadSeesWhichMoveLoses(t *testing.T) {
	// Ra2 gives the rook away and wins. After Rb1 the pawn gives itself up instead.
	a, start := newAdviser(t, fakeengine.Real(t)), line(t, "8/8/8/8/8/1p6/8/R7 w - - 0 1", "")
	good, bad := line(t, start.Start.FEN(), "Ra2").Moves[0], line(t, start.Start.FEN(), "Rb1").Moves[0]
	for engines, guided := range map[board.Move]board.Move{good: bad, bad: good} {
		given := Advice{Candidates: []Candidate{{Move: engines, Score: uci.Score{Centipawns: 1500}}}, Follow: true}
		verdict, err := a.Weigh(t.Context(), Question{Line: start}, given, guide.OfStrategy(func(position *board.Position) board.Move {
			return proof.Strategy{start.Start.Key(): guided}[position.Key()]
		}))
		if err != nil || verdict.ForEngine != (engines == good) {
			t.Errorf("the engine's %s against the guide's %s: %+v, %v", engines, guided, verdict, err)
		}
	}
}
