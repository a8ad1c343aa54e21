package tablebase

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
	"lastpiece/enginepool"
)

func TestEveryByteIsUnderAChecksum(t *testing.T) {
	material := materials("KvP")[0]
	file := fileOf(t, sharedSet(t), material)
	for at := range file {
		file[at] ^= 1 << (at % 8)
		table, err := readTable(material, file)
		if err == nil && table.checkAll() == nil {
			t.Fatalf("a change to byte %d of %d goes unseen", at, len(file))
		}
		file[at] ^= 1 << (at % 8)
	}
}

func TestDamageIsNamedNeverTrustedAndRepaired(t *testing.T) {
	material, sound := materials("KRvK")[0], sharedSet(t)
	for name, damage := range map[string]func([]byte) []byte{
		"empty":         func([]byte) []byte { return nil },
		"cut":           func(file []byte) []byte { return file[:len(file)-1] },
		"longer":        func(file []byte) []byte { return append(file, '\n') },
		"zeroed":        func(file []byte) []byte { clear(file[len(file)*3/4:]); return file },
		"altered":       func(file []byte) []byte { file[len(file)*4/5] ^= 0x10; return file },
		"later format":  func(file []byte) []byte { file[len(magic)]++; return file },
		"another table": func([]byte) []byte { return fileOf(t, sound, materials("KvR")[0]) },
	} {
		t.Run(name, func(t *testing.T) {
			set := copiedSet(t, "KRvK")
			must(t, os.WriteFile(set.path(material), damage(fileOf(t, sound, material)), 0o600))
			var heard []*TableError
			set.OnDamage = func(failure *TableError) { heard = append(heard, failure) }
			if unknown := compareProbes(t, set, sound, material); unknown == 0 || len(heard) != 1 || !errors.Is(heard[0], ErrDamaged) ||
				!strings.Contains(heard[0].Error(), set.path(material)) || len(set.Damaged()) != 1 {
				t.Errorf("%d probes were unknown, and the set reported %v", unknown, heard)
			}
			if checked, err := set.Check(t.Context(), []Material{material}, Options{}); err != nil || len(checked.Faults) != 1 || checked.Sound != 0 {
				t.Errorf("the check gives %+v, %v", checked, err)
			}
			generated, err := set.Generate(t.Context(), []Material{material}, Options{})
			must(t, err)
			if generated.Built != 1 || len(generated.Damaged) != 1 || len(set.Damaged()) != 0 || compareProbes(t, set, sound, material) != 0 {
				t.Errorf("the repair gives %+v, and leaves %v", generated, set.Damaged())
			}
		})
	}
}

func compareProbes(t *testing.T, set, sound *Set, material Material) (unknown int) {
	l, random := newLayout(material), rand.New(rand.NewPCG(6, 7))
	for range 2000 {
		position := l.randomPosition(random)
		if got := set.Probe(&position); got.Result == enginepool.EndingUnknown {
			unknown++
		} else if want := sound.Probe(&position); got != want {
			t.Fatalf("%s: got %v, want %v", position.FEN(), got, want)
		}
	}
	return unknown
}

func TestAFileCutWhileInUseDoesNotCrash(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file be cut")
	}
	material, set, sound := materials("KRvK")[0], copiedSet(t, "KRvK"), sharedSet(t)
	compareProbes(t, set, sound, material)
	must(t, os.Truncate(set.path(material), 0))
	if compareProbes(t, set, sound, material) == 0 || len(set.Damaged()) != 1 {
		t.Errorf("the set reports %v", set.Damaged())
	}
}

func TestCheckPassesOnSoundTables(t *testing.T) {
	set := sharedSet(t)
	chosen := slices.DeleteFunc(WithDependencies(testedMaterials...), func(m Material) bool {
		return m.Pieces() == StandardPieces && !slices.Contains(testedMaterials, m)
	})
	checked, err := set.Check(t.Context(), chosen, Options{})
	must(t, err)
	if checked.Sound != len(chosen) || checked.Entries == 0 || len(checked.Faults) > 0 {
		t.Errorf("got %+v", checked)
	}
}

func TestCheckFindsOneWrongEntry(t *testing.T) {
	for _, wrong := range []struct {
		why, material, fen string
		change             func(value) value
	}{
		{"a length", "KRvK", "8/8/8/3k4/8/8/8/KR6 w", func(v value) value { return winIn(v.plies() + 2) }},
		{"a result", "KvP", "7K/8/p7/8/8/8/8/8 w", func(value) value { return drawn }},
		{"pawns alone", "PvP", "8/7p/8/8/8/8/P7/8 w", func(value) value { return lossIn(99) }},
		{"a curse on a short win", "KvR", "8/8/8/8/8/2K5/8/r7 w", value.cursed},
		{"a curse on a long win", "KQRvK", "k5K1/8/8/8/8/8/8/2R2Q2 w", value.cursed},
		{"a missing curse", "KKNvK", "8/8/7k/8/6K1/8/8/1N4K1 w", func(v value) value { return winIn(v.plies()) }},
	} {
		t.Run(wrong.why, func(t *testing.T) {
			set, position := copiedSet(t, wrong.material), parse(t, wrong.fen)
			material, swapped := materialIn(&position)
			g := newShelf(sharedSet(t)).grid(material)
			at, turn := g.read(&position, swapped)
			runner := g.normalise(&at).square(at[g.runner])
			entry := &g.row(turn, g.rowUnder(0, &at))[runner]
			*entry = wrong.change(*entry)
			must(t, install(set.path(material), encoded(t, g)))

			checked, err := set.Check(t.Context(), []Material{material}, Options{})
			must(t, err)
			if len(checked.Faults) != 1 || !errors.Is(checked.Faults[0], ErrWrong) {
				t.Errorf("got %+v", checked)
			}
		})
	}
}

func TestTheSampleFindsWhatTheRulesContradict(t *testing.T) {
	set, material := copiedSet(t, "KvR"), materials("KvR")[0]
	g := newShelf(set).grid(material)
	for index := range g.storedRows(0, g.rows()) {
		g.put(board.White, index, &drawnRow)
		g.put(board.Black, index, &drawnRow)
	}
	must(t, install(set.path(material), encoded(t, g)))
	if _, found := errors.AsType[*disagreement](set.checkSample(&g.layout)); !found {
		t.Error("a table of draws passes")
	}
}

func TestCheckBlamesTheMissingTable(t *testing.T) {
	set, lacking := copiedSet(t, "KRvK"), materials("KvR")[0]
	must(t, os.Remove(set.path(lacking)))
	checked, err := set.Check(t.Context(), set.Materials(), Options{})
	must(t, err)
	if len(checked.Faults) != 1 || checked.Faults[0].Material != lacking || !slices.Equal(checked.Unchecked, materials("KRvK")) {
		t.Errorf("got %+v", checked)
	}
}

// The header's checksum is put right, so that the fuzzer reaches the models and the decoder.
func FuzzReadTable(f *testing.F) {
	material := materials("KvP")[0]
	f.Add(fileOf(f, sharedSet(f), material))
	f.Fuzz(func(_ *testing.T, file []byte) {
		file = bytes.Clone(file)
		var h header
		if _, err := binary.Decode(file, binary.LittleEndian, &h); err == nil && h.ModelEnds[1] >= headerBytes && int(h.ModelEnds[1]) <= len(file) {
			binary.LittleEndian.PutUint32(file[checksumEnd-4:], h.checksumOf(file))
		}
		table, err := readTable(material, file)
		if err != nil {
			return
		}
		_ = table.checkAll()
		table.sound[0].Store(^uint64(0))
		for _, at := range table.storedRows(0, table.rows()) {
			_, _ = table.decode(board.Black, at, 63, new(row))
		}
	})
}
