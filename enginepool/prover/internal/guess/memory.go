package guess

import (
	"math"
	"math/bits"
	"sync/atomic"

	"lastpiece/board"
)

// A Memory recalls how a move last fared in positions like the present one. It is safe for concurrent use.
//
// Most defences lose in the same way, and most tries fail in the same way. Positions that share all the winner's
// pieces differ only in what the defender did, so recalling moves by them replays a sibling's whole proof; recalling
// by the defender's pieces does the same for refutations. The net learns how far to trust each.
type Memory struct {
	// A slot is 24 check bits above a Fate.
	slots [memorySlots + memoryWindow]atomic.Uint32
}

const (
	memorySlots = 1 << 18
	// The moves of one context lie within this many slots, so that recalling them all touches few cache lines.
	memoryWindow = 32
	contexts     = 3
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
	memories        = 64
)

// Proven is the fate of a move that was proven with that much work.
func Proven(work Effort) Fate { return firstProven + min(magnitude(work), firstOpen-firstProven-1) }

// Open is the fate of a move that was left with that much still to prove.
func Open(proof Effort) Fate { return firstOpen + min(magnitude(proof)*2/3, Refuted-firstOpen-1) }

func magnitude(e Effort) Fate { return Fate(min(math.Float32bits(float32(max(e, 1)))>>23-127, 63)) }

// Cues name the contexts under which a position's moves are remembered.
type Cues [contexts]cue

type cue struct{ slot, check uint32 }

// Set finds the cues of a situation.
func (c *Cues) Set(s Situation) {
	p := s.Position
	steppers := p.Role(board.Pawn) | p.Role(board.Knight)
	turn := uint64(p.Turn())<<1 | uint64(s.Winner)
	for i, side := range [2]board.Color{s.Winner, s.Winner.Other()} {
		own := p.Side(side)
		c[i] = newCue(uint64(own)^bits.RotateLeft64(uint64(own&steppers), 29), turn|uint64(s.Left)<<2)
	}
	c[2] = newCue(uint64(s.Previous), turn)
}

func newCue(context, salt uint64) cue {
	high, low := bits.Mul64(context^0x9e3779b97f4a7c15, salt<<20^0xd6e8feb86659fd93)
	mixed := high ^ low
	return cue{uint32(mixed) % memorySlots, uint32(mixed >> 32)}
}

// A mark is a move's scrambled bits.
type mark uint32

func markOf(m board.Move) mark { return mark(m) * 0x9e3779b1 }

func (m *Memory) slot(c cue, move mark) (slot *atomic.Uint32, check uint32) {
	return &m.slots[c.slot%memorySlots+uint32(move>>27)], (c.check ^ uint32(move)) &^ 0xff
}

func (m *Memory) recall(c cue, move mark) Fate {
	slot, check := m.slot(c, move)
	held := slot.Load() ^ check
	if held >= memories {
		held = uint32(forgotten)
	}
	return Fate(held)
}

// Remember notes a move's fate under each cue.
func (m *Memory) Remember(cues *Cues, move board.Move, fate Fate) {
	for _, c := range cues {
		before, now := m.recall(c, markOf(move)), fate
		if before != forgotten && (before < firstOpen || before >= onceProven) {
			now += onceProven
		}
		if now != before {
			slot, check := m.slot(c, markOf(move))
			slot.Store(check | uint32(now))
		}
	}
}
