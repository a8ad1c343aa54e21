package remote

import (
	"context"
	"slices"
	"time"

	"lastpiece/board"
)

// graceLeases is how long beyond its task's time a worker may take to check and send its result.
const graceLeases = 20

// take waits for a task that the worker can do. It returns often enough to show that the worker is alive.
func (h *Hub) take(ctx context.Context, s *session, r *request) reply {
	ctx, cancel := context.WithTimeout(ctx, min(h.config.Lease/4, patience))
	defer cancel()
	h.lock.Lock()
	// A worker that asks for a task has none, whatever was sent to it.
	h.giveBack(s)
	suspended := time.Until(s.suspended)
	h.lock.Unlock()
	engine := func(variant board.Variant) <-chan *posting {
		if slices.Contains(r.Machine.Engines, variant) {
			return h.offers[engineQueue(variant)]
		}
		return nil
	}
	for waiting := suspended <= 0 || pause(ctx, suspended); waiting; {
		var p *posting
		select {
		case p = <-h.offers[proverQueue]:
		case p = <-engine(board.Antichess):
		case p = <-engine(board.Atomic):
		case <-ctx.Done():
			waiting = false
			continue
		}
		if g, granted := h.grant(ctx, s, r.Token, p); granted {
			issued, err := h.key.issue(g)
			if err != nil {
				return h.postpone(err)
			}
			return reply{Status: done, Lease: h.config.Lease, Ticket: issued}
		}
	}
	return reply{Status: done}
}

func (h *Hub) grant(ctx context.Context, s *session, token string, p *posting) (grant, bool) {
	// The token may have been revoked while the worker waited.
	_, known, _ := h.config.ResultStore.Holder(ctx, token)
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.postings[p.id] == nil || p.holder != nil {
		return grant{}, false
	}
	if !known || ctx.Err() != nil || time.Now().Before(s.suspended) {
		_ = p.message.Nak() // Or else it comes again after the lease.
		s.interrupt()
		return grant{}, false
	}
	// Round drops the monotonic reading, which a ticket cannot carry.
	if now := time.Now().Round(0); now.After(h.lastGranted) {
		h.lastGranted = now
	} else {
		h.lastGranted = h.lastGranted.Add(time.Nanosecond)
	}
	p.holder, s.held, p.granted = s, p, h.lastGranted
	p.extend()
	return grant{Receipt{s.name, s.id, p.granted}, h.id, p.id, p.task}, true
}

func (p *posting) extend() {
	p.renewed = time.Now()
	_ = p.message.InProgress() // Or else it comes again, and stays with its holder then.
}

// giveBack puts a worker's task, if it has one, at the disposal of the others. The caller holds the lock.
func (h *Hub) giveBack(s *session) {
	if p := s.held; p != nil {
		p.release()
		_ = p.message.Nak() // Or else it comes again after the lease.
	}
	s.inherited, s.stowing = nil, false
}

// holds reports whether a grant is the worker's lease in force. The caller holds the lock.
func (s *session) holds(g grant) bool {
	return s.held != nil && s.held.id == g.Posting && s.held.granted.Equal(g.Granted)
}

func (h *Hub) isOverdue(g grant, extra time.Duration) bool {
	return time.Since(g.Granted) > g.Task.Time+graceLeases*h.config.Lease+extra
}

// renew keeps a lease alive, or tells the worker to stop.
func (h *Hub) renew(s *session, t ticket) reply {
	g, genuine := h.key.redeem(t, s.name, s.id)
	h.lock.Lock()
	defer h.lock.Unlock()
	// A result that is being judged has come in time, and one that is being uploaded has its time for that.
	overdue := s.interrupt == nil && h.isOverdue(g, 0) && (!s.stowing || h.isOverdue(g, transferTime))
	switch {
	case genuine && !overdue && g.Hub != h.id:
		s.inherited = &g
		return reply{Status: done}
	case !genuine || !s.holds(g):
		return reply{Status: over}
	case overdue:
		h.strike(s.person)
		h.end(s.held, Result{}, ErrUnanswered)
		return reply{Status: over}
	}
	s.held.extend()
	return reply{Status: done}
}
