package prover

import (
	"math"

	"lastpiece/board"
)

// A choice is a position's value, with the move to search next and its limit, or with the move that settles it.
type choice struct {
	value
	index int
	limit limit
}

// A podium finds the two least of some efforts without a branch to mispredict: the bits of positive floats order as
// integers do, so an effort and its move's index fit in one word.
type podium struct{ first, second uint64 }

func emptyPodium() podium {
	nobody := uint64(math.Float32bits(float32(endless))) << 32
	return podium{nobody, nobody}
}

func (p podium) with(e effort, index int) podium {
	entry := uint64(math.Float32bits(float32(e)))<<32 | uint64(index)
	return podium{min(p.first, entry), min(p.second, max(p.first, entry))}
}

func (p podium) index() int    { return int(uint32(p.first)) }
func (p podium) least() effort { return effort(math.Float32frombits(uint32(p.first >> 32))) }
func (p podium) rival() effort { return effort(math.Float32frombits(uint32(p.second >> 32))) }

// chooseAttack picks the winner's move that looks cheapest to prove.
func (w *worker) chooseAttack(f *frame, lim limit) choice {
	best, disproof := emptyPodium(), effort(0)
	for i := range f.edges {
		best = best.with(f.edges[i].proof, i)
		disproof += f.edges[i].disproof
	}
	v := value{proof: best.least(), disproof: lesser(disproof, mostEffort)}
	switch {
	case v.isWon():
		return f.shortestWin()
	case v.isLost():
		return f.allLost()
	case f.shared:
		best = w.spreadAttack(f, lim)
	}
	e := &f.edges[best.index()]
	lim.proof = lesser(lim.proof, e.proof*best.lead()*w.attackSlack+attackStep)
	lim.disproof -= disproof - e.disproof
	return choice{v, best.index(), lim.beyond(e)}
}

// chooseDefence picks the defence that looks cheapest to make good, so that a bad line fails early.
func (w *worker) chooseDefence(f *frame, lim limit) choice {
	best, proof := emptyPodium(), effort(0)
	for i := range f.edges {
		best = best.with(f.edges[i].disproof, i)
		proof += f.edges[i].proof
	}
	v := value{proof: lesser(proof, mostEffort), disproof: best.least()}
	switch {
	case v.isLost():
		return f.firmestLoss()
	case v.isWon():
		return f.allWon()
	case f.shared:
		best = w.spreadDefence(f, lim)
	}
	e := &f.edges[best.index()]
	lim.proof -= proof - e.proof
	lim.disproof = lesser(lim.disproof, e.disproof*best.lead()*defenceSlack+1)
	return choice{v, best.index(), lim.beyond(e)}
}

// lead is how many times the runner-up exceeds the least, within a bound that keeps products finite.
func (p podium) lead() effort { return lesser(p.rival()/p.least(), 1e7) }

// beyond raises a limit above a move's present value, so that rounding can never stall the search.
func (l limit) beyond(e *edge) limit {
	const margin = 1.01
	return limit{greater(l.proof, e.proof*margin), greater(l.disproof, e.disproof*margin), l.visited}
}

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
	v := won(0, f.droppedQuiet)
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
