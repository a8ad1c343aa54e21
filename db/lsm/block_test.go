package lsm

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestABlockGivesEachOfItsKeysAndNoOther(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 2000 {
		// Few places and values make keys that begin alike, begin with zeros, or go on after zeros.
		keys := make([]Key, 60)
		for i := range keys {
			for _, at := range []int{0, 1, 7, 8, KeySize - 1} {
				keys[i][at] = []byte{0, 0, 1, 255}[random.IntN(4)]
			}
		}
		slices.SortFunc(keys, func(a, b Key) int { return compareKeys(&a, &b) })
		var block []byte
		var last Key
		held := map[Key][]byte{}
		for i, key := range slices.Compact(slices.Clone(keys)) {
			if random.IntN(2) == 0 {
				held[key] = bytes.Repeat([]byte{byte(i)}, 1+random.IntN(150))
				block, last = appendRecord(block, &last, &Record{Key: key, Value: held[key]}), key
			}
		}
		for _, key := range keys {
			if found, err := findInBlock(block, &key); err != nil || !bytes.Equal(found.Value, held[key]) {
				t.Fatalf("%x gives %x, %v; want %x", key, found.Value, err, held[key])
			}
		}
	}
}
