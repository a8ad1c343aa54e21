package tablebase

import (
	"math/rand/v2"
	"os"
	"testing"

	"lastpiece/board"
	"lastpiece/internal/fixture"
)

func parseAtomic(t testing.TB, fen string) board.Position {
	t.Helper()
	position, err := board.ParseFEN(board.Atomic, fen)
	must(t, err)
	return position
}

func TestKnownAtomicEndings(t *testing.T) {
	for _, known := range []struct{ why, table, fen, result, plies string }{
		{"a lone queen mates", "KQvK", "7k/8/8/8/8/8/8/K5Q1 w", "win", "1"},
		{"mate", "KQvK", "7k/6Q1/8/8/8/8/8/K7 b", "loss", "0"},
		{"mate outranks the clock", "KQvK", "7k/6Q1/8/8/8/8/8/K7 b - - 100 90", "loss", "0"},
		{"a mate on the 100th ply", "KQvK", "7k/8/8/8/8/8/8/K5Q1 w - - 99 90", "win", "1"},
		{"the clock outranks a mate to come", "KQvK", "7k/8/8/8/8/8/8/K5Q1 w - - 100 90", "cursed-win", "1"},
		{"stalemate", "KQvK", "7k/8/6Q1/8/8/8/8/K7 b", "draw", ""},
		{"kings that touch cannot be parted", "KQvK", "8/8/8/3kK3/8/8/8/Q7 w", "draw", ""},
		{"an exploded king", "KQvK", "8/8/8/8/8/8/8/KQ6 b", "loss", "0"},
		{"a rook is too little", "KRvK", "7k/8/8/8/8/8/8/KR6 w", "draw", ""},
		{"castling rights", "KRvK", "7k/8/8/8/8/8/8/R3K3 w Q", "unknown", ""},
		{"an explosion outranks a check", "KRvKN", "6kn/8/8/8/8/8/8/K6R w", "win", "1"},
		{"opposite bishops", "KBvKB", "6kb/8/8/8/8/8/8/KB6 w", "draw", ""},
	} {
		t.Run(known.why, func(t *testing.T) {
			expect(t, sharedSetWith(t, atomicPrefix+known.table), parseAtomic(t, known.fen), known.result, known.plies)
		})
	}
}

func TestAtomicRowsKnowTheirChecksAndCaptures(t *testing.T) {
	random := rand.New(rand.NewPCG(19, 20))
	if got := len(UpTo(board.Atomic, StandardPieces)); got != StandardTables(board.Atomic) {
		t.Errorf("the standard set has %d tables", got)
	}
	for _, material := range UpTo(board.Atomic, MostPieces) {
		l := newLayout(material)
		for range 8 {
			sample := l.randomPosition(random)
			_, swapped := materialIn(&sample)
			at, turn := l.read(&sample, swapped)
			found := l.survey(turn, &at)
			for s := range l.vacancies(l.occupied(&at)).Squares() {
				position, waiting := l.position(turn, &at, s), l.position(turn.Other(), &at, s)
				if found.stored.Has(s) == waiting.InCheck() || position.IsDead() && !l.mayBeDead {
					t.Fatalf("%s is misjudged", position.FEN())
				}
				for _, move := range position.Moves() {
					if position.IsCapture(move) && !found.contact.Has(s) {
						t.Fatalf("%s: %v is overlooked", position.FEN(), move)
					}
				}
			}
		}
	}
}

func TestEveryEntryOfSmallAtomicTablesFollowsFromTheSecondGenerator(t *testing.T) {
	if fixture.Racing {
		t.Skip("this takes long, and has no concurrent code")
	}
	set := sharedSetWith(t, "atomic-KPvK")
	for _, material := range materials("atomic-KQvK", "atomic-KPvK") {
		l := newLayout(material)
		for _, at := range l.storedRows(0, l.rows()) {
			for turn := range board.Color(2) {
				for s := range l.survey(turn, at).stored.Squares() {
					position := l.position(turn, at, s)
					wanted, err := set.valueByReference(&position)
					must(t, err)
					if got := set.Probe(&position); got != wanted.ending() {
						t.Fatalf("%s: got %v, want %v", position.FEN(), got, wanted.ending())
					}
				}
			}
		}
	}
}

// The whole set is needed, since both pawns can promote.
func TestAtomicEnPassantFollowsFromTheSecondGenerator(t *testing.T) {
	dir := os.Getenv(wholeSetVariable)
	if dir == "" {
		t.Skipf("%s names no folder with every table", wholeSetVariable)
	}
	set, l, changed := open(t, dir), newLayout(materials("atomic-KPvKP")[0]), 0
	for _, at := range l.storedRows(0, l.rows()) {
		for turn := range board.Color(2) {
			if mover, taker := at[turn], at[turn.Other()]; max(mover.File(), taker.File())-min(mover.File(), taker.File()) != 1 {
				continue
			}
			for s := range l.survey(turn, at).stored.Squares() {
				before := l.position(turn, at, s)
				for _, after := range board.Successors(&before) {
					if after.EnPassant() == board.NoSquare {
						continue
					}
					for _, position := range []*board.Position{&before, &after} {
						wanted, err := set.valueByReference(position)
						must(t, err)
						if got := set.Probe(position); got != wanted.ending() {
							t.Fatalf("%s: got %v, want %v", position.FEN(), got, wanted.ending())
						}
					}
					if without, _ := set.stored(&after); without.ending() != set.Probe(&after) {
						changed++
					}
				}
			}
		}
	}
	if changed == 0 {
		t.Error("no capture en passant changed a value")
	}
}
