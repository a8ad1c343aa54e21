package lsm

import (
	"encoding/binary"
	"math/bits"
)

// A filter is a Bloom filter that keeps all the bits of a key in one cache line. One absent key in 200 passes it.
type filter []byte

const (
	lineSize   = 64
	bitsPerKey = 12
	probes     = 7
)

// A hash is part of the file's format.
type hash struct{ line, bits uint64 }

func hashOf(key *Key) hash {
	word := binary.BigEndian.Uint64
	first := fold(word(key[:])^0x9e3779b97f4a7c15, word(key[8:])^0xd6e8feb86659fd93)
	second := fold(word(key[16:])^0xbf58476d1ce4e5b9, uint64(binary.BigEndian.Uint16(key[24:]))^0x94d049bb133111eb)
	line := fold(first^0xc2b2ae3d27d4eb4f, second)
	return hash{line, fold(line^first, 0x9e3779b97f4a7c15)}
}

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

func filterOf(hashes []hash) filter {
	f := make(filter, (len(hashes)*bitsPerKey/(8*lineSize)+1)*lineSize)
	for _, h := range hashes {
		line := f.line(h)
		for range probes {
			line[h.bits>>3%lineSize] |= 1 << (h.bits & 7)
			h.bits >>= 9
		}
	}
	return f
}

func (f filter) line(h hash) *[lineSize]byte {
	line, _ := bits.Mul64(h.line, uint64(len(f)/lineSize))
	return (*[lineSize]byte)(f[line*lineSize:])
}

func (f filter) mayHold(h hash) bool {
	line := f.line(h)
	for range probes {
		if line[h.bits>>3%lineSize]>>(h.bits&7)&1 == 0 {
			return false
		}
		h.bits >>= 9
	}
	return true
}
