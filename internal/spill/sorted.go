package spill

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"sync"
	"unsafe"
)

// MaxKeyBytes is the longest key of a Sorted.
const MaxKeyBytes = 31

// A Sorted maps short keys to bytes, and is filled in rising order of key. Unlike a Map it needs an index of only a
// byte or so an entry, so that a look-up costs one read of the disk at sizes where a Map would take two.
type Sorted struct {
	blocks Array[block]
	// firsts has the first key of each block, and of last, which is the block that is being filled.
	firsts Array[shortKey]
	// heads has the head of every partsAHead-th of those. It is small enough for the processor's cache.
	heads  []uint64
	last   block
	used   int
	length Place
	// long has the rare values that a block has no room for.
	long map[string][]byte
	// recent holds blocks from the disk, each at its number's remainder, and reserved is what the Space has set aside for them.
	recent   []*recentBlocks
	reserved int64
}

// recentAtOnce blocks keep look-ups in rising order off the disk, though others come between them.
const recentAtOnce = 64

// recentBlocks hold no pointers, which the collector would have to follow.
type recentBlocks [recentAtOnce]struct {
	sync.Mutex
	// after is the block's number plus one.
	after int
	held  block
}

const partsAHead = 16

// headOf is a key's first bytes, as a number that does not fall as keys rise.
func headOf(key []byte) uint64 {
	var head [8]byte
	copy(head[:], key)
	return binary.BigEndian.Uint64(head[:])
}

// A Place numbers the entries of a Sorted, from zero.
type Place int64

type block struct {
	first Place
	// entries are each the lengths of a key and a value in a byte each, and then the two. A zero ends them.
	entries [1016]byte
}

// A shortKey is a length and a key.
type shortKey [1 + MaxKeyBytes]byte

// longValue is the length of a value that is not in its block.
const longValue = 255

// NewSorted makes an empty one.
func NewSorted(space *Space) *Sorted {
	return &Sorted{
		blocks: Array[block]{space: space}, firsts: Array[shortKey]{space: space, kind: buckets},
		long: map[string][]byte{}, recent: []*recentBlocks{{}},
	}
}

// Append adds a key of 1 to MaxKeyBytes bytes that is higher than all before it.
func (s *Sorted) Append(key, value []byte) {
	length := min(len(value), longValue)
	if length == longValue {
		s.long[string(key)], value = bytes.Clone(value), nil
	}
	if s.used+2+len(key)+len(value) >= len(s.last.entries) {
		s.blocks.Append(s.last)
		s.last, s.used = block{first: s.length}, 0
	}
	if s.used == 0 {
		first := shortKey{byte(len(key))}
		copy(first[1:], key)
		if s.firsts.Append(first)%partsAHead == 0 {
			s.heads = append(s.heads, headOf(key))
		}
	}
	s.used = len(append(append(append(s.last.entries[:s.used], byte(len(key)), byte(length)), key...), value...))
	s.length++
}

// KeepRecent has a full Sorted that has outgrown its memory keep the blocks that were read last, instead of the highest.
// That pays where look-ups stay near a key that moves on, and it leaves less to the Space's other containers.
func (s *Sorted) KeepRecent() {
	if s.blocks.evicted == 0 {
		return
	}
	space, freed := s.blocks.space, s.blocks.fullBytes(records)
	for s.blocks.fullBytes(records) > 0 && space.Err() == nil {
		space.fail(s.blocks.evictOldest())
	}
	s.reserved = freed - freed/recordsShare
	space.limits.Bytes -= s.reserved
	for range s.reserved / int64(unsafe.Sizeof(recentBlocks{})) {
		s.recent = append(s.recent, new(recentBlocks))
	}
}

// A Reader looks keys up for one goroutine. What it gives is valid until its next call.
type Reader struct {
	sorted *Sorted
	room   block
	first  shortKey
}

// Reader makes one.
func (s *Sorted) Reader() *Reader { return &Reader{sorted: s} }

// Parts is how many runs of a few dozen entries there are.
func (s *Sorted) Parts() int { return s.firsts.length }

// partsAround gives a range before which every part begins with a lower head, and after which with a higher.
func (s *Sorted) partsAround(head uint64) (low, high int) {
	lower, equal := slices.BinarySearch(s.heads, head)
	higher := lower
	if equal {
		higher += sort.Search(len(s.heads)-lower, func(i int) bool { return s.heads[lower+i] > head })
	}
	return max(lower-1, 0) * partsAHead, min(higher*partsAHead, s.Parts())
}

// Find gives a key's place and value.
func (r *Reader) Find(key []byte) (place Place, value []byte, found bool) {
	low, high := r.sorted.partsAround(headOf(key))
	after := low + sort.Search(high-low, func(i int) bool {
		first := r.sorted.firsts.View(low+i, &r.first)
		return bytes.Compare(first[1:1+first[0]], key) > 0
	})
	if after == 0 {
		return 0, nil, false
	}
	in := r.blockOf(after - 1)
	place = in.first
	for held, value := range r.entriesOf(in) {
		// Neighbours share their first bytes.
		if len(held) == len(key) && held[len(held)-1] == key[len(key)-1] && bytes.Equal(held, key) {
			return place, value, true
		}
		place++
	}
	return 0, nil, false
}

// Part yields the keys and values of one run, in order.
func (r *Reader) Part(i int) iter.Seq2[[]byte, []byte] { return r.entriesOf(r.blockOf(i)) }

func (r *Reader) blockOf(part int) *block {
	s := r.sorted
	if part == s.blocks.length {
		return &s.last
	} else if part >= s.blocks.evicted*chunkLength {
		return s.blocks.View(part, nil)
	}
	recent := &s.recent[part/recentAtOnce%len(s.recent)][part%recentAtOnce]
	recent.Lock()
	defer recent.Unlock()
	if recent.after != part+1 {
		s.blocks.View(part, &recent.held)
		recent.after = part + 1
	}
	r.room = recent.held
	return &r.room
}

func (r *Reader) entriesOf(in *block) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		for rest := in.entries[:]; rest[0] != 0; {
			key, length := rest[2:2+int(rest[0])], int(rest[1])
			var value []byte
			if rest = rest[2+len(key):]; length == longValue {
				value = r.sorted.long[string(key)]
			} else {
				value, rest = rest[:length], rest[length:]
			}
			if !yield(key, value) {
				return
			}
		}
	}
}

// Free gives the memory and the files back.
func (s *Sorted) Free() {
	s.blocks.Free()
	s.firsts.Free()
	if s.reserved > 0 {
		s.blocks.space.limits.Bytes += s.reserved
	}
	s.heads, s.recent, s.reserved = nil, nil, 0
}
