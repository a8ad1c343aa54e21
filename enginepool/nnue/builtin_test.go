package nnue

import (
	"bytes"
	"testing"
	"unsafe"

	"lastpiece/board"
)

func TestTheBuiltInNetsAreWholeAndAligned(t *testing.T) {
	for variant, file := range builtIn {
		net, err := Read(bytes.NewReader(*file))
		if err != nil || net.Variant() != board.Variant(variant) {
			t.Errorf("%s: %v", board.Variant(variant), err)
		}
		if at := uintptr(unsafe.Pointer(BuiltIn(board.Variant(variant)))); at%16 != 0 {
			t.Errorf("the %s net lies at %#x", board.Variant(variant), at)
		}
	}
}
