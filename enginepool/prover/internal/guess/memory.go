package guess

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"lastpiece/board"
	"lastpiece/enginepool/prover/internal/cacheline"
)

// A Memory recalls how a move last fared in positions like the present one. It is safe for concurrent use.
//
// Most defences lose in the same way, and most tries fail in the same way. Positions that share all the winner's
// pieces differ only in what the defender did, so recalling moves by them replays a sibling's whole proof; recalling
// by the defender's pieces does the same for refutations. The net learns how far to trust each.
type Memory struct {
	windows [memoryWindows]window
}

// A window holds the moves of one context, so that recalling them all touches two cache lines.
// A slot is 26 check bits above a Fate.
type window [32]atomic.Uint32

const (
	memoryWindows = 1 << 13
	contexts      = 3
)

// A Fate is how a move fared, in as much detail as the net is told.
type Fate uint8

const (
	forgotten   Fate = 0
	firstProven Fate = 1
	firstOpen   Fate = 13
	// Refuted is the fate of a move behind which there was no win.
	Refuted Fate = 31
	// onceProven is added when the move was proven on an earlier occasion.
	onceProven Fate = 32
)

const memories = 64

// Proven is the fate of a move that was proven with that much work.
func Proven(work Nodes) Fate {
	return firstProven + min(Fate(work.magnitude()), firstOpen-firstProven-1)
}

// Open is the fate of a move that was left with that much still to prove.
func Open(proof Effort) Fate {
	return firstOpen + min(Fate(log2(float32(proof)))*2/3, Refuted-firstOpen-1)
}

// Cues name the contexts under which a position's moves are remembered.
type Cues [contexts]cue

type cue struct {
	window *window
	check  uint32
}

// Find sets the cues of a situation, and starts fetching what they hold.
func (m *Memory) Find(c *Cues, s Situation) {
	p := s.Position
	steppers := p.Role(board.Pawn) | p.Role(board.Knight)
	turn := uint64(p.Turn())<<1 | uint64(s.Winner)
	for i, side := range [2]board.Color{s.Winner, s.Winner.Other()} {
		own := p.Side(side)
		c[i] = m.cue(uint64(own)^bits.RotateLeft64(uint64(own&steppers), 29), turn|uint64(s.Left)<<2)
	}
	c[2] = m.cue(uint64(s.Previous), turn)
}

func (m *Memory) cue(context, salt uint64) cue {
	high, low := bits.Mul64(context^0x9e3779b97f4a7c15, salt<<20^0xd6e8feb86659fd93)
	mixed := high ^ low
	w := &m.windows[mixed%memoryWindows]
	cacheline.Prefetch(unsafe.Pointer(w))
	return cue{w, uint32(mixed >> 32)}
}

// A mark is a move's scrambled bits.
type mark uint32

func markOf(m board.Move) mark { return mark(m) * 0x9e3779b1 }

func (c cue) slot(move mark) (slot *atomic.Uint32, check uint32) {
	check = c.check ^ uint32(move)
	return &c.window[check>>27], check << 6
}

func (c cue) recall(move mark) Fate {
	slot, check := c.slot(move)
	held := slot.Load() ^ check
	return Fate(held) * Fate(flag(held < memories))
}

// Remember notes a move's fate under each cue.
func (cues *Cues) Remember(move board.Move, fate Fate) {
	for _, c := range cues {
		before, now := c.recall(markOf(move)), fate
		if before != forgotten && (before < firstOpen || before >= onceProven) {
			now += onceProven
		}
		if now != before {
			slot, check := c.slot(markOf(move))
			slot.Store(check | uint32(now))
		}
	}
}
