// Package spill has an array and an exact map that keep within a given memory, and hold the rest in temporary files.
//
// What is newest stays in memory, since a depth-first walk mostly comes back to what it has just seen. A record on disk
// costs one read. Elements must hold no pointers.
//
// The containers of one Space may be read from many goroutines, while nothing is written to any of them.
package spill

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
)

// Limits say how much memory a job may hold, and where the rest goes. The zero value keeps everything in memory.
type Limits struct {
	Bytes int64
	// Folder is the system's temporary folder if it is empty, or cannot be written.
	Folder string
}

// A Space is the memory and the files that some containers share. A nil Space has no limit, and never fails.
//
// A failure of the disk is kept for Err, and from then on the containers may give wrong answers. So nothing that was
// read from them may be believed, or stored, before Err has been asked.
type Space struct {
	limits Limits
	arrays []evictable
	// held is the bytes in memory, by kind.
	held    [2]int64
	failure *atomic.Pointer[error]
	// half is the Space that Lend gives, and lent says that another goroutine has it.
	half *Space
	lent bool
}

// A kind says how dear an array is to read from disk.
type kind uint8

const (
	// records are read only when they are wanted.
	records kind = iota
	// buckets are read at every look-up, and at random, so they are the last to leave memory.
	buckets
)

type evictable interface {
	// fullBytes is the size of the full chunks in memory if the array is of that kind, and otherwise zero.
	fullBytes(kind) int64
	evictOldest() error
	Free()
}

// NewSpace makes no file until one is needed.
func NewSpace(limits Limits) *Space {
	if limits.Bytes == 0 {
		return nil
	}
	return &Space{limits: limits, failure: new(atomic.Pointer[error])}
}

// Lend gives half of the memory to one more goroutine, until takeBack is called. From then on only what that half
// still holds counts against the limit. The two fail and close together.
func (s *Space) Lend() (half *Space, takeBack func()) {
	if s == nil {
		return nil, func() {}
	}
	if s.half == nil {
		s.half = &Space{limits: Limits{s.limits.Bytes / 2, s.limits.Folder}, failure: s.failure}
	}
	s.lent = true
	s.hold(records, 0)
	return s.half, func() { s.lent = false }
}

// Within gives work a Space, and closes it. A failure of the Space comes before the error of work, which it may have caused.
func Within(limits Limits, work func(*Space) error) error {
	space := NewSpace(limits)
	defer space.Close()
	err := work(space)
	if failure := space.Err(); failure != nil {
		return failure
	}
	return err
}

// Close frees every container, and removes the files.
func (s *Space) Close() {
	for ; s != nil; s = s.half {
		for len(s.arrays) > 0 {
			s.arrays[0].Free()
		}
	}
}

// Err is the first failure to read or write a temporary file.
func (s *Space) Err() error {
	if s == nil || s.failure.Load() == nil {
		return nil
	}
	return *s.failure.Load()
}

func (s *Space) fail(err error) {
	if err != nil {
		s.failure.CompareAndSwap(nil, new(fmt.Errorf("the work does not fit in its memory, and a temporary file failed: %w", err)))
	}
}

// recordsShare is the part of the memory that buckets leave to records.
const recordsShare = 8

func (s *Space) bytes() int64 { return s.held[records] + s.held[buckets] }

// allowance is what the other half leaves of the limit.
func (s *Space) allowance() int64 {
	switch {
	case s.lent:
		return s.limits.Bytes - s.half.limits.Bytes
	case s.half != nil:
		return s.limits.Bytes - min(s.half.bytes(), s.half.limits.Bytes)
	}
	return s.limits.Bytes
}

// hold counts a chunk that has filled up, and makes room for it.
func (s *Space) hold(of kind, bytes int64) {
	s.held[of] += bytes
	for allowed := s.allowance(); s.bytes() > allowed && s.Err() == nil; {
		leaving := buckets
		if s.held[records] > allowed/recordsShare {
			leaving = records
		}
		largest := slices.MaxFunc(s.arrays, func(a, b evictable) int { return cmp.Compare(a.fullBytes(leaving), b.fullBytes(leaving)) })
		s.fail(largest.evictOldest())
	}
}
