package prover

import "sync/atomic"

// virtualLoss counts the workers below each move of the larger positions, so that they spread out. All workers search from
// the root and share the table; nothing else passes between them. Positions that share a slot only spread a little more.
type virtualLoss [1 << 10][8]atomic.Uint64

func (c *virtualLoss) slot(f *frame) *[8]atomic.Uint64 { return &c[f.hash>>54] }

// counter is the word and the shift of a move's one-byte count.
func (c *virtualLoss) counter(f *frame, index int) (*atomic.Uint64, int) {
	return &c.slot(f)[index/8%8], index % 8 * 8
}

func (c *virtualLoss) at(f *frame, index int) effort {
	word, shift := c.counter(f, index)
	return effort(uint8(word.Load() >> shift))
}

// workersBelow counts the workers below all the moves of a position.
func (c *virtualLoss) workersBelow(f *frame) effort {
	var counts uint64
	words := c.slot(f)
	for i := range words {
		counts += words[i].Load()
	}
	// The product adds all the bytes up in its highest.
	return effort(uint8(counts * 0x0101010101010101 >> 56))
}

// freeAttackers is how many workers may be on a move of the winner before it looks dearer.
func (j *job) freeAttackers() effort {
	if j.strict || j.Within > 0 {
		// Such a search mostly fails, and then every move needs refuting.
		return 0
	}
	return attackWorkers
}

// spreads reports whether there are enough workers for their counts to matter at a position. All cores fight over a count's cache line.
func (j *job) spreads(f *frame) bool {
	return f.position.Turn() != j.Winner || effort(j.Threads-1) > j.freeAttackers()
}

// spreadAttack ranks the winner's moves, each a little dearer for each worker on it: only one needs proving.
func (j *job) spreadAttack(f *frame, until thresholds) bestTwo {
	best, free := noBest(), j.freeAttackers()
	for i := range f.edges {
		if e := &f.edges[i]; e.isOpen() {
			best = best.with(e.proof*e.penalty*virtualLossFactor(greater(j.virtualLoss.at(f, i)-free, 0), attackVirtualLoss, e.proof < until.proof), i)
		}
	}
	return best
}

// spreadDefence ranks the defences, those with a worker on them last: all need proving.
func (j *job) spreadDefence(f *frame, until thresholds) bestTwo {
	best := noBest()
	for i := range f.edges {
		if e := &f.edges[i]; e.isOpen() {
			best = best.with(e.disproof*e.penalty*virtualLossFactor(j.virtualLoss.at(f, i), defenceVirtualLoss, e.disproof < until.disproof), i)
		}
	}
	return best
}

// virtualLossFactor is the factor by which a move counts as dearer. One that is past the position's thresholds comes last.
func virtualLossFactor(workers, perWorker effort, withinLimit bool) effort {
	if !withinLimit {
		return 1e6
	}
	return 1 + perWorker*workers
}

// tryShared searches a move in sight of the other workers, and then takes up what they have found.
// It reports a value if one of them has settled the position.
func (w *worker) tryShared(f *frame, c choice) (value, bool) {
	work := w.store(f, c.value, 0, f.tried|moveBit(c.index))
	if w.spreads(f) {
		word, shift := w.virtualLoss.counter(f, c.index)
		word.Add(1 << shift)
		w.try(f, c.index, c.thresholds)
		word.Add(^uint64(0) << shift)
	} else {
		w.try(f, c.index, c.thresholds)
	}

	r := w.table.load(f.hash)
	if f.ply == 0 && len(w.Moves) > 0 {
		f.tried = ^moveSet(0) // such a root has no record of its own
	} else if v, ok := r.settles(f.position.Clock(), f.left, w.doubt); ok {
		return v, true
	} else if r.work() == work && work < workBits {
		// Every worker that comes here adds to the work, until that is full.
		return value{}, false
	}
	f.tried |= r.tried()
	others := f.tried &^ moveBit(c.index)
	w.locate(f, others)
	w.refresh(f, others)
	return value{}, false
}

// followOthers turns the worker back if another has settled a position on its line, or found it too dear.
func (w *worker) followOthers(f *frame) {
	for _, above := range w.frames[min(1, f.ply):f.ply] {
		if !above.shared {
			continue
		}
		r := w.table.load(above.hash)
		_, settled := r.settles(above.position.Clock(), above.left, w.doubt)
		if v, ok := r.estimate(above.left); settled || ok && v.proof >= above.thresholds.proof {
			w.unwindTo = min(w.unwindTo, above.ply)
			return
		}
	}
}
