package prover

import (
	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool/nnue"
)

// thresholds say when a search below a position must return to its parent.
type thresholds struct{ proof, disproof effort }

var noThresholds = thresholds{endless, endless}

// visit searches a position until it is settled or reaches its thresholds. Forced says that it was reached by an only move.
func (w *worker) visit(f *frame, until thresholds, forced bool) value {
	f.counted, f.outlooks, f.shared = w.visited, w.outlooks, false
	w.visited++
	if w.visited%pollInterval == 0 {
		w.poll(f)
	}
	moves := f.position.AppendMoves(w.moves[:0])
	if v, over := w.judge(f, len(moves)); over {
		return v
	}
	moves = w.narrow(f, moves)
	switch {
	case len(moves) == 1 && forced:
		// The inside of a forced line is quicker to play again than to look up.
		return w.followForced(f, moves[0], until)
	case len(moves) == 1 && f.fresh:
		return w.enterForced(f, moves[0], until)
	case f.fresh:
		// That takes long enough for the record to arrive from memory.
		w.begin(f, moves)
		w.evaluate(f, moves)
	}

	r := w.table.load(f.hash)
	if v, ok := r.settles(f.position.Clock(), f.left, w.doubt); ok {
		return v
	}
	if v, ok := w.lookUpFact(f, &r); ok {
		return v
	}
	if len(moves) == 1 {
		return w.enterForced(f, moves[0], until)
	}
	if r.hasLongerWin(f.left) {
		r.clearWork()
	} else if w.Within > 0 && !w.Polish && r.work() > 0 && r.isNearlyFor(f.left) {
		w.outlooks += float64(searchedAnew)
	}
	w.expand(f, moves, &r)
	return w.explore(f, until, r.work())
}

// enterForced follows a forced line from its first position, which is stored.
func (w *worker) enterForced(f *frame, m board.Move, until thresholds) value {
	v := w.followForced(f, m, until)
	w.store(f, v, m, 0)
	return v
}

func (w *worker) followForced(f *frame, m board.Move, until thresholds) value {
	next := w.descend(f, m)
	zeroing := next.position.Clock() == 0
	v := w.visit(next, until, true).before(zeroing)
	if v.isWon() {
		v.clock = max(v.clock, f.droppedDTZ)
	}
	return v
}

// narrow drops the moves that need no search. The position must have been judged, so a bound leaves room for the explosion.
func (w *worker) narrow(f *frame, legal []board.Move) []board.Move {
	f.droppedDTZ = 0
	if f.position.Variant() != board.Atomic {
		return legal
	}
	kept, dtz := viable(&f.position, legal)
	if f.position.Turn() != w.Winner {
		f.droppedDTZ = dtz
	}
	return kept
}

// explore works on the most promising move of an expanded position, again and again, and stores what it found.
func (w *worker) explore(f *frame, until thresholds, earlierWork uint32) value {
	f.thresholds = until
	start, winnerMoves := w.visited, f.position.Turn() == w.Winner
	f.lastVisit = min(f.lastVisit, start+uint64(max(int64(until.proof.Nodes())-int64(earlierWork), 0))+1)
	for {
		work := proof.Nodes(uint64(earlierWork) + w.visited - start)
		if work >= leastOutlookWork {
			f.weighOutlooks(winnerMoves)
		}
		var c choice
		if winnerMoves {
			c = w.chooseAttack(f, until)
		} else {
			c = w.chooseDefence(f, until)
		}
		if c.isOpen() {
			if work == 0 {
				w.outlooks += float64(firstOutlook(winnerMoves, len(f.edges), c.proof))
			}
			// A line that swallows work without looking any dearer must still give way in the end.
			c.proof = greater(c.proof, nnue.EffortOf(work))
		}
		if !c.isOpen() || c.proof >= until.proof || c.disproof >= until.disproof || w.visited >= f.lastVisit || w.unwindTo < f.ply {
			work := w.store(f, c.value, f.edges[c.index].move, f.tried)
			if c.isOpen() && f.ply > 0 {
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
			w.try(f, c.index, c.thresholds)
		} else if v, settled := w.tryShared(f, c); settled {
			return v
		}
	}
}

// try searches one move.
func (w *worker) try(f *frame, index int, until thresholds) {
	e, start := &f.edges[index], w.visited
	next := w.descend(f, e.move)
	next.fresh = f.tried&moveBit(index) == 0 && next.ply > nearRoot && w.Within == 0
	e.hash, e.nextClock = next.hash, next.position.Clock()
	e.value = w.visit(next, until, false).before(e.nextClock == 0)
	f.tried |= moveBit(index)
	if e.isOpen() {
		e.note(&w.last)
	} else if e.isWon() {
		w.outlooks += float64(wonOutlook(f.position.Turn() == w.Winner, widen(e.work)+effort(w.visited-start)))
	}
	f.historyKeys.Record(e.move, historyEntryOf(e, w.visited-start))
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
	if v.isOpen() && r.hasLongerWin(f.left) {
		r.clearWork() // what the longer win took says nothing of the shorter one
	}
	r.addWork(max(1, w.visited-f.counted), outlook(w.outlooks-f.outlooks))
	f.counted, f.outlooks = w.visited, w.outlooks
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
	w.last = r
	return r.work()
}
