package lsm

import (
	"hash/crc32"
	"slices"
)

func eachSegment(t *Tree, visit func(segment) error) error {
	for i := range t.runs {
		c, err := t.cursorOn(&t.runs[i], nil, t.passedIn(i))
		if err == nil {
			// The cache may hold what the disk has lost since.
			_, err = t.read(t.runs[i].directory)
		}
		for ; err == nil && c.segment < c.directory.len(); c.segment++ {
			err = visit(segmentIn(c.directory, c.segment))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// CheckIndexes reads all that leads to the blocks. Damage there is beyond Salvage.
func CheckIndexes(t *Tree) error {
	return eachSegment(t, func(s segment) error {
		_, err := t.read(s.index)
		return err
	})
}

// Salvage counts the blocks that fail their checksum. For the rest of the transaction each reads as its first records,
// as far as those fit the index and are plausible. They are not to be believed, and nor is what older runs say of the
// keys that are lost.
func Salvage(t *Tree, plausible func(*Record) bool) (damaged int, _ error) {
	t.salvaged = map[ref][]byte{}
	err := eachSegment(t, func(s segment) error {
		index, err := t.indexOf(s)
		if err != nil {
			return err
		}
		blobs, err := t.blobs.Read(s.index.id+1, s.blocks)
		for i, blob := range blobs {
			block := s.index.plus(1 + i)
			if _, err := block.unseal(blob); err == nil {
				continue
			}
			t.salvaged[block] = soundStart(blob[:max(len(blob)-crc32.Size, 0)], func(r *Record) bool {
				return index.lastKeys.search(&r.Key) == i && index.keys.mayHold(hashOf(&r.Key)) && plausible(r)
			})
		}
		return err
	})
	return len(t.salvaged), err
}

func soundStart(block []byte, fits func(*Record) bool) []byte {
	reader, sound := blockReader{rest: block}, 0
	for last := (Key{}); len(reader.rest) > 0; last = reader.Key {
		if reader.next() != nil || sound > 0 && compareKeys(&reader.Key, &last) <= 0 || !fits(&reader.Record) {
			break
		}
		sound = len(block) - len(reader.rest)
	}
	return slices.Clip(block[:sound])
}

// KeepSalvaged stores the damaged blocks as Salvage has made them read.
func KeepSalvaged(t *Tree) error {
	for block, content := range t.salvaged {
		t.cache.blocks.put(block, nil)
		if err := t.blobs.Write(block.id, [][]byte{block.seal(content)}); err != nil {
			return err
		}
	}
	t.salvaged = nil
	return nil
}
