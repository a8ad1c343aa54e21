package advice

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
	"lastpiece/internal/fakeengine"
	"lastpiece/solverctl/budget"
)

// forcedWin is lost for White by force, too slowly for the shallowest searches to see.
const forcedWin = "e4 b5 Bxb5 Nf6 Bxd7 Nxe4 Bxe8 Qxd2 Qxd2 Nxd2 Bxf7"

func newAdviser(t *testing.T, engine string) *Adviser {
	t.Helper()
	pool, err := uci.NewPool(uci.Config{Engine: engine, Hash: 4 << 20})
	if err != nil {
		t.Fatal(err)
	}
	store, err := db.Open(filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		pool.Close()
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	})
	preset := budget.Default()
	preset.Nodes, preset.Extension, preset.WideLines, preset.WideShare, preset.DepthPerMove = 10_000, 4, 4, 0.2, 1
	return New(Config{Pool: pool, Preset: preset, Store: store})
}

func line(t *testing.T, fen, moves string) board.Line {
	t.Helper()
	start := board.Start(board.Antichess)
	var err error
	if fen != "" {
		if start, err = board.ParseFEN(board.Antichess, fen); err != nil {
			t.Fatal(err)
		}
	}
	parsed, err := board.ParseLine(start, moves)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func advise(t *testing.T, a *Adviser, question Question) Advice {
	t.Helper()
	advice, err := a.Advise(t.Context(), question)
	if err != nil || len(advice.Candidates) == 0 {
		t.Fatalf("got %+v, %v", advice, err)
	}
	return advice
}

func TestAnalysesAreStoredAndNotRepeated(t *testing.T) {
	a := newAdviser(t, fakeengine.Real(t))
	question := Question{Line: line(t, "", "b3 b6")}
	first := advise(t, a, question)
	if first.Spent < 10_000 || first.Spent > 45_000 || len(first.Candidates) < 4 || len(first.History) < 5 ||
		!strings.Contains(first.Engine, "Fairy-Stockfish") || first.Claim != nil {
		t.Fatalf("first: %+v", first)
	}
	best, second := first.Candidates[0].Move, first.Candidates[1].Move
	if again := advise(t, a, question); again.Spent != 0 || again.Nodes != first.Nodes || again.Candidates[0].Move != best {
		t.Errorf("asked again: %+v", again)
	}
	question.Without = []board.Move{second}
	if same := advise(t, a, question); same.Spent != 0 || same.Candidates[1].Move == second {
		t.Errorf("without the second move: %+v", same)
	}
	question.Without = []board.Move{best}
	if other := advise(t, a, question); other.Spent == 0 || other.Candidates[0].Move == best || advise(t, a, question).Spent != 0 {
		t.Errorf("without the best move: %+v", other)
	}
	deeper := advise(t, a, Question{Line: question.Line, Step: 1})
	if deeper.Spent < 40_000 || advise(t, a, Question{Line: question.Line}).Nodes != deeper.Nodes {
		t.Errorf("a step deeper: %+v", deeper)
	}
	if err := a.config.Store.Update(t.Context(), func(tx *db.Tx) error {
		tx.Search().PutAnalysis(new(question.Line.End()).Key(), db.Analysis{Engine: "Boaster" + LentBy + "ann", Effort: 1 << 40, Nodes: 1 << 40})
		if stored, found := a.Stored(tx, question.Line.End()); !found || stored.Nodes != deeper.Nodes {
			t.Errorf("stored: %+v", stored)
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

func TestAnotherEngineIsAskedAgain(t *testing.T) {
	liar, honest := newAdviser(t, fakeengine.New(t, fakeengine.FalseMate)), newAdviser(t, fakeengine.Real(t))
	honest.config.Store = liar.config.Store
	question := Question{Line: line(t, "", "b3 b6")}
	if advise(t, liar, question).Claim == nil || advise(t, honest, question).Claim != nil {
		t.Error("only the liar should offer a claim")
	}
}

func TestARealMateIsClaimed(t *testing.T) {
	a := newAdviser(t, fakeengine.Real(t))
	position := line(t, "", forcedWin)
	advice := advise(t, a, Question{Line: position, Step: 2})
	if advice.Claim == nil {
		t.Fatalf("no claim in %+v", advice)
	}
	end := position.Then(advice.Claim.Line...).End()
	if end.Outcome() != board.BlackWins || int(advice.Claim.Plies) != len(advice.Claim.Line) || advice.Claim.DTZ != 1 {
		t.Errorf("%+v ends in %s", advice.Claim, end.FEN())
	}

	for _, keep := range []int{1, 2} {
		if err := a.config.Pool.Use(t.Context(), board.Antichess, func(engine *uci.Engine) error {
			best := advice.Candidates[0]
			s := search{engine: engine, preset: a.config.Preset.Deeper(2), position: position.End()}
			s.lines = []db.EngineLine{storedLine(uci.Line{Moves: best.Line[:keep], Score: best.Score, Depth: best.Depth}, 0)}
			if a.read(s.position, s.analysis(nil), nil).Claim != nil {
				t.Error("a cut line was claimed")
			}
			err := s.completeMate(t.Context())
			if a.read(s.position, s.analysis(nil), nil).Claim == nil {
				t.Errorf("a line cut after %d plies was not completed: %v", keep, s.lines[0].Moves)
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestUnplayableMatesAreNotClaimed(t *testing.T) {
	for _, fault := range []fakeengine.Fault{fakeengine.CutLine, fakeengine.IllegalTail} {
		a := newAdviser(t, fakeengine.New(t, fault))
		if advice := advise(t, a, Question{Line: line(t, "", "b3 b6")}); !advice.Candidates[0].Score.Wins() || advice.Claim != nil {
			t.Errorf("%s: %+v", fault, advice)
		}
	}
}

// everyEnding says one thing of every position with two pieces, to put the tables at odds with an engine.
type everyEnding enginepool.Ending

func (everyEnding) MaxPieces() int { return 2 }

func (e everyEnding) WithContext(context.Context) enginepool.Endgames { return e }

func (e everyEnding) Probe(*board.Position) enginepool.Ending { return enginepool.Ending(e) }

func (everyEnding) WinningMoves(*board.Position) []board.Move { return nil }

func TestClaims(t *testing.T) {
	const rook, twoRooks = "8/8/8/8/8/1p6/8/R7 w - - ", "8/8/8/8/8/1p6/8/R6R w - - "
	for name, test := range map[string]struct {
		fen, moves  string
		mate, depth int16
		tables      enginepool.Endgames
		plies       board.Plies
		score       string
	}{
		"whole":                  {rook + "0 1", "Ra2 bxa2", 1, 9, nil, 2, "#1"},
		"shorter than announced": {rook + "0 1", "Ra2 bxa2", 5, 9, nil, 2, "#5"},
		"too shallow":            {rook + "0 1", "Ra2 bxa2", 5, 4, nil, 0, "#5"},
		"no mate announced":      {rook + "0 1", "Ra2 bxa2", 0, 9, nil, 0, "+0.00"},
		"longer than announced":  {rook + "0 1", "Ra8 b2 Ra1 bxa1=Q", 1, 9, nil, 0, "#1"},
		"won by the other side":  {rook + "0 1", "Rb1 b2 Rxb2", 2, 9, nil, 0, "#2"},
		"unfinished":             {rook + "0 1", "Ra2", 1, 9, nil, 0, "#1"},
		"on the clock's last":    {rook + "98 80", "Ra2 bxa2", 1, 9, nil, 2, "#1"},
		"drawn by the clock":     {rook + "99 80", "Ra2 bxa2", 1, 9, nil, 0, "#1"},
		"repeats":                {"7k/8/8/8/8/1p6/8/R7 w - - 0 1", "Rc1 Kg8 Ra1 Kh8 Ra2 bxa2", 3, 9, nil, 0, "#3"},
		"table win":              {twoRooks + "0 1", "Ra2 bxa2", 4, 9, everyEnding{enginepool.EndingWin, 6}, 8, "#4"},
		"slower table win":       {twoRooks + "0 1", "Ra2 bxa2", 3, 9, everyEnding{enginepool.EndingWin, 6}, 0, "table win in 4"},
		"unforced table win":     {twoRooks + "0 1", "Ra2 bxa2", 0, 9, everyEnding{enginepool.EndingWin, 6}, 0, "table win in 4"},
		"table loss":             {twoRooks + "0 1", "Ra2 bxa2", 4, 9, everyEnding{enginepool.EndingLoss, 5}, 0, "table loss in 4"},
		"cursed":                 {twoRooks + "0 1", "Ra2 bxa2", 4, 9, everyEnding{enginepool.EndingCursedWin, 6}, 0, "table draw"},
		"missing table":          {twoRooks + "0 1", "Ra2 bxa2", 4, 9, everyEnding{}, 0, "#4"},
		"defender's table loss":  {rook + "0 1", "Ra8", 2, 9, everyEnding{enginepool.EndingLoss, 3}, 4, "#2"},
	} {
		position := line(t, test.fen, "").Start
		// The moves are read at clock 0, as they would have been stored from another visit.
		atZero := position.WithClock(0)
		stored := db.EngineLine{Moves: line(t, atZero.FEN(), test.moves).Moves, Mate: test.mate, Depth: test.depth}
		a := New(Config{Preset: budget.Preset{LongestClaim: 29, DepthPerMove: 1}, Endgames: test.tables})
		advice := a.read(position, db.Analysis{Findings: db.Findings{Lines: []db.EngineLine{stored}}}, nil)
		var got Claim
		if advice.Claim != nil {
			got = *advice.Claim
		}
		if got.Plies != test.plies || advice.Candidates[0].ScoreText() != test.score || position.Clock()+got.DTZ > board.ClockLimit {
			t.Errorf("%s: claim %+v, score %s", name, got, advice.Candidates[0].ScoreText())
		}
	}
}

func TestTablesReorderCandidatesAndStaleScoresDoNot(t *testing.T) {
	const fen = "8/8/8/8/8/1p6/8/R6R w - - 0 1"
	lines := []db.EngineLine{
		{Moves: line(t, fen, "Ra2 bxa2").Moves, Centipawns: 900, Depth: 12},
		{Moves: line(t, fen, "Rh8").Moves, Centipawns: 200, Depth: 12},
		{Moves: line(t, fen, "Rh7").Moves, Centipawns: 700, Depth: 5},
	}
	a := New(Config{Endgames: everyEnding{Result: enginepool.EndingDraw}})
	var order []string
	for _, candidate := range a.read(line(t, fen, "").Start, db.Analysis{Findings: db.Findings{Lines: lines}}, nil).Candidates {
		order = append(order, candidate.Move.String())
	}
	if !slices.Equal(order, []string{"h1h8", "h1h7", "a1a2"}) {
		t.Errorf("order: %v", order)
	}
}

func TestSignals(t *testing.T) {
	played := line(t, "", "e3 b5 Bxb5 Bb7")
	position := played.End()
	move := position.Moves()[0]
	for name, test := range map[string]struct {
		before, now db.EngineLine
		prover      enginepool.Verdict
		want        Reason
	}{
		"steady":           {db.EngineLine{Centipawns: 400}, db.EngineLine{Centipawns: 100}, enginepool.Open, 0},
		"still winning":    {db.EngineLine{Centipawns: 4000}, db.EngineLine{Centipawns: 2000}, enginepool.Open, 0},
		"fell":             {db.EngineLine{Centipawns: 600}, db.EngineLine{Centipawns: 100}, enginepool.Open, EvaluationFell},
		"mate kept":        {db.EngineLine{Mate: 9}, db.EngineLine{Mate: 7}, enginepool.Open, 0},
		"mate gone":        {db.EngineLine{Mate: 9}, db.EngineLine{Centipawns: 2000}, enginepool.Open, MateVanished},
		"prover refutes":   {db.EngineLine{}, db.EngineLine{Mate: 7}, enginepool.NoWin, Disagreement},
		"engine refutes":   {db.EngineLine{Mate: -9}, db.EngineLine{Mate: -7}, enginepool.Open, Disagreement},
		"both see it lost": {db.EngineLine{Mate: -9}, db.EngineLine{Mate: -7}, enginepool.NoWin, 0},
	} {
		a := newAdviser(t, fakeengine.New(t, fakeengine.Sound))
		test.before.Moves, test.now.Moves = played.Moves[:1], []board.Move{move}
		if err := a.config.Store.Update(t.Context(), func(tx *db.Tx) error {
			for key, said := range map[board.Key]db.EngineLine{played.Start.Key(): test.before, position.Key(): test.now} {
				tx.Search().PutAnalysis(key, db.Analysis{Engine: "Fake sound", Effort: 1e9, Findings: db.Findings{Lines: []db.EngineLine{said}}})
			}
			if promised := expectationAfter(tx, played).promise(); test.before.Mate == 9 && promised != 7 {
				t.Errorf("%s: two moves after #9, #%d is promised", name, promised)
			}
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		signals := advise(t, a, Question{Line: played, Prover: []enginepool.Candidate{{Move: move, Verdict: test.prover}}}).Signals
		if test.want == 0 && len(signals) > 0 || test.want != 0 && (len(signals) != 1 || signals[0].Reason != test.want) {
			t.Errorf("%s: %+v", name, signals)
		}
	}
}

func TestWatchStreamsUntilCancelled(t *testing.T) {
	a := newAdviser(t, fakeengine.Real(t))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last Advice
	err := a.Watch(ctx, board.Start(board.Antichess), 3, func(advice Advice) {
		last = advice
		if advice.Depth == 6 {
			cancel()
		}
	})
	if err != nil || len(last.Candidates) != 3 || len(last.History) < 6 {
		t.Errorf("got %+v, %v", last, err)
	}
}

func TestWithoutAnEngine(t *testing.T) {
	a := newAdviser(t, uci.None)
	if _, err := a.Advise(t.Context(), Question{Line: line(t, "", "")}); !errors.Is(err, uci.ErrNoEngine) || a.Worthwhile(board.Antichess, 1<<60) {
		t.Errorf("got %v", err)
	}
}

func TestAnInterruptedSearchIsShownButMadeAgain(t *testing.T) {
	a := newAdviser(t, fakeengine.Real(t))
	a.config.Preset.Nodes = 1e12
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for ; a.Nodes() < 1000 && ctx.Err() == nil; time.Sleep(time.Millisecond) {
		}
		cancel()
	}()
	question := Question{Line: line(t, "", "b3 b6")}
	if _, err := a.Advise(ctx, question); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	position := question.Line.End()
	if err := a.config.Store.View(t.Context(), func(tx *db.Tx) error {
		if stored := tx.Search().Analyses(position.Key()); len(stored) != 1 || stored[0].Effort != int64(a.Nodes()) {
			t.Errorf("after %d nodes: %+v", a.Nodes(), stored)
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}
