package tablebase

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool"
)

// Only tables of five pieces have wins that the rule delays from clock 0. A smaller table has them under a shorter rule,
// which is the same as a later clock, and there a search gives the length by other means.
func TestAShortRuleGivesWhatASearchFindsAtALateClock(t *testing.T) {
	set, random := sharedSet(t), rand.New(rand.NewPCG(17, 18))
	set.clocks.searchNodes = func(Material, phase) int { return math.MaxInt }
	delayed, cursed := 0, 0
	for _, material := range materials("KRvK", "BBvK", "atomic-KQvK") {
		for _, limit := range []board.Plies{5, 12, 25} {
			g, solver := newShelf(set).grid(material), &phaseSolver{limit: limit}
			solver.threads.threads = 3
			must(t, solver.solvePhase(t.Context(), g, g.phaseOf(0), func(float64) {}))
			for range 2000 {
				fresh := g.randomPosition(random)
				_, swapped := materialIn(&fresh)
				at, turn := g.read(&fresh, swapped)
				runner := g.normalise(&at).square(at[g.runner])
				got, late := solver.values[turn][g.rowUnder(0, &at)][runner].ending(), fresh.WithClock(board.ClockLimit-limit)
				if want := set.Probe(&late); got != want {
					t.Fatalf("%s: got %v, want %v", late.FEN(), got, want)
				}
				if plain := set.Probe(&fresh); got.Result != plain.Result {
					cursed++
				} else if got != plain {
					delayed++
				}
			}
		}
	}
	if delayed == 0 || cursed == 0 {
		t.Errorf("%d wins were delayed and %d cursed, so the sample shows too little", delayed, cursed)
	}
}

func TestARealWinComesBeforeAFasterCursedOne(t *testing.T) {
	for _, choice := range [][3]value{
		{winIn(106).cursed(), winIn(122), winIn(122)},
		{winIn(106), winIn(122).cursed(), winIn(106)},
		{lossIn(105).cursed(), lossIn(121), lossIn(121).cursed()},
		{winIn(106).cursed(), drawn, winIn(106).cursed()},
	} {
		if a, b, want := choice[0], choice[1], choice[2]; a.or(b) != want || b.or(a) != want {
			t.Errorf("%v or %v: got %v, want %v", a.ending(), b.ending(), a.or(b).ending(), want.ending())
		}
	}
}

func TestThreadsThatShareATableWriteTheSameFile(t *testing.T) {
	set := sharedSet(t)
	for _, material := range testedMaterials[len(testedMaterials)-min(len(testedMaterials), 12):] {
		w := &worker{shelf: newShelf(set), threads: threadGroup{threads: 3}}
		file, err := w.build(t.Context(), material)
		must(t, err)
		if !bytes.Equal(file, fileOf(t, set, material)) {
			t.Errorf("%v depends on how it was built", material)
		}
	}
}

func TestAFullShelfDropsOnlyWhatItCanReadAgain(t *testing.T) {
	set, material := sharedSet(t), materials("NPvP")[0]
	w := &worker{shelf: newShelf(set), threads: threadGroup{threads: 2}}
	g := w.shelf.grid(material)
	w.shelf.reset(g, gridBytes(&g.layout)+1<<20)
	must(t, w.solve(t.Context(), g))
	if !bytes.Equal(encoded(t, g), fileOf(t, set, material)) || w.shelf.spent.Load() > w.shelf.limit.Load() {
		t.Errorf("the file differs, or %d bytes are held where %d are allowed", w.shelf.spent.Load(), w.shelf.limit.Load())
	}
}

// inFirstFormat seals a file again as an earlier release would have.
func inFirstFormat(t *testing.T, material Material, file []byte) []byte {
	table, err := readTable(material, file)
	must(t, err)
	var h header
	_, err = binary.Decode(file, binary.LittleEndian, &h)
	must(t, err)
	var ends []int
	for entry := table.index; len(entry) > 0; entry = entry[indexEntryBytes:] {
		ends = append(ends, int(binary.LittleEndian.Uint32(entry)))
	}
	h.Version = firstFormat
	return seal(bytes.Clone(file[:len(file)-len(table.index)]), h, ends)
}

// An atomic table stands in for one of five pieces, which follows the same rule and takes far longer to build.
func TestOnlyTheLongWinsOfAnEarlierReleaseAreDistrusted(t *testing.T) {
	set, material := copiedSet(t, "atomic-KQvK"), materials("atomic-KQvK")[0]
	long, short := parseAtomic(t, "7k/8/8/8/8/8/8/KQ6 w"), parseAtomic(t, "6k1/8/8/8/8/8/8/KQ6 w")
	want, sound := sharedSet(t).Probe(&short), fileOf(t, set, material)
	must(t, install(set.path(material), inFirstFormat(t, material, sound)))
	if generated, err := set.Generate(t.Context(), []Material{material}, Options{}); err != nil || generated.Built != 0 {
		t.Fatalf("a table without long wins gives %+v, %v", generated, err)
	}

	g := newShelf(sharedSet(t)).grid(material)
	at, turn := g.read(&long, false)
	runner := g.normalise(&at).square(at[g.runner])
	g.row(turn, g.rowUnder(0, &at))[runner] = winIn(121)
	must(t, install(set.path(material), inFirstFormat(t, material, encoded(t, g))))
	if got, err := set.Lookup(t.Context(), &long); got != (enginepool.Ending{}) || !errors.Is(err, ErrOutdated) || set.Probe(&short) != want {
		t.Errorf("got %v, %v, and %v for a short win", got, err, set.Probe(&short))
	}
	if generated, err := set.Generate(t.Context(), []Material{material}, Options{}); err != nil || generated.Built != 1 || !bytes.Equal(fileOf(t, set, material), sound) {
		t.Errorf("the repair gives %+v, %v", generated, err)
	}
}
