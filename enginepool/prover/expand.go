package prover

import (
	"math/bits"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool/nnue"
)

// begin gives a position an edge for each move, with no value yet.
func (w *worker) begin(f *frame, moves []board.Move) {
	if cap(f.edges) < len(moves) {
		f.edges = make([]edge, len(moves), max(2*len(moves), 48))
	}
	f.edges = f.edges[:len(moves)]
	w.history.Find(&f.historyKeys, w.situation(f))
	w.recent.prefetch(f)
	for i, m := range moves {
		f.edges[i] = edge{move: m}
	}
}

// expand gives the edges their values: an estimate for each move, and the table's value for those that were tried before.
// A fresh position has its estimates already.
func (w *worker) expand(f *frame, moves []board.Move, r *record) {
	if !f.fresh {
		w.begin(f, moves)
	}
	f.tried = r.tried()
	if w.recovers {
		// The table forgets cheap wins first, and a win is cheap if it transposes into a large one. By its estimates alone
		// the search would take that for the last thing to try.
		f.tried = ^moveSet(0)
	}
	if r.work() > 0 && w.resume(f, r) {
		return
	}
	// Evaluating takes long enough for the records to arrive from memory.
	w.locate(f, f.tried)
	if !f.fresh {
		w.evaluate(f, moves)
	}
	w.refresh(f, f.tried)
}

// resume takes up a position that this worker left open, if its edges are still at hand.
func (w *worker) resume(f *frame, r *record) bool {
	work, ok := w.recent.restore(f)
	if !ok {
		return false
	}
	if work != r.work() || work >= refreshWork {
		w.locate(f, f.tried)
		w.refresh(f, f.tried)
	}
	return true
}

func (w *worker) situation(f *frame) nnue.Situation {
	return nnue.Situation{Position: &f.position, Winner: w.Winner, Left: f.left, Previous: f.previous}
}

func (w *worker) evaluate(f *frame, moves []board.Move) {
	estimates := w.evaluator.Evaluate(w.situation(f), moves, &f.historyKeys)
	edges := f.edges[:len(estimates)]
	for i := range estimates {
		e, estimate := &edges[i], &estimates[i]
		e.proof, e.disproof, e.penalty, e.prior = estimate.Proof, estimate.Disproof, estimate.Penalty, estimate.Penalty
	}
}

// locate finds where the table keeps the positions after some moves, and starts fetching them.
func (w *worker) locate(f *frame, moves moveSet) {
	for ; moves != 0; moves &= moves - 1 {
		for i := bits.TrailingZeros32(uint32(moves)); i < len(f.edges); i += 32 {
			if e := &f.edges[i]; e.hash == 0 {
				next := w.descend(f, e.move)
				e.hash, e.nextClock = next.hash, next.position.Clock()
			}
		}
	}
}

// refresh takes the values of some located moves from the table.
func (w *worker) refresh(f *frame, moves moveSet) {
	for ; moves != 0; moves &= moves - 1 {
		for i := bits.TrailingZeros32(uint32(moves)); i < len(f.edges); i += 32 {
			e := &f.edges[i]
			if !e.isOpen() {
				continue
			}
			r := w.table.load(e.hash)
			if v, ok := r.settles(e.nextClock, shorter(f.left), w.doubt); ok {
				e.value = v.before(e.nextClock == 0)
			} else if v, ok := r.estimate(shorter(f.left)); ok {
				e.value = v
				e.note(&r)
			} else if r.hasLongerWin(shorter(f.left)) {
				// Most of that proof still serves, so only a look can tell what mending it costs.
				e.proof, e.penalty, e.prior = mendEffort, 1, 1
			}
		}
	}
}

// historyEntryOf is what to remember of a move that has just been searched for that many nodes.
func historyEntryOf(e *edge, nodes uint64) nnue.HistoryEntry {
	switch {
	case e.isWon():
		return nnue.Proven(proof.Nodes(nodes))
	case e.isLost():
		return nnue.Refuted
	}
	return nnue.Open(e.proof)
}
