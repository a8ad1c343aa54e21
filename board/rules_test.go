package board_test

import (
	"math/rand/v2"
	"testing"

	"lastpiece/board"
)

var variants = []board.Variant{board.Antichess, board.Atomic}

func mustFEN(t testing.TB, variant board.Variant, fen string) board.Position {
	t.Helper()
	p, err := board.ParseFEN(variant, fen)
	if err != nil {
		t.Fatalf("%s: %v", fen, err)
	}
	return p
}

// randomGames gives the same games on every run.
func randomGames(variant board.Variant, count int) []board.Line {
	random := rand.New(rand.NewPCG(1, uint64(variant)))
	games := make([]board.Line, count)
	for i := range games {
		games[i].Start = board.Start(variant)
		for p := games[i].Start; p.Outcome() == board.Ongoing; {
			moves := p.Moves()
			move := moves[random.IntN(len(moves))]
			games[i].Moves = append(games[i].Moves, move)
			p.Play(move)
		}
	}
	return games
}

func forRandomPositions(games int, visit func(p *board.Position)) {
	for _, variant := range variants {
		for _, game := range randomGames(variant, games) {
			p := game.Start
			for _, move := range game.Moves {
				p.Play(move)
				visit(&p)
			}
		}
	}
}

func TestMovesAndOutcomes(t *testing.T) {
	for _, test := range []struct {
		name    string
		variant board.Variant
		fen     string
		moves   string
		outcome board.Outcome
	}{
		{"a capture is compulsory", board.Antichess, "8/8/8/8/1p6/8/8/1R5K w", "Rxb4#", board.Ongoing},
		{"en passant is compulsory", board.Antichess, "7k/8/8/Pp6/8/8/8/7K w - b6", "axb6", board.Ongoing},
		{"a pawn may become a king", board.Antichess, "8/7P/8/8/8/8/8/k7 w", "h8=B h8=K h8=N h8=Q h8=R", board.Ongoing},
		{"no pieces wins", board.Antichess, "8/8/8/8/8/8/8/k7 w", "", board.WhiteWins},
		{"no move wins", board.Antichess, "8/8/8/7p/7P/8/8/K7 b", "", board.BlackWins},
		{"a win outranks the clock", board.Antichess, "8/8/8/7p/7P/8/8/K7 b - - 100", "", board.BlackWins},
		{"the clock draws", board.Antichess, "7k/8/8/8/8/8/8/K7 w - - 100", "Ka2 Kb1 Kb2", board.Draw},
		{"a king cannot capture", board.Atomic, "7k/8/8/8/8/8/1q6/K7 w", "", board.BlackWins},
		{"stalemate draws", board.Atomic, "7k/8/8/8/8/1q6/8/K7 w", "", board.Draw},
		{"touching kings are safe", board.Atomic, "q7/8/8/8/8/8/1k6/K7 w", "Ka2 Kb1", board.Ongoing},
		{"an explosion answers a check", board.Atomic, "5nk1/8/8/2B5/8/8/PP6/K6r w", "Bg1 Bxf8#", board.Ongoing},
	} {
		p := mustFEN(t, test.variant, test.fen)
		if moves, outcome := sortedSAN(&p), p.Outcome(); moves != test.moves || outcome != test.outcome {
			t.Errorf("%s: got %q, %s; want %q, %s", test.name, moves, outcome, test.moves, test.outcome)
		}
	}
}

func TestPawnsWithOnlyIllegalCapturesCloseThePosition(t *testing.T) {
	// A capture on d5 or e5 would explode the king on e6, and one on d4 or e4 the king on e3.
	for fen, want := range map[string]board.Outcome{
		"8/8/4K3/3pp3/3PP3/4k3/8/8 w": board.Draw,
		"8/8/4K3/3pp3/3PP3/8/8/4k3 w": board.Ongoing,
	} {
		if p := mustFEN(t, board.Atomic, fen); p.Outcome() != want {
			t.Errorf("%s: got %s, want %s", fen, p.Outcome(), want)
		}
	}
}

func TestPlay(t *testing.T) {
	for _, test := range []struct {
		variant           board.Variant
		fen, moves, after string
	}{
		{board.Antichess, "7k/1p6/8/P7/8/8/8/7K b - - 9 30", "b5", "7k/8/8/Pp6/8/8/8/7K w - b6 0 31"},
		{board.Antichess, "7k/1p6/8/8/P7/8/8/7K b - - 9 30", "b5", "7k/8/8/1p6/P7/8/8/7K w - - 0 31"},
		{board.Antichess, "7k/8/8/8/8/8/8/K7 w - - 9 30", "Kb1 Kg8", "6k1/8/8/8/8/8/8/1K6 w - - 11 31"},
		{board.Atomic, "r3k2r/8/8/8/8/8/8/R3K2R w KQkq", "O-O O-O-O", "2kr3r/8/8/8/8/8/8/R4RK1 w - - 2 2"},
		{board.Atomic, "4k1nr/6pp/7N/8/8/8/8/4K3 w k", "Nxg8", "4k3/6pp/8/8/8/8/8/4K3 b - - 0 1"},
		{board.Atomic, "4k3/2n5/8/3pP3/2n5/8/8/4K3 w - d6", "exd6", "4k3/8/8/8/2n5/8/8/4K3 b - - 0 1"},
	} {
		line, err := board.ParseLine(mustFEN(t, test.variant, test.fen), test.moves)
		if end := line.End(); err != nil || end.FEN() != test.after {
			t.Errorf("%s from %s: got %s, %v", test.moves, test.fen, end.FEN(), err)
		}
	}
}

func TestQuestionsAboutMovesAgreeWithPlayingThem(t *testing.T) {
	forRandomPositions(20, func(p *board.Position) {
		moves := p.Moves()
		if p.CountMoves() != len(moves) {
			t.Fatalf("%s: counted %d of %d moves", p.FEN(), p.CountMoves(), len(moves))
		}
		for _, move := range moves {
			next := p.After(move)
			if p.IsCapture(move) != (next.Occupied().Count() < p.Occupied().Count()) || p.IsZeroing(move) != (next.Clock() == 0) {
				t.Fatalf("%s: %s is misjudged", p.FEN(), move)
			}
		}
	})
}

func TestSearchingAllocatesNothing(t *testing.T) {
	for _, variant := range variants {
		game := randomGames(variant, 1)[0]
		var digest board.Hash
		allocations := testing.AllocsPerRun(3, func() {
			var buffer board.MoveBuffer
			p := game.Start
			for _, move := range game.Moves {
				digest += p.Hash() + board.Hash(len(p.AppendMoves(buffer[:0]))+p.CountMoves()+int(p.Outcome()))
				p = p.After(move)
			}
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", variant, allocations)
		}
	}
}

func BenchmarkPerft(b *testing.B) {
	for _, variant := range variants {
		b.Run(variant.String(), func(b *testing.B) {
			start, nodes := board.Start(variant), uint64(0)
			for b.Loop() {
				nodes += board.Perft(&start, 5)
			}
			b.ReportMetric(float64(nodes)/b.Elapsed().Seconds(), "nodes/s")
		})
	}
}
