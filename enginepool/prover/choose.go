package prover

import "lastpiece/board"

// A choice is a position's value, with the move to search next and its limit, or with the move that settles it.
type choice struct {
	value
	index int
	limit limit
}

// chooseAttack picks the winner's move that looks cheapest to prove.
func (w *worker) chooseAttack(f *frame, lim limit) choice {
	best, least, second, disproof := 0, endless, endless, effort(0)
	for i := range f.edges {
		e := &f.edges[i]
		disproof += e.disproof
		if e.proof < second {
			if second = e.proof; e.proof < least {
				best, least, second = i, e.proof, least
			}
		}
	}
	switch {
	case least == 0:
		return f.shortestWin()
	case least == endless:
		return f.allLost()
	}
	if f.shared {
		best, second = w.spreadAttack(f, lim)
	}
	e := &f.edges[best]
	lim.proof = min(lim.proof, min(second, mostEffort)*attackSlack+1)
	lim.disproof -= disproof - e.disproof
	return choice{value{proof: least, disproof: min(disproof, mostEffort)}, best, lim.beyond(e)}
}

// chooseDefence picks the defence that looks most likely to hold, so that a bad line fails early.
func (w *worker) chooseDefence(f *frame, lim limit) choice {
	best, least, second := 0, endless, endless
	proof, disproof := effort(0), endless
	for i := range f.edges {
		e := &f.edges[i]
		if !e.isOpen() {
			if e.isLost() {
				return f.firmestLoss()
			}
			continue
		}
		proof += e.proof
		disproof = min(disproof, e.disproof)
		key := e.disproof
		if !w.strict && defenceMode == 1 {
			key /= e.proof
		} else if !w.strict && defenceMode == 2 {
			key = 1 / e.proof
		}
		if f.shared {
			key *= 1 + defenceCrowding*w.crowd.at(f, i)
		}
		if key < second {
			if second = key; key < least {
				best, least, second = i, key, least
			}
		}
	}
	if proof == 0 {
		return f.allWon()
	}
	e := &f.edges[best]
	lim.proof -= proof - e.proof
	if w.strict || defenceMode != 2 {
		lim.disproof = min(lim.disproof, e.disproof*min(second/least, 1e6)*defenceSlack+1)
	}
	return choice{value{proof: min(proof, mostEffort), disproof: disproof}, best, lim.beyond(e)}
}

// beyond raises a limit above a move's present value, so that rounding can never stall the search.
func (l limit) beyond(e *edge) limit {
	const margin = 1.01
	return limit{max(l.proof, e.proof*margin), max(l.disproof, e.disproof*margin), l.visited}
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
	v := won(0, 0)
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
