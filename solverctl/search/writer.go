package search

import (
	"context"

	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
)

// A write is a change that the search wants made to the store.
type write func(*facts.Ledger)

// A writer stores the search's changes in order, beside the loop: a large proof may hold the file for seconds, and the
// other threads must get their next tasks meanwhile.
type writer struct {
	store   *facts.Store
	waiting []write
	// settling are the nodes that wait for one of those, and flushing the nodes that wait for the transaction under way.
	settling, flushing []*node
	// done is nil unless a transaction is under way.
	done chan error
}

func (w *writer) add(writes ...write) { w.waiting = append(w.waiting, writes...) }

// settle keeps the search off a node until a write has reached the store.
func (w *writer) settle(n *node, change write) {
	n.settling, w.settling = true, append(w.settling, n)
	w.add(change)
}

// flush starts a transaction if there is something to store. None may be under way.
func (w *writer) flush(ctx context.Context) {
	if len(w.waiting) == 0 {
		return
	}
	writes, done := w.waiting, make(chan error, 1)
	w.waiting, w.settling, w.flushing, w.done = nil, nil, w.settling, done
	go func() {
		done <- w.store.Write(deadline.Lasting(ctx), func(l *facts.Ledger) error {
			for _, change := range writes {
				change(l)
			}
			return nil
		})
	}()
}

// flushed takes note that done has given its result.
func (w *writer) flushed() {
	for _, n := range w.flushing {
		n.settling = false
	}
	w.flushing, w.done = nil, nil
}

// wait sees the transaction under way to its end.
func (w *writer) wait() error {
	if w.done == nil {
		return nil
	}
	defer w.flushed()
	return <-w.done
}

func (w *writer) isAwaited() bool { return len(w.settling)+len(w.flushing) > 0 }
