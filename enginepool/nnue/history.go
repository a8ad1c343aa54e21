package nnue

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool/internal/cacheline"
)

// A History table holds how a move last fared in positions like the present one. It is safe for concurrent use.
//
// Most defences lose in the same way, and most tries fail in the same way. Positions that share all the winner's
// pieces differ only in what the defender did, so looking moves up by them replays a sibling's whole proof;
// looking them up by the defender's pieces does the same for refutations. The net learns how far to trust each.
type History struct {
	buckets [historyBuckets]bucket
}

// A bucket holds the moves of one context, so that reading them all touches two cache lines.
// A slot is 26 check bits above a HistoryEntry.
type bucket [32]uint32

const (
	historyBuckets = 1 << 13
	contexts       = 3
)

// A HistoryEntry is how a move fared, in as much detail as the net is told.
type HistoryEntry uint8

const (
	noEntry     HistoryEntry = 0
	firstProven HistoryEntry = 1
	firstOpen   HistoryEntry = 13
	// Refuted is the entry of a move behind which there was no win.
	Refuted HistoryEntry = 31
	// onceProven is added when the move was proven on an earlier occasion.
	onceProven HistoryEntry = 32
)

const historyEntries = 64

// Proven is the entry of a move that was proven with that much work.
func Proven(work proof.Nodes) HistoryEntry {
	return firstProven + min(HistoryEntry(MagnitudeOf(work)), firstOpen-firstProven-1)
}

// Open is the entry of a move that was left with that much still to prove.
func Open(left Effort) HistoryEntry {
	return firstOpen + min(HistoryEntry(log2(float32(left)))*2/3, Refuted-firstOpen-1)
}

// HistoryKeys name the contexts under which a position's moves are recorded.
type HistoryKeys [contexts]historyKey

type historyKey struct {
	bucket *bucket
	check  uint32
}

// Find sets the keys of a situation, and starts fetching what they hold.
func (h *History) Find(c *HistoryKeys, s Situation) {
	p := s.Position
	steppers := p.Role(board.Pawn) | p.Role(board.Knight)
	turn := uint64(p.Turn())<<1 | uint64(s.Winner)
	for i, side := range [2]board.Color{s.Winner, s.Winner.Other()} {
		own := p.Side(side)
		c[i] = h.key(uint64(own)^bits.RotateLeft64(uint64(own&steppers), 29), turn|uint64(s.Left)<<2)
	}
	c[2] = h.key(uint64(s.Previous), turn)
}

func (h *History) key(context, salt uint64) historyKey {
	high, low := bits.Mul64(context^0x9e3779b97f4a7c15, salt<<20^0xd6e8feb86659fd93)
	mixed := high ^ low
	w := &h.buckets[mixed%historyBuckets]
	cacheline.Prefetch(unsafe.Pointer(w))
	return historyKey{w, uint32(mixed >> 32)}
}

// A moveHash is a move's scrambled bits.
type moveHash uint32

func hashOf(m board.Move) moveHash { return moveHash(m) * 0x9e3779b1 }

func (c historyKey) slot(move moveHash) (slot *uint32, check uint32) {
	check = c.check ^ uint32(move)
	return &c.bucket[check>>27], check << 6
}

func (c historyKey) lookUp(move moveHash) HistoryEntry {
	slot, check := c.slot(move)
	held := atomic.LoadUint32(slot) ^ check
	if held >= historyEntries {
		held = uint32(noEntry)
	}
	return HistoryEntry(held)
}

// describe sets the moves' history. A MoveHistory would pass through memory, which takes longer than the look-ups.
func (keys *HistoryKeys) describe(moves []board.Move, inputs []MoveInputs) {
	first, second, third := keys[0], keys[1], keys[2]
	inputs = inputs[:len(moves)]
	for i, m := range moves {
		hash := hashOf(m)
		inputs[i].setHistory(first.lookUp(hash), second.lookUp(hash), third.lookUp(hash))
	}
}

// Record stores a move's entry under each key. Its stores are plain, since an atomic one waits for the other cores to give
// up the cache line. Go lets a reader see only whole words, and any of those is a valid hint.
//
//go:norace
func (keys *HistoryKeys) Record(move board.Move, entry HistoryEntry) {
	// everProven has a bit for each entry that tells of a proof, which spares unpredictable branches.
	const everProven = (1<<firstOpen - 1<<firstProven) | (1<<historyEntries - 1<<onceProven)
	for i := range keys {
		c := keys[i]
		before := c.lookUp(hashOf(move))
		now := entry + onceProven*HistoryEntry(uint64(everProven)>>(before%historyEntries)&1)
		if now != before {
			slot, check := c.slot(hashOf(move))
			*slot = check | uint32(now)
		}
	}
}
