package tablebase

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/internal/fixture"
)

func TestKnownEndings(t *testing.T) {
	for _, known := range []struct{ why, fen, result, plies string }{
		{"an offer", "8/8/8/8/8/1p6/8/R7 w", "win", "2"},
		{"the last piece must be taken", "8/8/8/8/8/1p6/R7/8 b", "loss", "1"},
		{"no piece", "8/8/8/8/8/8/p7/8 w", "win", "0"},
		{"stalemate", "8/8/8/p7/P7/8/8/8 b", "win", "0"},
		{"stalemate outranks the clock", "8/8/8/p7/P7/8/8/8 b - - 100 90", "win", "0"},
		{"the clock outranks a capture", "8/8/8/8/8/1p6/R7/8 b - - 100 90", "blessed-loss", "1"},
		{"a win on the 100th ply", "8/8/8/8/8/1p6/8/R7 w - - 98 90", "win", "2"},
		{"one ply too late", "8/8/8/8/8/1p6/8/R7 w - - 99 90", "cursed-win", "2"},
		{"en passant is forced", "8/8/8/8/Pp6/8/8/8 b - a3", "loss", "1"},
		{"a double step offers en passant", "8/8/8/8/1p6/8/P7/8 w", "win", "2"},
		{"opposite bishops", "8/8/8/8/8/8/8/B6b w", "draw", ""},
		{"stalemate outranks dead material", "8/8/8/8/8/1p6/1P6/B6b w", "win", "0"},
	} {
		t.Run(known.why, func(t *testing.T) {
			expect(t, sharedSet(t), parse(t, known.fen), known.result, known.plies)
		})
	}
}

// The table of this material takes minutes to build, so its rule is tested alone. The first is dead though each move stalemates.
func TestDeadPositionsNeedLockedPawns(t *testing.T) {
	l := newLayout(materials("BPvBP")[0])
	for fen, want := range map[string]bool{"8/8/8/8/8/1p6/1P6/B6b b": true, "8/8/8/8/1p6/8/1P6/B6b b": false, "8/8/8/8/8/1p6/1P6/B5b1 b": false} {
		position := parse(t, fen)
		at, turn := l.read(&position, false)
		if got := l.dead(turn, &at, l.survey(turn, &at).stored).Has(at[l.runner]); got != want {
			t.Errorf("%s: dead is %t", fen, got)
		}
	}
}

// underRule orders endings for the side to move, with all that the rule draws alike.
func underRule(ending enginepool.Ending) int {
	const far = 1000
	switch ending.Result {
	case enginepool.EndingWin:
		return far - int(ending.Plies)
	case enginepool.EndingLoss:
		return int(ending.Plies) - far
	}
	return 0
}

// If every probe follows from the probes after its moves, then all are exact, by induction from the end of the game.
func TestProbesFollowFromTheirMovesAtEveryClock(t *testing.T) {
	t.Run("as usual", func(t *testing.T) { holdToMovesAtEveryClock(t, nodesWorthAChart) })
	if fixture.Racing {
		return
	}
	t.Run("by search alone", func(t *testing.T) { holdToMovesAtEveryClock(t, func(Material, phase) int { return math.MaxInt }) })
	t.Run("by charts alone", func(t *testing.T) { holdToMovesAtEveryClock(t, noSearch) })
}

func noSearch(Material, phase) int { return 0 }

func holdToMovesAtEveryClock(t *testing.T, searchNodes func(Material, phase) int) {
	set, random := sharedSet(t), rand.New(rand.NewPCG(1, 2))
	set.clocks.searchNodes = searchNodes
	slower, spoiled := 0, 0
	for _, material := range set.Materials() {
		if material.Pieces() > 3 || material.Pieces() == 3 && !slices.Contains(materials("KRvK", "BBvK", "KNvP", "RPvK", "NPvP", "PPvP", "atomic-KQvK", "atomic-KPvK"), material) {
			continue
		}
		l := newLayout(material)
		for range 150 * material.Pieces() {
			fresh := l.randomPosition(random)
			position := fresh.WithClock(board.ClockLimit - board.Plies(random.IntN(int(set.Probe(&fresh).Plies)+1)))
			got := set.Probe(&position)
			holdToMoves(t, set, position, got)
			if underRule(got) == 0 && got != set.Probe(&fresh) {
				spoiled++
			} else if got != set.Probe(&fresh) {
				slower++
			}
		}
	}
	if slower == 0 || spoiled == 0 {
		t.Errorf("the clock slowed %d wins down and spoiled %d, so the sample shows too little", slower, spoiled)
	}
}

func holdToMoves(t *testing.T, set *Set, position board.Position, got enginepool.Ending) {
	t.Helper()
	if position.Outcome() != board.Ongoing {
		if want := position.Outcome() != board.Draw; (underRule(got) != 0) != want || len(set.WinningMoves(&position)) > 0 {
			t.Fatalf("%s is over, but probes as %v", position.FEN(), got)
		}
		return
	}
	worth := func(move board.Move) int {
		next := position.After(move)
		reply := underRule(set.Probe(&next))
		return cmp.Compare(reply, 0) - reply
	}
	moves := position.Moves()
	best := worth(slices.MaxFunc(moves, func(a, b board.Move) int { return worth(a) - worth(b) }))
	fastest := slices.DeleteFunc(moves, func(move board.Move) bool { return best <= 0 || worth(move) < best })
	if got.Result == enginepool.EndingUnknown || underRule(got) != best || !slices.Equal(set.WinningMoves(&position), fastest) {
		t.Fatalf("%s: got %v by %v, but its moves give %d by %v", position.FEN(), got, set.WinningMoves(&position), best, fastest)
	}
}

func TestWinningMovesWinWithinTheRule(t *testing.T) {
	set, random := sharedSetWith(t, "KPPvK", "KQRvK"), rand.New(rand.NewPCG(3, 4))
	for _, fen := range []string{"8/1P6/8/8/8/K2P4/8/2k5 w", "3Q4/8/8/8/R7/8/3K4/7k w - - 96 60", "8/4k3/8/8/8/2P5/4P3/2K5 b - - 94 60"} {
		position := parse(t, fen)
		winner, left := position.Turn(), set.Probe(&position).Plies
		for ; position.Outcome() == board.Ongoing; left-- {
			holdToMoves(t, set, position, set.Probe(&position))
			moves := set.WinningMoves(&position)
			if position.Turn() != winner {
				moves = []board.Move{slices.MaxFunc(position.Moves(), func(a, b board.Move) int {
					return int(set.Probe(new(position.After(a))).Plies - set.Probe(new(position.After(b))).Plies)
				})}
			}
			position.Play(moves[random.IntN(len(moves))])
		}
		if position.Outcome() != board.WinFor(winner) || left != 0 {
			t.Errorf("%s ends in %s with %d plies left", fen, position.FEN(), left)
		}
	}
}

func TestWhatNoTableHoldsIsUnknown(t *testing.T) {
	set := copiedSet(t, "KRvK")
	atomic, err := board.ParseFEN(board.Atomic, "7k/8/8/8/8/8/8/KR6 w")
	must(t, err)
	for _, position := range []board.Position{atomic, board.Start(board.Antichess), parse(t, "7k/8/8/8/8/8/8/KN6 w")} {
		if got := set.Probe(&position); got != (enginepool.Ending{}) || set.WinningMoves(&position) != nil {
			t.Errorf("%s: got %v", position.FEN(), got)
		}
	}
}

func TestTablesAreNoticedAsTheyComeAndGo(t *testing.T) {
	rook := materials("KvR")[0]
	set, position := open(t, t.TempDir()), parse(t, "8/8/8/8/8/2K5/8/r7 w")
	must(t, os.WriteFile(set.path(rook)+".txt", nil, 0o600))
	if _, err := set.Lookup(t.Context(), &position); !errors.Is(err, ErrMissing) || set.MaxPieces() != 0 {
		t.Fatalf("an empty folder gives %v, up to %d pieces", err, set.MaxPieces())
	}
	must(t, os.WriteFile(set.path(rook), fileOf(t, sharedSet(t), rook), 0o600))
	set.Refresh()
	expect(t, set, position, "loss", "35")
	if set.MaxPieces() != 2 {
		t.Errorf("got up to %d pieces", set.MaxPieces())
	}
	must(t, os.Rename(set.path(rook), set.path(rook)+".old"))
	set.Refresh()
	expect(t, set, position, "unknown", "")
}

func TestAClockThatNeedsAMissingTableWaitsForIt(t *testing.T) {
	set, sound, lacking := copiedSet(t, "BBvK"), sharedSet(t), materials("KvB")[0]
	must(t, os.Remove(set.path(lacking)))
	set.clocks.searchNodes = noSearch
	position := parse(t, "8/1K6/8/8/8/8/2b5/2b5 w - - 75 60")
	for range 2 {
		if got, err := set.Lookup(t.Context(), &position); got.Result != enginepool.EndingUnknown || !errors.Is(err, ErrMissing) || len(set.clocks.lacking) != 1 {
			t.Fatalf("got %v, %v", got, err)
		}
	}
	must(t, os.WriteFile(set.path(lacking), fileOf(t, sound, lacking), 0o600))
	set.Refresh()
	if got, err := set.Lookup(t.Context(), &position); err != nil || got != sound.Probe(&position) {
		t.Errorf("with the table back: got %v, %v", got, err)
	}
}

func TestConcurrentProbesAgree(t *testing.T) {
	alone, shared := sharedSet(t), sharedSet(t)
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			random := rand.New(rand.NewPCG(seed, 5))
			for _, material := range materials("KvR", "KvP", "RvP", "PvP") {
				l := newLayout(material)
				for range 100 {
					position := l.randomPosition(random)
					position = position.WithClock(board.Plies(random.IntN(100)))
					if got, want := shared.Probe(&position), alone.Probe(&position); got != want || got.Result == enginepool.EndingUnknown {
						t.Errorf("%s: got %v, want %v", position.FEN(), got, want)
					}
				}
				shared.Refresh()
			}
		})
	}
	group.Wait()
}
