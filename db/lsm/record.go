package lsm

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
)

// KeySize holds the longest packed position.
const KeySize = 26

// A Key is padded with zeros, which take no room in a block.
type Key [KeySize]byte

func compareKeys(a, b *Key) int {
	if x, y := binary.BigEndian.Uint64(a[:]), binary.BigEndian.Uint64(b[:]); x < y {
		return -1
	} else if x > y {
		return 1
	}
	return bytes.Compare(a[8:], b[8:])
}

// Order gives the numbers from 0 to count in the order of their keys.
func Order(count int, key func(int) *Key) []int {
	// Plain numbers sort several times as fast as keys, so the start of each key goes above its number.
	numberBits := bits.Len(uint(count))
	packed := make([]uint64, count)
	for i := range packed {
		packed[i] = binary.BigEndian.Uint64(key(i)[:])>>numberBits<<numberBits | uint64(i)
	}
	slices.Sort(packed)
	order := make([]int, count)
	for i, first := 0, 0; i < count; i++ {
		order[i] = int(packed[i] & (1<<numberBits - 1))
		if i+1 == count || packed[i+1]>>numberBits != packed[i]>>numberBits {
			slices.SortFunc(order[first:i+1], func(a, b int) int { return compareKeys(key(a), key(b)) })
			first = i + 1
		}
	}
	return order
}

// A Record is what one run says of a key. Its slices are shared, and must not be changed.
type Record struct {
	Key Key
	// Value replaces that of the older runs unless it is nil. An empty one removes it.
	Value []byte
	// Set adds to those of the older runs, so that adding needs no look-up.
	Set Set
}

// Absorb takes in an older record of the same key.
func (r *Record) Absorb(older *Record) {
	if r.Value == nil {
		r.Value = older.Value
	}
	r.Set = union(r.Set, older.Set)
}

// A Set is members in ascending order, each after a byte with its length.
type Set []byte

// SetOf is the set with one member, which has at most 255 bytes.
func SetOf(member []byte) Set {
	return append(append(make(Set, 0, 1+len(member)), byte(len(member))), member...)
}

// Cut gives the first member of a set that is not empty, and the others.
func (s Set) Cut() (first []byte, rest Set) {
	end := min(1+int(s[0]), len(s))
	return s[1:end], s[end:]
}

func union(a, b Set) Set {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	both := make(Set, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		x, afterA := a.Cut()
		y, afterB := b.Cut()
		order := bytes.Compare(x, y)
		if order > 0 {
			both, b = append(both, b[:len(b)-len(afterB)]...), afterB
			continue
		}
		both, a = append(both, a[:len(a)-len(afterA)]...), afterA
		if order == 0 {
			b = afterB
		}
	}
	return append(append(both, a...), b...)
}
