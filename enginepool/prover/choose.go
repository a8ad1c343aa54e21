package prover

import (
	"math"

	"lastpiece/board"
)

// A choice is a position's value, with the move to search next and its thresholds, or with the move that settles it.
// It must stay within 32 bytes, or the compiler passes it through memory, which is slow.
type choice struct {
	value
	index      int
	thresholds thresholds
}

// bestTwo finds the two least of some efforts without a branch to mispredict: the bits of positive floats order as
// integers do, so an effort and its move's index fit in one word.
type bestTwo struct{ first, second uint64 }

func noBest() bestTwo {
	none := uint64(math.Float32bits(float32(endless))) << 32
	return bestTwo{none, none}
}

func (p bestTwo) with(e effort, index int) bestTwo {
	entry := uint64(math.Float32bits(float32(e)))<<32 | uint64(index)
	first := lower(p.first, entry)
	return bestTwo{first, min(p.second, p.first^entry^first)}
}

// lower is min below 1<<63. The compiler makes min a branch where an address depends on it.
func lower(a, b uint64) uint64 { return b + (a-b)&uint64(int64(a-b)>>63) }

func (p bestTwo) index() int          { return int(uint32(p.first)) }
func (p bestTwo) least() effort       { return effort(math.Float32frombits(uint32(p.first >> 32))) }
func (p bestTwo) secondLeast() effort { return effort(math.Float32frombits(uint32(p.second >> 32))) }

// chooseAttack picks the winner's move that looks cheapest to prove.
func (j *job) chooseAttack(f *frame, until thresholds) choice {
	best, disproof := noBest(), effort(0)
	for i := range f.edges {
		best = best.with(f.edges[i].proof*f.edges[i].penalty, i)
		disproof += f.edges[i].disproof
	}
	v := value{proof: f.edges[best.index()].proof, disproof: lesser(disproof, mostEffort)}
	switch {
	case v.isWon():
		return f.shortestWin()
	case v.isLost():
		return f.allLost()
	case f.shared && j.spreads(f) && j.virtualLoss.workersBelow(f) > j.freeAttackers():
		best = j.spreadAttack(f, until)
	}
	e := &f.edges[best.index()]
	until.proof = lesser(until.proof, e.proof*best.lead()*j.attackSlack+attackStep)
	until.disproof -= disproof - e.disproof
	return choice{v, best.index(), until.beyond(e)}
}

// chooseDefence picks the defence that looks cheapest to make good, so that a bad line fails early.
func (j *job) chooseDefence(f *frame, until thresholds) choice {
	best, proof := noBest(), effort(0)
	for i := range f.edges {
		best = best.with(f.edges[i].disproof*f.edges[i].penalty, i)
		proof += f.edges[i].proof
	}
	v := value{proof: lesser(proof, mostEffort), disproof: f.edges[best.index()].disproof}
	switch {
	case v.isLost():
		return f.firmestLoss()
	case v.isWon():
		return f.allWon()
	case f.shared && j.virtualLoss.workersBelow(f) > 0:
		best = j.spreadDefence(f, until)
	}
	e := &f.edges[best.index()]
	until.proof -= proof - e.proof
	until.disproof = lesser(until.disproof, e.disproof*best.lead()*defenceSlack+1)
	return choice{v, best.index(), until.beyond(e)}
}

// lead is how many times the runner-up exceeds the least, within a bound that keeps products finite.
func (p bestTwo) lead() effort { return lesser(p.secondLeast()/p.least(), 1e7) }

// beyond raises thresholds above a move's present value, so that rounding can never stall the search.
func (l thresholds) beyond(e *edge) thresholds {
	const margin = 1.01
	return thresholds{greater(l.proof, e.proof*margin), greater(l.disproof, e.disproof*margin)}
}

func (f *frame) hasWin() bool { return f.shortestWin().plies != anyLength }

func (f *frame) shortestWin() choice {
	c := choice{value: won(anyLength, 0)}
	for i := range f.edges {
		if e := &f.edges[i]; e.isWon() && e.plies < c.plies {
			c.value, c.index = e.value, i
		}
	}
	return c
}

func (f *frame) allWon() choice {
	v := won(0, f.droppedDTZ)
	for i := range f.edges {
		v.plies, v.clock = max(v.plies, f.edges[i].plies), max(v.clock, f.edges[i].clock)
	}
	return choice{value: v}
}

func (f *frame) allLost() choice {
	v := lost(anyLength, 0, certain)
	for i := range f.edges {
		e := &f.edges[i]
		v.terms = terms{min(v.plies, e.plies), max(v.clock, e.clock), max(v.doubt, e.doubt)}
	}
	return choice{value: v}
}

// firmestLoss picks, of the defences that hold, the one that holds under the most conditions.
func (f *frame) firmestLoss() choice {
	c := choice{value: lost(-1, board.ClockLimit+1, ^certain)}
	for i := range f.edges {
		e := &f.edges[i]
		if e.isLost() && (e.doubt < c.doubt || e.doubt == c.doubt && (e.clock < c.clock || e.clock == c.clock && e.plies > c.plies)) {
			c.value, c.index = e.value, i
		}
	}
	return c
}
