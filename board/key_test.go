package board_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"testing"

	"lastpiece/board"
)

func TestKeyIsThePositionWithoutItsClock(t *testing.T) {
	seen := map[board.Key]string{}
	forRandomPositions(30, func(p *board.Position) {
		key, name := p.Key(), p.Variant().String()+" "+p.EPD()
		if other, ok := seen[key]; ok && other != name {
			t.Fatalf("%s and %s share a key", name, other)
		}
		seen[key] = name
		if back := key.Position(); back.EPD() != p.EPD() || back.Key() != key || back.Hash() != p.Hash() || back.Clock() != 0 {
			t.Fatalf("%s came back as %s", p.FEN(), back.FEN())
		}
		packed := key.AppendPacked(nil)
		if back, err := board.Unpack(packed); err != nil || back != key || len(packed) > board.MaxPackedSize {
			t.Fatalf("%s does not survive packing: %v", p.FEN(), err)
		}
	})
}

// Users' files hold these bytes and numbers, so they may never change.
func TestStoredFormsAreFixed(t *testing.T) {
	for _, test := range []struct {
		variant     board.Variant
		fen, packed string
	}{
		{board.Antichess, "7k/8/8/Pp6/8/8/8/8 w - b6", "8000000300000000" + "0080" + "19e0"},
		{board.Atomic, "4k3/8/8/8/8/8/8/R3K3 b Q", "1000000000000011" + "000b" + "46e0"},
	} {
		p := mustFEN(t, test.variant, test.fen)
		if got := hex.EncodeToString(p.Key().AppendPacked(nil)); got != test.packed {
			t.Errorf("%s: got %s, want %s", test.fen, got, test.packed)
		}
	}
	if move, _ := board.ParseUCI("a7b8k"); move != 6<<12|48<<6|57 {
		t.Errorf("a7b8k is %#x", uint16(move))
	}
}

func TestUnpackRefusesDamage(t *testing.T) {
	for name, text := range map[string]string{
		"empty":                 "",
		"cut":                   "8000000300000000008019",
		"too long":              "8000000300000000008019e000",
		"no such piece":         "8000000300000000008017e0",
		"padding":               "8000000300000000008019e1",
		"impossible en passant": "800000030000000000c019e0",
		"unknown state":         "8000000300000000808019e0",
		"pawn on the last rank": "800000030000000000801990",
	} {
		packed, _ := hex.DecodeString(text)
		if _, err := board.Unpack(packed); !errors.Is(err, board.ErrBadKey) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	for _, variant := range variants {
		start := board.Start(variant)
		f.Add(start.Key().AppendPacked(nil))
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		key, err := board.Unpack(packed)
		if err != nil {
			return
		}
		p := key.Position()
		if again := mustFEN(t, p.Variant(), p.FEN()); again != p || !bytes.Equal(key.AppendPacked(nil), packed) {
			t.Fatalf("%x is not how %s packs", packed, p.FEN())
		}
	})
}
