package lsm

import "slices"

// A builder writes records, which come in ascending order, as a run.
type builder struct {
	*Tree
	// isOldest says that no run lies below, so that a removed value needs no mark.
	isOldest                    bool
	cachesIndexes, cachesBlocks bool
	directory                   []byte
	records                     int64

	// These are the segment at hand, without the block at hand.
	blocks   [][]byte
	lastKeys []byte
	hashes   []hash
	block    []byte
	last     Key
}

func (b *builder) append(r *Record) error {
	if b.isOldest && len(r.Value) == 0 {
		r.Value = nil
	}
	if r.Value == nil && len(r.Set) == 0 {
		return nil
	}
	if b.records > 0 && compareKeys(&r.Key, &b.last) <= 0 {
		return ErrDamaged
	}
	if size := len(b.block); size > 0 {
		if b.block = appendRecord(b.block, &b.last, r); len(b.block) > blockSize {
			b.block = b.block[:size]
			b.endBlock()
		}
	}
	if len(b.block) == 0 {
		if len(b.blocks) == segmentBlocks {
			if err := b.endSegment(); err != nil {
				return err
			}
		}
		b.block = appendRecord(b.block, &Key{}, r)
	}
	b.last, b.hashes, b.records = r.Key, append(b.hashes, hashOf(&r.Key)), b.records+1
	return nil
}

func (b *builder) endBlock() {
	if len(b.block) > 0 {
		// The room left is for the checksum.
		b.blocks = append(b.blocks, append(make([]byte, 0, len(b.block)+4), b.block...))
		b.lastKeys, b.block = append(b.lastKeys, b.last[:]...), b.block[:0]
	}
}

func (b *builder) endSegment() error {
	if len(b.blocks) == 0 {
		return nil
	}
	index := slices.Concat(b.lastKeys, filterOf(b.hashes))
	first, err := b.add(append([][]byte{index}, b.blocks...)...)
	if b.cachesIndexes {
		b.cache.indexes.put(first, index)
	}
	for i := 0; b.cachesBlocks && i < len(b.blocks); i++ {
		b.cache.blocks.put(first.plus(1+i), b.blocks[i])
	}
	b.directory = append(first.appendTo(append(b.directory, b.last[:]...)), byte(len(b.blocks)))
	b.blocks, b.lastKeys, b.hashes = b.blocks[:0], b.lastKeys[:0], b.hashes[:0]
	return err
}

func (b *builder) finish() (run, error) {
	b.endBlock()
	if err := b.endSegment(); err != nil {
		return run{}, err
	}
	directory, err := b.add(b.directory)
	return run{directory: directory, records: b.records}, err
}

// dropSegments deletes a run's segments that have keys above passed, and none above upTo. Either may be nil.
func (t *Tree) dropSegments(r *run, passed, upTo *Key) error {
	c, err := t.cursorOn(r, nil, passed)
	if err != nil {
		return err
	}
	end := c.directory.len()
	if upTo != nil {
		end = segmentsUpTo(c.directory, upTo)
	}
	for i := c.segment; i < end && err == nil; i++ {
		s := segmentIn(c.directory, i)
		err = t.drop(s.index, 1+s.blocks)
	}
	return err
}

// dropRun deletes what is left of a run.
func (t *Tree) dropRun(r *run, passed *Key) error {
	if err := t.dropSegments(r, passed, nil); err != nil {
		return err
	}
	return t.drop(r.directory, 1)
}

func (t *Tree) drop(first ref, count int) error {
	t.cache.indexes.put(first, nil)
	for i := 1; i < count; i++ {
		t.cache.blocks.put(first.plus(i), nil)
	}
	return t.blobs.Delete(first.id, count)
}
