package tablebase

import (
	"math/rand/v2"
	"testing"

	"lastpiece/board"
)

// This reaches the tables of five pieces too, which are too large to build in a test.
func TestEveryPositionHasAStoredRowThatKnowsItsCaptures(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 9))
	for _, material := range UpTo(board.Antichess, MostPieces) {
		l := newLayout(material)
		for range 20 {
			position := l.randomPosition(random)
			_, swapped := materialIn(&position)
			at, turn := l.read(&position, swapped)
			runner := l.normalise(&at).square(at[l.runner])
			var stored placement
			occupied := l.place(l.rowUnder(0, &at), &stored)
			again := stored
			l.normalise(&again)
			image := l.position(turn, &stored, runner)
			_, captures := position.CountAntichessMoves()
			if occupied == 0 || again != stored || image.CountMoves() != position.CountMoves() || l.survey(turn, &stored).stored.Has(runner) == captures {
				t.Fatalf("%s is stored as %s", position.FEN(), image.FEN())
			}
		}
	}
}

func TestReachIsTheUnionOfAttacks(t *testing.T) {
	random := rand.New(rand.NewPCG(10, 11))
	sparse := func() board.Bitboard {
		return board.Bitboard(random.Uint64() & random.Uint64() & random.Uint64() & random.Uint64())
	}
	for range 2000 {
		from, occupied := sparse(), sparse()
		for role := board.Knight; role <= board.King; role++ {
			var want board.Bitboard
			for s := range from.Squares() {
				want |= board.Attacks(role, s, occupied) &^ occupied
			}
			if got := reach(role, from, ^occupied); got != want {
				t.Fatalf("%v from %#x through %#x: got %#x, want %#x", role, from, occupied, got, want)
			}
		}
	}
}

// Real tables seldom make a carry run through a whole word, or a code as long as noise does.
func TestNoiseSurvivesCoding(t *testing.T) {
	random, material := rand.New(rand.NewPCG(12, 13)), materials("KRvK")[0]
	for _, variety := range []int{1, 2, 300} {
		g := newShelf(nil).grid(material)
		for index := range g.storedRows(0, g.rows()) {
			for turn := range board.Color(2) {
				values := new(row)
				g.put(turn, index, values)
				for s := range values {
					values[s] = winIn(board.Plies(2 * random.IntN(variety)))
				}
			}
		}
		table, err := readTable(material, encoded(t, g))
		must(t, err)
		for index, at := range g.storedRows(0, g.rows()) {
			for s := range g.survey(board.Black, at).stored.Squares() {
				if got, err := table.decode(board.Black, at, s, nil); err != nil || got != g.row(board.Black, index)[s] {
					t.Fatalf("%d values, row %d, %v: got %v, %v", variety, index, s, got, err)
				}
			}
		}
	}
}
