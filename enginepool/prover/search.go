package prover

import (
	"lastpiece/board"
	"lastpiece/enginepool/prover/internal/guess"
)

// A limit says when a search below a position must return to its parent: the thresholds of df-pn.
type limit struct {
	proof, disproof effort
	// visited is the worker's node count at which an ancestor has used up its share.
	visited uint64
}

var noLimit = limit{endless, endless, 1 << 62}

// visit searches a position until it is settled or reaches its limit. Forced says that it was reached by an only move.
func (w *worker) visit(f *frame, lim limit, forced bool) value {
	f.counted, f.shared = w.visited, false
	if w.visited++; w.visited%pollInterval == 0 {
		w.poll(f)
	}
	moves := f.position.AppendMoves(w.moves[:0])
	if v, over := w.judge(f, len(moves)); over {
		return v
	}
	moves = w.narrow(f, moves)
	// The inside of a forced line is quicker to play again than to look up.
	if forced && len(moves) == 1 {
		return w.followForced(f, moves[0], lim)
	}

	r := w.table.load(f.hash)
	if v, ok := r.settles(f.position.Clock(), f.left, w.doubt); ok {
		return v
	}
	if v, ok := w.consult(f, &r); ok {
		return v
	}
	if len(moves) == 1 {
		move := moves[0]
		v := w.followForced(f, move, lim)
		w.store(f, v, move, 0)
		return v
	}
	w.expand(f, moves, &r)
	return w.explore(f, lim, r.work())
}

func (w *worker) followForced(f *frame, m board.Move, lim limit) value {
	next := w.descend(f, m)
	zeroing := next.position.Clock() == 0
	v := w.visit(next, lim, true).before(zeroing)
	if v.isWon() {
		v.clock = max(v.clock, f.droppedQuiet)
	}
	return v
}

// narrow drops the moves that need no search. The position must have been judged, so a bound leaves room for the explosion.
func (w *worker) narrow(f *frame, legal []board.Move) []board.Move {
	if f.droppedQuiet = 0; f.position.Variant() != board.Atomic {
		return legal
	}
	kept, quiet := viable(&f.position, legal)
	if f.position.Turn() != w.Winner {
		f.droppedQuiet = quiet
	}
	return kept
}

// explore works on the most promising move of an expanded position, again and again, and stores what it found.
func (w *worker) explore(f *frame, lim limit, earlierWork uint32) value {
	f.limit = lim
	start, winnerMoves := w.visited, f.position.Turn() == w.Winner
	if share := lim.proof.Nodes() - guess.Nodes(earlierWork); share < 1e15 {
		lim.visited = min(lim.visited, start+uint64(max(int64(share), 0))+1)
	}
	for {
		var c choice
		if winnerMoves {
			c = w.chooseAttack(f, lim)
		} else {
			c = w.chooseDefence(f, lim)
		}
		work := guess.Nodes(uint64(earlierWork) + w.visited - start)
		if c.isOpen() {
			// A line that swallows work without looking any dearer must still give way in the end.
			c.proof = greater(c.proof, work.Effort())
		}
		if !c.isOpen() || c.proof >= lim.proof || c.disproof >= lim.disproof || w.visited >= lim.visited || w.unwindTo < f.ply {
			if work := w.store(f, c.value, f.edges[c.index].move, f.tried); c.isOpen() && f.ply > 0 {
				w.recent.keep(f, work)
			}
			return c.value
		}
		w.unwindTo = keepGoing
		if w.Threads > 1 && !f.shared && work+c.proof.Nodes() >= sharedNodes {
			f.shared = true
			continue
		}
		if !f.shared {
			w.try(f, c.index, c.limit)
		} else if v, settled := w.tryShared(f, c); settled {
			return v
		}
	}
}

// try searches one move.
func (w *worker) try(f *frame, index int, lim limit) {
	e, start := &f.edges[index], w.visited
	next := w.descend(f, e.move)
	e.hash, e.nextClock = next.hash, next.position.Clock()
	e.value = w.visit(next, lim, false).before(e.nextClock == 0)
	if w.course != nil {
		w.noteTry(f, index)
	}
	f.tried |= moveBit(index)
	f.cues.Remember(e.move, w.fateOf(e, w.visited-start))
}

// store merges a position's value into its record. The move matters only for a win.
func (w *worker) store(f *frame, v value, move board.Move, tried moveSet) (work uint32) {
	if f.ply == 0 && len(w.Moves) > 0 && !v.isWon() {
		return 0 // it speaks of some of the moves only
	}
	s, r := w.table.claim(f.hash)
	if r.work() == 0 {
		w.added++
	}
	r.addWork(max(1, w.visited-f.counted))
	f.counted = w.visited
	r.addTried(tried)
	if v.isOpen() {
		r.setEstimate(v, f.left)
	} else if held, ok := r.settles(f.position.Clock(), f.left, w.doubt); !ok || v.isWon() && (held.isLost() || v.plies < held.plies) {
		if v.isWon() {
			r.setWin(move, v)
		} else {
			r.setLoss(v)
		}
	}
	s.write(f.hash, r)
	return r.work()
}
