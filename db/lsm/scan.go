package lsm

import (
	"slices"
)

// A cursor steps through the records of a run, or through those in memory.
type cursor struct {
	blockReader
	memory []Record
	order  []int

	*Tree
	directory table
	// segment is the next to be read, and blocks are what is left of the one before, from the block nextBlock on.
	segment   int
	blocks    [][]byte
	nextBlock ref
	// Records up to and including passed, and those below from, are left out. Either may be nil.
	passed, from *Key
	// last is the key before this one, if there was any.
	last    Key
	started bool
}

func (t *Tree) cursorOn(r *run, from, passed *Key) (*cursor, error) {
	directory, err := t.directoryOf(r)
	if err != nil {
		return nil, err
	}
	c := &cursor{Tree: t, directory: directory, from: from, passed: passed}
	if from != nil {
		c.segment = directory.search(from)
	}
	if passed != nil {
		c.segment = max(c.segment, segmentsUpTo(directory, passed))
	}
	return c, nil
}

// segmentsUpTo counts the segments that have nothing above a key.
func segmentsUpTo(directory table, key *Key) int {
	i := directory.search(key)
	if i < directory.len() && *directory.last(i) == *key {
		i++
	}
	return i
}

func (c *cursor) advance() (more bool, err error) {
	for {
		if more, err = c.step(); !more || err != nil {
			return false, err
		}
		if c.started && compareKeys(&c.Key, &c.last) <= 0 {
			return false, ErrDamaged
		}
		c.last, c.started = c.Key, true
		if (c.from == nil || compareKeys(&c.Key, c.from) >= 0) && (c.passed == nil || compareKeys(&c.Key, c.passed) > 0) {
			c.from, c.passed = nil, nil
			return true, nil
		}
	}
}

func (c *cursor) step() (more bool, err error) {
	if len(c.order) > 0 {
		c.Record, c.order = c.memory[c.order[0]], c.order[1:]
		return true, nil
	}
	for len(c.rest) == 0 {
		if len(c.blocks) == 0 {
			if c.Tree == nil || c.segment == c.directory.len() {
				return false, nil
			}
			s := segmentIn(c.directory, c.segment)
			c.segment, c.nextBlock = c.segment+1, s.index.plus(1)
			if c.blocks, err = c.blobs.Read(c.nextBlock.id, s.blocks); err != nil {
				return false, err
			}
			continue
		}
		if salvaged, ok := c.salvaged[c.nextBlock]; ok {
			c.rest = salvaged
		} else if c.rest, err = c.nextBlock.unseal(c.blocks[0]); err != nil {
			return false, err
		}
		c.Key, c.blocks, c.nextBlock = Key{}, c.blocks[1:], c.nextBlock.plus(1)
	}
	return true, c.next()
}

// each shows the merged records of cursors, the newest of which is first, for as long as more are wanted.
// It reports whether it came to their end.
func each(cursors []*cursor, wantsMore func(*Record) (bool, error)) (ended bool, _ error) {
	var live []*cursor
	for _, c := range cursors {
		if more, err := c.advance(); err != nil {
			return false, err
		} else if more {
			live = append(live, c)
		}
	}
	var merged Record
	for len(live) > 0 {
		first, last := 0, 0
		for i := 1; i < len(live); i++ {
			if order := compareKeys(&live[i].Key, &live[first].Key); order < 0 {
				first, last = i, i
			} else if order == 0 {
				last = i
			}
		}
		merged = Record{Key: live[first].Key}
		for i := first; i <= last; i++ {
			if live[i].Key != merged.Key {
				continue
			}
			merged.Absorb(&live[i].Record)
			if more, err := live[i].advance(); err != nil {
				return false, err
			} else if !more {
				live, i, last = slices.Delete(live, i, i+1), i-1, last-1
			}
		}
		if more, err := wantsMore(&merged); !more || err != nil {
			return len(live) == 0, err
		}
	}
	return true, nil
}

// cursors covers the whole tree, from a key on.
func (t *Tree) cursors(from *Key) ([]*cursor, error) {
	cursors := []*cursor{t.pending.cursor(from)}
	for i := range t.runs {
		c, err := t.cursorOn(&t.runs[i], from, t.passedIn(i))
		if err != nil {
			return nil, err
		}
		cursors = append(cursors, c)
	}
	return cursors, nil
}

// passedIn is the key up to which a run has been merged into another, or nil.
func (t *Tree) passedIn(run int) *Key {
	for i := range run {
		if i+t.runs[i].inputs >= run {
			return &t.runs[i].merged
		}
	}
	return nil
}

// Scan shows what is known of each key from one on, in order, for as long as more is wanted. It holds a segment of
// each run in memory.
func (t *Tree) Scan(from Key, wantsMore func(*Record) bool) error {
	cursors, err := t.cursors(&from)
	if err == nil {
		_, err = each(cursors, func(r *Record) (bool, error) { return wantsMore(r), nil })
	}
	return err
}
