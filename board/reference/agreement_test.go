package reference_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"lastpiece/board"
	"lastpiece/board/reference"
)

// A census counts the rare events that random play has reached, so that agreement on them is not vacuous.
type census map[string]int

// playRandomly holds the two generators against each other along one game.
func playRandomly(t *testing.T, random *rand.Rand, named board.Position, plies int, seen census) {
	t.Helper()
	plain := reference.From(&named)
	for range plies {
		moves := compare(t, random, &named, &plain)
		seen.position(&named)
		if len(moves) == 0 || named.Outcome() == board.Draw && random.IntN(2) == 0 {
			return
		}
		move := moves[random.IntN(len(moves))]
		seen.move(&named, move)
		named.Play(move)
		plain.Play(move)
	}
}

func compare(t *testing.T, random *rand.Rand, named *board.Position, plain *reference.Position) []board.Move {
	t.Helper()
	want := slices.Sorted(slices.Values(named.Moves()))
	got, outcome := plain.Expand(nil)
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Fatalf("%s %s: the reference lists %v, board %v", named.Variant(), named.FEN(), got, want)
	}
	if outcome != named.Outcome() || plain.Outcome() != outcome {
		t.Fatalf("%s %s: the reference says %s and %s, board %s", named.Variant(), named.FEN(), outcome, plain.Outcome(), named.Outcome())
	}
	setup := plain.Key().Setup()
	setup.Clock, setup.MoveNumber = plain.Clock(), named.MoveNumber()
	if same, err := setup.Position(); err != nil || same.FEN() != named.FEN() || !plain.Matches(named) || reference.From(named) != *plain {
		t.Fatalf("%s %s: the reference has %s, %v", named.Variant(), named.FEN(), same.FEN(), err)
	}
	candidates := []board.Move{board.Move(random.Uint32()), board.NewMove(named.Side(named.Turn()).First()&63, board.Square(random.IntN(64)), board.NoRole)}
	for _, move := range append(candidates, want[:min(2, len(want))]...) {
		if plain.IsLegal(move) != slices.Contains(want, move) {
			t.Fatalf("%s %s: the reference misjudges %s", named.Variant(), named.FEN(), move)
		}
	}
	return want
}

func (c census) position(p *board.Position) {
	switch outcome := p.Outcome(); {
	case outcome == board.Ongoing:
	case p.CountMoves() == 0 && p.Side(p.Turn()) != 0 && !p.InCheck() && (outcome == board.Draw || p.Variant() == board.Antichess):
		c["stalemate"]++
	case outcome != board.Draw:
		c["win"]++
	case p.Clock() >= board.ClockLimit:
		c["50 moves"]++
	case p.Role(board.Pawn) != 0:
		c["dead with pawns"]++
	default:
		c["dead"]++
	}
}

func (c census) move(p *board.Position, move board.Move) {
	switch role := p.RoleAt(move.From()); {
	case move.Promotion() != board.NoRole:
		c["promotion"]++
	case role == board.Pawn && move.To() == p.EnPassant():
		c["en passant"]++
	case role == board.King && (move.To() == move.From()+2 || move.From() == move.To()+2):
		c["castling"]++
	}
}

func TestGeneratorsAgreeOnRandomGames(t *testing.T) {
	for _, variant := range []board.Variant{board.Antichess, board.Atomic} {
		random, seen := rand.New(rand.NewPCG(2, uint64(variant))), census{}
		for range 300 {
			playRandomly(t, random, board.Start(variant), 1000, seen)
		}
		if seen["win"] < 100 {
			t.Errorf("%s: the games reached only %v", variant, seen)
		}
	}
}

func TestGeneratorsAgreeFromSparsePositions(t *testing.T) {
	for _, variant := range []board.Variant{board.Antichess, board.Atomic} {
		random, seen := rand.New(rand.NewPCG(3, uint64(variant))), census{}
		for range 12000 {
			setup := sparseSetup(random, variant)
			if start, err := setup.Position(); err == nil {
				playRandomly(t, random, start, 8, seen)
			}
		}
		events := []string{"win", "stalemate", "50 moves", "dead", "dead with pawns", "promotion", "en passant"}
		if variant == board.Atomic {
			events = append(events, "castling")
		}
		for _, event := range events {
			if seen[event] < 3 {
				t.Errorf("%s: too little of %q in %v", variant, event, seen)
			}
		}
	}
}

// sparseSetup leans towards the rare rules: bishops, locked pawns, kings and rooks at home, and a late clock.
func sparseSetup(random *rand.Rand, variant board.Variant) board.Setup {
	setup := board.Setup{Variant: variant, Turn: board.Color(random.IntN(2)), Castling: 15, Clock: board.Plies(random.IntN(2) * 96)}
	put := func(square int, role board.Role, side board.Color) {
		setup.Pieces[square] = board.Piece{Role: role, Color: side}
	}
	roles := [][]board.Role{
		{board.Bishop}, {board.Pawn}, {board.Knight, board.Bishop, board.Rook},
		{board.Pawn, board.Knight, board.Bishop, board.Rook, board.Queen},
	}[random.IntN(4)]
	for range random.IntN(6) {
		put(8+random.IntN(48), roles[random.IntN(len(roles))], board.Color(random.IntN(2)))
	}
	switch square := 8 + random.IntN(38); random.IntN(4) {
	case 0, 1:
		for i := range 1 + random.IntN(2) {
			put(square+i, board.Pawn, board.White)
			put(square+i+8, board.Pawn, board.Black)
		}
	case 2:
		file := random.IntN(7)
		put(32+file, board.Pawn, board.White)
		put(33+file, board.Pawn, board.Black)
		setup.EnPassant = board.Square(41 + file)
	}
	switch {
	case variant == board.Antichess:
	case random.IntN(3) == 0:
		put(0, board.Rook, board.White)
		put(7, board.Rook, board.White)
		put(4, board.King, board.White)
		put(8+random.IntN(16), board.King, board.Black)
		put(random.IntN(24), board.Rook, board.Black)
	case random.IntN(6) == 0:
		put(56, board.Rook, board.Black)
		put(63, board.Rook, board.Black)
		put(60, board.King, board.Black)
		put(random.IntN(56), board.King, board.White)
	default:
		put(random.IntN(64), board.King, board.White)
		put(random.IntN(64), board.King, board.Black)
	}
	return setup
}

func TestMatchesSeesEveryDifference(t *testing.T) {
	parse := func(variant board.Variant, fen string) *board.Position {
		p, err := board.ParseFEN(variant, fen)
		if err != nil {
			t.Fatal(err)
		}
		return &p
	}
	plain := reference.From(parse(board.Atomic, "4k3/8/8/3pP3/8/8/1N6/R3K3 w Q d6 0"))
	for _, fen := range []string{
		"4k3/8/8/3pP3/8/8/1B6/R3K3 w Q d6 0", "4k3/8/8/3pP3/8/8/1n6/R3K3 w Q d6 0", "4k3/8/8/3pP3/8/8/N7/R3K3 w Q d6 0",
		"4k3/8/8/3pP3/8/8/1N6/R3K3 w - d6 0", "4k3/8/8/3pP3/8/8/1N6/R3K3 w Q - 0", "4k3/8/8/3pP3/8/8/1N6/R3K3 w Q d6 1",
	} {
		if plain.Matches(parse(board.Atomic, fen)) {
			t.Errorf("%s matches", fen)
		}
	}
}

func TestReplayingAllocatesNothing(t *testing.T) {
	for _, variant := range []board.Variant{board.Antichess, board.Atomic} {
		start := board.Start(variant)
		allocations := testing.AllocsPerRun(3, func() {
			var room board.MoveBuffer
			var random rand.PCG
			for p := reference.From(&start); p.Outcome() == board.Ongoing; {
				moves := p.AppendMoves(room[:0])
				if move := moves[random.Uint64()%uint64(len(moves))]; p.IsLegal(move) {
					p.Play(move)
				} else {
					t.Fatalf("%s is listed, but not legal", move)
				}
			}
		})
		if allocations != 0 {
			t.Errorf("%s: %v allocations", variant, allocations)
		}
	}
}
