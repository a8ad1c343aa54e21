package prover

import (
	"unsafe"

	"lastpiece/board"
	"lastpiece/enginepool/internal/cacheline"
)

// recent keeps the edges of the positions that a worker left open lately. A depth-first search comes back to a third
// of them, and copying edges costs a fraction of evaluating and looking them up again.
type recent struct {
	entries [1 << 13]recentEntry
	// ring holds the edges. A place counts from the first edge ever written, so that overwritten ones can be told.
	ring []edge
	end  uint64
}

type recentEntry struct {
	hash  board.Hash
	place uint64
	// work is the position's work when it was left. If the table now says otherwise, another worker has been there.
	work        uint32
	left, clock board.Plies
}

const ringEdges = 1 << 16

// forget drops everything, since edges hold values that are true for one search only.
func (r *recent) forget() { r.end += 2 * ringEdges }

func (r *recent) entryOf(f *frame) *recentEntry {
	return &r.entries[f.hash>>40%board.Hash(len(r.entries))]
}

func (r *recent) prefetch(f *frame) { cacheline.Prefetch(unsafe.Pointer(r.entryOf(f))) }

func (r *recent) find(f *frame) (entry *recentEntry, held bool) {
	entry = r.entryOf(f)
	return entry, entry.hash == f.hash && entry.left == f.left && entry.clock == f.position.Clock() && r.end-entry.place <= ringEdges
}

func (r *recent) keep(f *frame, work uint32) {
	entry, held := r.find(f)
	if !held {
		*entry = recentEntry{hash: f.hash, place: r.end, left: f.left, clock: f.position.Clock()}
		r.end += uint64(len(f.edges))
	}
	entry.work = work
	start := int(entry.place % ringEdges)
	if end := start + len(f.edges); end > len(r.ring) {
		r.ring = append(r.ring, make([]edge, end-len(r.ring))...)
	}
	copy(r.ring[start:], f.edges)
}

// restore fills a frame's edges, whose number must be set. It reports the position's work when they were kept.
func (r *recent) restore(f *frame) (work uint32, ok bool) {
	entry, held := r.find(f)
	if held {
		copy(f.edges, r.ring[entry.place%ringEdges:])
	}
	return entry.work, held
}
