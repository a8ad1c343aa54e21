package nnue

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"lastpiece/board"
)

func TestANetSurvivesItsFileAndItsFloats(t *testing.T) {
	for _, variant := range []board.Variant{board.Antichess, board.Atomic} {
		net := BuiltIn(variant)
		again, err := Read(bytes.NewReader(net.Weights().Net(variant).Bytes()))
		if err != nil || *again != *net || net.Suits(variant) != nil || net.Suits(1-variant) == nil {
			t.Errorf("%s: the net changed or suits the wrong game; %v", variant, err)
		}
	}
}

func TestFaultsOfANetFileAreNamed(t *testing.T) {
	whole := BuiltIn(board.Antichess).Bytes()
	changed := func(at int) []byte {
		file := slices.Clone(whole)
		file[at] ^= 1
		return file
	}
	for _, c := range []struct {
		want string
		file []byte
	}{
		{"not a Lastpiece net", nil},
		{"not a Lastpiece net", []byte("1. e3 b6")},
		{"cut short", whole[:20]},
		{"cut short", whole[:len(whole)-1]},
		{"copied as text", bytes.ReplaceAll(whole, []byte("\r\n"), []byte("\n"))},
		{"has format 0", changed(8)},
		{"checksum", changed(16)},
		{"has the shape", changed(20)},
		{"checksum", changed(len(whole) / 2)},
		{"checksum", append(slices.Clone(whole), 0)},
	} {
		if _, err := Read(bytes.NewReader(c.file)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v, not %q", err, c.want)
		}
	}
}

// FuzzRead changes the header, since the rest is under the checksum.
func FuzzRead(f *testing.F) {
	whole := BuiltIn(board.Atomic).Bytes()
	f.Add(whole[:64])
	f.Fuzz(func(t *testing.T, head []byte) {
		file := slices.Clone(whole)
		copy(file, head)
		if _, err := Read(bytes.NewReader(file)); (err == nil) != bytes.Equal(file, whole) {
			t.Fatalf("the header %x gave %v", head, err)
		}
	})
}
