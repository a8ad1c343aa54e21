package tablebase

import (
	"errors"
	"slices"
	"testing"

	"lastpiece/board"
)

func TestEachTableFollowsThoseThatItNeeds(t *testing.T) {
	for pieces, want := range []int{0, 0, 21, 147, StandardTables(board.Antichess), 2646} {
		if got := len(UpTo(board.Antichess, pieces)); got != want {
			t.Errorf("up to %d pieces: %d tables, want %d", pieces, got, want)
		}
	}
	all := UpTo(board.Antichess, StandardPieces)
	for i, material := range all {
		for _, needed := range material.successors() {
			if !slices.Contains(all[:i], needed) {
				t.Fatalf("%v comes before %v", material, needed)
			}
		}
	}
}

func TestNamesAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{"krvp": "KRvP", " PvRK\r\n": "KRvP", "PPVRP": "RPvPP", "RvK": "KvR", "NBPvP": "BNPvP", "KNvKRR": "KRRvKN"} {
		if got, err := ParseMaterial(board.Antichess, text); err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "KR", "Kv", "vK", "KvKvK", "KXvK", "K vK", "KKKvKKK", "KKKKKKKKKKKKKKKKKvK"} {
		if got, err := ParseMaterial(board.Antichess, text); !errors.Is(err, ErrBadMaterial) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func FuzzParseMaterial(f *testing.F) {
	f.Add("KRvP")
	f.Fuzz(func(t *testing.T, text string) {
		if material, err := ParseMaterial(board.Antichess, text); err == nil && (materials(material.String())[0] != material || material.Pieces() > MostPieces) {
			t.Errorf("%q gives %v", text, material)
		}
	})
}

func TestMostMemoryIsEnoughForAnyTable(t *testing.T) {
	for _, material := range append(UpTo(board.Antichess, MostPieces), UpTo(board.Atomic, MostPieces)...) {
		if material.Memory() > MostMemory {
			t.Fatalf("%v needs %d MiB", material, material.Memory()>>20)
		}
	}
}
