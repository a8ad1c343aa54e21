package lsm

import (
	"hash/crc32"
	"slices"
	"sync/atomic"
)

// eachSegment also gives the segment's last key, and that of the one before.
func eachSegment(t *Tree, visit func(s segment, after, last Key) error) error {
	for i := range t.runs {
		c, err := t.cursorOn(&t.runs[i], nil, t.passedIn(i))
		for ; err == nil && c.segment < c.directory.len(); c.segment++ {
			err = visit(segmentIn(c.directory, c.segment), lastBefore(c.directory, c.segment, Key{}), *c.directory.last(c.segment))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func lastBefore(rows table, i int, beforeAll Key) Key {
	if i == 0 {
		return beforeAll
	}
	return *rows.last(i - 1)
}

// CheckDirectories reads the lists of segments. Damage there is beyond Salvage.
func CheckDirectories(t *Tree) error {
	for _, r := range t.runs {
		// The cache may hold what the disk has lost since.
		if _, err := t.read(r.directory); err != nil {
			return err
		}
	}
	return nil
}

// A Damage is a block or an index that fails its checksum. With an index no record is lost, so it covers no key.
type Damage struct {
	// Saved are the keys of the records that can still be read.
	Saved       []Key
	after, last Key
}

// Covers reports whether a record of the key may have been changed or lost.
func (d *Damage) Covers(key Key) bool {
	return compareKeys(&key, &d.after) > 0 && compareKeys(&key, &d.last) <= 0
}

// Salvage lists the damage. For the rest of the transaction a damaged index reads as its blocks imply, and a damaged
// block as its first records, as far as those fit the index and mend accepts them. They are not to be believed, and nor
// is what older runs say of the keys that are lost.
func Salvage(t *Tree, mend func(*Record) bool) (found []Damage, _ error) {
	t.salvaged = map[ref][]byte{}
	// Other transactions must not see the indexes that are made up here.
	t.manifest = &manifest{t.version, t.runs, t.stored, make([]atomic.Pointer[openRun], len(t.runs))}
	err := eachSegment(t, func(s segment, after, last Key) error {
		blobs, err := t.blobs.Read(s.index.id, 1+s.blocks)
		if err != nil {
			return err
		}
		if _, err := s.index.unseal(blobs[0]); err != nil {
			t.salvaged[s.index], found = indexOfBlocks(s, blobs[1:], after, last), append(found, Damage{})
		}
		index, err := t.indexOf(s)
		if err != nil {
			return err
		}
		for i, blob := range blobs[1:] {
			block := s.index.plus(1 + i)
			if _, err := block.unseal(blob); err == nil {
				continue
			}
			damage := Damage{after: lastBefore(index.lastKeys, i, after), last: *index.lastKeys.last(i)}
			if _, madeUp := t.salvaged[s.index]; madeUp {
				damage.after, damage.last = after, last
			}
			t.salvaged[block], damage.Saved = soundStart(blob[:max(len(blob)-crc32.Size, 0)], func(r *Record) bool {
				return index.lastKeys.search(&r.Key) == i && index.keys.mayHold(hashOf(&r.Key)) && mend(r)
			})
			found = append(found, damage)
		}
		return nil
	})
	return found, err
}

// indexOfBlocks makes a segment's index again. It takes a damaged block for empty.
func indexOfBlocks(s segment, blobs [][]byte, after, last Key) (index []byte) {
	var hashes []hash
	for i, blob := range blobs {
		block, _ := s.index.plus(1 + i).unseal(blob)
		for reader := (blockReader{rest: block}); len(reader.rest) > 0 && reader.next() == nil; {
			after, hashes = reader.Key, append(hashes, hashOf(&reader.Key))
		}
		if i == len(blobs)-1 {
			after = last
		}
		index = append(index, after[:]...)
	}
	return slices.Clip(append(index, filterOf(hashes)...))
}

func soundStart(block []byte, fits func(*Record) bool) (sound []byte, keys []Key) {
	reader := blockReader{rest: block}
	for last := (Key{}); len(reader.rest) > 0; last = reader.Key {
		if reader.next() != nil || len(keys) > 0 && compareKeys(&reader.Key, &last) <= 0 || !fits(&reader.Record) {
			break
		}
		sound, keys = appendRecord(sound, &last, &reader.Record), append(keys, reader.Key)
	}
	return slices.Clip(sound), keys
}

// KeepSalvaged stores the damaged blobs as Salvage has made them read.
func KeepSalvaged(t *Tree) error {
	for blob, content := range t.salvaged {
		t.cache.blocks.put(blob, nil)
		t.cache.indexes.put(blob, nil)
		if err := t.blobs.Write(blob.id, [][]byte{blob.seal(content)}); err != nil {
			return err
		}
	}
	t.salvaged = nil
	return nil
}
