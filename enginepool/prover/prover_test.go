package prover_test

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/internal/games"
	"lastpiece/enginepool/nnue"
	"lastpiece/enginepool/prover"
	"lastpiece/internal/fixture"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// opening is won by Black, with a proof of a few thousand positions.
const opening = "rnbqkbnr/pppppp1p/6p1/8/P5P1/8/1PPPPP1P/RNBQKBNR b - - 0 2"

// One table serves every question here, so beliefs and clock-bound results get every chance to leak between them.
func TestBoundedVerdictsAgreeWithMinimax(t *testing.T) {
	for variant, size := range map[board.Variant]struct {
		pieces int
		plies  board.Plies
	}{board.Antichess: {3, 8}, board.Atomic: {7, 3}} {
		random, p, truth := rand.New(rand.NewPCG(1, 2)), newProver(t, prover.Config{}), oracle{}
		seen := map[enginepool.Verdict]int{}
		for range 100 {
			position := games.Sparse(random, variant, size.pieces+random.IntN(3))
			winner := board.Color(random.IntN(2))
			for _, clock := range []board.Plies{board.ClockLimit - 1 - board.Plies(random.IntN(6)), 0, board.ClockLimit - 3} {
				q := enginepool.Question{Position: position.WithClock(clock), Winner: winner, Budget: 300, Threads: 1 + random.IntN(2)}
				ask(t, p, q)
				q.Budget, q.Within = 0, size.plies-board.Plies(random.IntN(3))
				wins := truth.wins(q.Position, winner, q.Within)
				for _, q.Exhaustive = range []bool{false, true} {
					a := ask(t, p, q)
					seen[a.Verdict]++
					if a.Verdict == enginepool.NoWin && wins || q.Exhaustive && a.Verdict != enginepool.NoWin && a.Verdict != enginepool.Won {
						t.Fatalf("%s for %v within %d: verdict %d, but minimax says %v", q.Position.FEN(), winner, q.Within, a.Verdict, wins)
					}
					if a.AtAnyClock && truth.wins(position, winner, q.Within) {
						t.Fatalf("%s for %v within %d: said to fail at any clock, but wins at 0", q.Position.FEN(), winner, q.Within)
					}
				}
			}
		}
		if seen[enginepool.Won] < 20 || seen[enginepool.NoWin] < 20 {
			t.Errorf("%v: too few of one verdict to mean much: %v", variant, seen)
		}
	}
}

func TestStalemateAtTheHorizonAndAtTheEndOfTheBudget(t *testing.T) {
	for _, c := range []struct {
		name    string
		variant board.Variant
		fen     string
		winner  board.Color
		want    enginepool.Verdict
	}{
		{"the stalemated side wins", board.Antichess, "8/p7/8/P7/8/8/8/8 w - - 0 1", board.Black, enginepool.Won},
		{"the stalemating side does not", board.Antichess, "8/p7/8/P7/8/8/8/8 w - - 0 1", board.White, enginepool.NoWin},
		{"a stalemate at the root wins", board.Antichess, "8/p7/P7/8/8/8/8/8 b - - 0 1", board.Black, enginepool.Won},
		{"an atomic stalemate is no mate", board.Atomic, "k7/8/1Q6/8/8/8/8/7K b - - 0 1", board.White, enginepool.NoWin},
		{"nor a win for the stalemated", board.Atomic, "k7/8/1Q6/8/8/8/8/7K b - - 0 1", board.Black, enginepool.NoWin},
		{"nor a mate one move ahead", board.Atomic, "k7/8/8/1Q6/8/8/8/7K w - - 99 1", board.White, enginepool.Won},
	} {
		for _, limits := range []enginepool.Question{{}, {Budget: 1}, {Within: 1, Exhaustive: true}, {Within: 1, Budget: 1}} {
			q := question(t, c.variant, c.fen)
			q.Winner, q.Within, q.Budget, q.Exhaustive = c.winner, limits.Within, limits.Budget, limits.Exhaustive
			if a := ask(t, newProver(t, prover.Config{}), q); a.Verdict != c.want {
				t.Errorf("%s, within %d and %d nodes: verdict %d, want %d", c.name, q.Within, q.Budget, a.Verdict, c.want)
			}
		}
	}
}

func TestAMoveThatStalematesInAtomicIsNoWin(t *testing.T) {
	q := question(t, board.Atomic, "k7/8/8/1Q6/8/8/8/7K w - - 0 1")
	stalemating, _ := board.ParseUCI("b5b6")
	q.Moves = []board.Move{stalemating}
	for _, q.Within = range []board.Plies{1, 0} {
		if a := ask(t, newProver(t, prover.Config{}), q); a.Verdict != enginepool.NoWin {
			t.Errorf("within %d: verdict %d, want NoWin", q.Within, a.Verdict)
		}
	}
}

func TestAWinIsNotReusedAtAClockThatDrawsIt(t *testing.T) {
	p, q := newProver(t, prover.Config{}), question(t, board.Antichess, "8/8/8/8/8/1p6/8/R7 w - - 0 1")
	for _, c := range []struct {
		clock board.Plies
		want  enginepool.Verdict
	}{{0, enginepool.Won}, {99, enginepool.NoWin}, {98, enginepool.Won}} {
		q.Position = q.Position.WithClock(c.clock)
		if a := ask(t, p, q); a.Verdict != c.want || a.AtAnyClock {
			t.Errorf("at clock %d: verdict %d (at any clock: %v), want %d", c.clock, a.Verdict, a.AtAnyClock, c.want)
		}
	}
}

func TestADrawByEndlessPlayIsRefuted(t *testing.T) {
	q := question(t, board.Antichess, "7k/8/8/8/8/8/8/K7 w - - 0 1")
	if a := ask(t, newProver(t, prover.Config{}), q); a.Verdict != enginepool.NoWin || !a.AtAnyClock {
		t.Errorf("king against king: verdict %d (at any clock: %v), want NoWin", a.Verdict, a.AtAnyClock)
	}
}

func TestAnOpeningIsProven(t *testing.T) {
	for name, c := range map[string]struct {
		threads int
		memory  enginepool.Bytes
	}{"alone": {1, 0}, "by many threads": {8, 0}, "in a table that forgets": {2, 1}} {
		q := question(t, board.Antichess, opening)
		q.Threads = c.threads
		a := ask(t, newProver(t, prover.Config{Memory: c.memory}), q)
		if a.Verdict != enginepool.Won || a.Candidates[0].Verdict != enginepool.Won {
			t.Errorf("%s: verdict %d, best candidate %+v", name, a.Verdict, a.Candidates[0])
		}
	}
}

func TestSkippingTheCandidatesSavesTheirNodes(t *testing.T) {
	q := question(t, board.Antichess, opening)
	rated := ask(t, newProver(t, prover.Config{}), q)
	q.SkipCandidates = true
	if a := ask(t, newProver(t, prover.Config{}), q); a.Verdict != enginepool.Won || len(a.Candidates) > 0 || a.Nodes >= rated.Nodes {
		t.Errorf("verdict %d with %d candidates in %d nodes, and with them in %d", a.Verdict, len(a.Candidates), a.Nodes, rated.Nodes)
	}
}

func TestPolishingShortensWinsAndNeverLengthensOne(t *testing.T) {
	fixture.SkipIfRacing(t)
	text, err := os.ReadFile("testdata/suite.txt")
	if err != nil {
		t.Fatal(err)
	}
	shortened := 0
	for _, fen := range strings.Split(string(text), "\n")[:12] {
		q := question(t, board.Antichess, fen)
		q.Budget = 50_000
		first, _ := newProver(t, prover.Config{}).Settle(t.Context(), q)
		q.Polish = true
		polished := ask(t, newProver(t, prover.Config{}), q)
		if polished.Verdict != first.Verdict || polished.Plies > first.Plies || polished.Nodes > 2*first.Nodes+1000 {
			t.Errorf("%s: %d plies in %d nodes became %d in %d", fen, first.Plies, first.Nodes, polished.Plies, polished.Nodes)
		}
		if polished.Plies < first.Plies && polished.Nodes > first.Nodes+256 {
			shortened++
		}
	}
	if shortened == 0 {
		t.Error("no win became shorter")
	}
}

// A stopper cancels a search when it first meets a length bound.
type stopper struct {
	nnue.Evaluator
	stop context.CancelFunc
}

func (s *stopper) Evaluate(at nnue.Situation, moves []board.Move, history *nnue.HistoryKeys) []nnue.Estimate {
	if at.Left != nnue.Unbounded {
		s.stop()
	}
	return s.Evaluator.Evaluate(at, moves, history)
}

func TestAStopWhilePolishingKeepsTheWin(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	text, err := os.ReadFile("testdata/suite.txt")
	if err != nil {
		t.Fatal(err)
	}
	for fen := range strings.Lines(string(text)) {
		q := question(t, board.Antichess, fen)
		q.Polish, q.Budget = true, 50_000
		a, err := newProver(t, prover.Config{NewEvaluator: func() prover.Evaluator { return &stopper{stop: stop} }}).Analyse(ctx, q)
		if ctx.Err() == nil {
			continue
		}
		if err != nil || a.Verdict != enginepool.Won || replay(t, q, a.Strategy) != a.Plies {
			t.Errorf("verdict %d in %d plies, error %v", a.Verdict, a.Plies, err)
		}
		return
	}
	t.Error("no win was polished")
}

func TestQuestionsRunSideBySide(t *testing.T) {
	p, random := newProver(t, prover.Config{Memory: 1}), rand.New(rand.NewPCG(3, 4))
	questions, answers := make([]enginepool.Question, 24), make([]enginepool.Answer, 24)
	var running sync.WaitGroup
	for i := range questions {
		position := games.Random(random, board.Antichess, 24)
		questions[i] = enginepool.Question{Position: position, Winner: position.Turn(), Budget: 5000, Threads: 2}
		running.Go(func() {
			var err error
			if answers[i], err = p.Analyse(t.Context(), questions[i]); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	wins := 0
	for i, a := range answers {
		if a.Verdict == enginepool.Won {
			replay(t, questions[i], a.Strategy)
			wins++
		}
	}
	if wins == 0 {
		t.Error("no question was won")
	}
}

func TestTheWinnersFirstCandidateHasTheMostWorkUnlessThatWasAnotherQuestions(t *testing.T) {
	p, q := newProver(t, prover.Config{}), enginepool.Question{Position: board.Start(board.Antichess), Budget: 20_000}
	open := slices.DeleteFunc(ask(t, p, q).Candidates, func(c enginepool.Candidate) bool { return c.Verdict != enginepool.Open })
	bySpent := func(a, b enginepool.Candidate) int { return cmp.Compare(a.Spent, b.Spent) }
	if most := slices.MaxFunc(open, bySpent); open[0] != most {
		t.Errorf("the first is %+v, and not %+v", open[0], most)
	}
	poor := open[len(open)-1].Move
	ask(t, p, enginepool.Question{Position: q.Position.After(poor), Budget: 10 * q.Budget})
	if again := ask(t, p, q).Candidates; again[0].Move == poor || slices.MaxFunc(again, bySpent).Move != poor {
		t.Errorf("after a look at %s: %+v", poor, again)
	}
}

func TestABudgetOrACancelLeavesThePositionOpen(t *testing.T) {
	q := enginepool.Question{Position: board.Start(board.Antichess), Threads: 2, Budget: 5000}
	if a := ask(t, newProver(t, prover.Config{}), q); a.Verdict != enginepool.Open || a.Nodes < q.Budget || a.Nodes > 2*q.Budget || len(a.Candidates) != 20 {
		t.Errorf("verdict %d after %d nodes with %d candidates", a.Verdict, a.Nodes, len(a.Candidates))
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	q.Budget = 0
	if a, err := newProver(t, prover.Config{}).Analyse(ctx, q); err != nil || a.Verdict != enginepool.Open || a.Nodes > 2000 {
		t.Errorf("after a cancel: verdict %d after %d nodes, error %v", a.Verdict, a.Nodes, err)
	}
}

func TestNamedMovesDoNotSpeakForThePosition(t *testing.T) {
	p, q := newProver(t, prover.Config{}), question(t, board.Antichess, "8/8/8/8/8/1p6/8/R7 w - - 0 1")
	losing, _ := board.ParseUCI("a1h1")
	q.Moves, q.Within, q.Exhaustive = []board.Move{losing}, 2, true
	if a := ask(t, p, q); a.Verdict != enginepool.NoWin {
		t.Errorf("with Rh1 only: verdict %d, want NoWin", a.Verdict)
	}
	q.Moves = nil
	if a := ask(t, p, q); a.Verdict != enginepool.Won {
		t.Errorf("with every move: verdict %d, want Won", a.Verdict)
	}
	q.Moves = []board.Move{board.NewMove(0, 63, board.NoRole)}
	if _, err := p.Analyse(t.Context(), q); !errors.Is(err, board.ErrIllegalMove) {
		t.Errorf("an illegal move gave %v", err)
	}
}

type facts map[board.Key]proof.Win

func (f facts) ProvenWin(p *board.Position) (proof.Win, bool) {
	win, known := f[p.Key()]
	return win, known && p.Clock()+win.DTZ <= board.ClockLimit
}

func TestAStrategyStopsAtKnownWins(t *testing.T) {
	q := question(t, board.Antichess, opening)
	whole := ask(t, newProver(t, prover.Config{}), q)
	known, next := facts{}, q.Position.After(whole.Strategy[q.Position.Key()])
	for _, defence := range next.Moves() {
		p := next.After(defence)
		plies := replay(t, enginepool.Question{Position: p, Winner: q.Winner}, whole.Strategy)
		known[p.Key()] = proof.Win{Move: whole.Strategy[p.Key()], Plies: plies, DTZ: plies}
	}
	q.Known, q.Moves = known, []board.Move{whole.Strategy[q.Position.Key()]}
	if a := ask(t, newProver(t, prover.Config{}), q); len(a.Strategy) != 1 || a.Plies != whole.Plies {
		t.Errorf("%d moves and %d plies, want 1 and %d", len(a.Strategy), a.Plies, whole.Plies)
	}
}

func TestALargeStrategyIsHandedOverInParts(t *testing.T) {
	const size = 50
	q, known, largest := question(t, board.Antichess, opening), facts{}, 0
	q.Known = known
	q.Parts = enginepool.Parts{Size: size, Keep: func(position board.Position, part proof.Strategy) bool {
		largest = max(largest, len(part))
		var keep func(p board.Position)
		keep = func(p board.Position) {
			move, chosen := part[p.Key()]
			if _, kept := known[p.Key()]; kept || !chosen {
				return
			}
			next := p.After(move)
			for _, defence := range next.Moves() {
				keep(next.After(defence))
			}
			known[p.Key()] = proof.Win{Move: move, Plies: 2, DTZ: 1}
			for _, defence := range next.Moves() {
				after := next.After(defence)
				below, won := known[after.Key()]
				if !won && after.Outcome() != board.WinFor(q.Winner) {
					t.Fatalf("a part has no move for %s", after.FEN())
				}
				known[p.Key()] = proof.Win{Move: move, Plies: max(known[p.Key()].Plies, below.Plies+2), DTZ: 1}
			}
		}
		keep(position)
		return true
	}}
	a := ask(t, newProver(t, prover.Config{}), q)
	if held := max(largest, len(a.Strategy)); a.Verdict != enginepool.Won || len(known) < 4*size || held > len(known)/2 {
		t.Errorf("verdict %d, with %d positions handed over and %d held at once", a.Verdict, len(known), held)
	}
}

// oneEnding stands for a folder that has a position's table, and none of those that its moves lead to.
type oneEnding struct {
	key    board.Key
	ending enginepool.Ending
}

func (oneEnding) MaxPieces() int { return 2 }

func (oneEnding) WinningMoves(*board.Position) []board.Move { return nil }

func (e oneEnding) WithContext(context.Context) enginepool.Endgames { return e }

func (e oneEnding) Probe(p *board.Position) enginepool.Ending {
	if p.Key() == e.key {
		return e.ending
	}
	return enginepool.Ending{}
}

func TestAStrategyCoversDefencesThatLeadOutOfTheTables(t *testing.T) {
	q := question(t, board.Antichess, "8/8/8/8/1p6/8/8/R7 b - - 0 1")
	q.Winner = board.White
	tables := oneEnding{q.Position.Key(), enginepool.Ending{Result: enginepool.EndingLoss, Plies: 3}}
	if a := ask(t, newProver(t, prover.Config{Endgames: tables}), q); a.Verdict != enginepool.Won || a.Plies != 3 {
		t.Errorf("verdict %d in %d plies, want Won in 3", a.Verdict, a.Plies)
	}
}
