package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// maxInline is the largest result that travels in a request. At a tenth of a megabit a second it passes within patience.
	maxInline = 64 << 10
	// maxBucket is what one person's workers may have in the object store at once.
	maxBucket = 32 * maxResult
	// chunkSize passes in under 3 s at that speed, which is as long as a renewal then waits.
	chunkSize = 32 << 10
	// transferTime lets the largest result pass at that speed, with a round trip of a second for each chunk.
	transferTime = 16 * time.Minute
	// fetchTime is for the hub's own reading of it, from a server close by.
	fetchTime = time.Minute
)

// submit has a result judged and recorded, once, whether or not its lease still holds.
func (h *Hub) submit(_ context.Context, s *session, r *request) reply {
	// A worker that leaves does not take back what it has sent.
	ctx, results := h.ctx, h.config.ResultStore
	g, genuine := h.key.redeem(r.Ticket, s.name, s.id)
	if !genuine {
		return reply{Status: over}
	}
	if recorded, err := results.Recorded(ctx, g.Receipt); err != nil {
		return h.postpone(err)
	} else if recorded {
		return reply{Status: done}
	}
	data := r.Result
	if r.Stowed {
		var refusal reply
		if data, refusal = h.fetch(ctx, s, r); refusal.Status != "" {
			return refusal
		}
	}
	result, err := h.judge(ctx, g, data)
	fault, faulty := errors.AsType[*Fault](err)
	if err != nil && !faulty {
		h.complain(fmt.Errorf("cannot store a result from %s: %w", s.name, err))
		if ctx.Err() == nil && h.isOverdue(g, 0) {
			// A failure that comes every time must not keep the worker from other work for good.
			return reply{Status: over}
		}
		return reply{Status: later}
	}
	if err := results.Record(ctx, g.Receipt, g.Task, result.Nodes, fault); err != nil {
		return h.postpone(err)
	}

	h.lock.Lock()
	defer h.lock.Unlock()
	s.inherited = nil
	if s.holds(g) {
		h.end(s.held, result, err)
	}
	if faulty {
		h.strike(s.person)
		return reply{Status: rejected, Why: fault.Error()}
	}
	s.strikes = max(s.strikes-1, 0)
	return reply{Status: done}
}

func (h *Hub) judge(ctx context.Context, g grant, data []byte) (Result, error) {
	h.judging <- struct{}{}
	defer func() { <-h.judging }()
	result, err := decodeResult(data, g.Task)
	result.From = g.Name
	if err == nil {
		err = h.config.ResultStore.Judge(ctx, g.Task, result)
	}
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

// stow makes the person's bucket. JetStream sets its whole size aside, so it exists only while it is needed.
func (h *Hub) stow(ctx context.Context, s *session, r *request) reply {
	if _, genuine := h.key.redeem(r.Ticket, s.name, s.id); !genuine {
		return reply{Status: over}
	}
	h.buckets.Lock()
	defer h.buckets.Unlock()
	bucket := seatOf(r.Token).bucket()
	// One copy is enough, since the worker keeps its own until it is recorded.
	if _, err := h.streams.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucket, MaxBytes: maxBucket, TTL: 2 * transferTime}); err != nil {
		// It may lie on a node that is down. The next one is placed afresh.
		_ = h.streams.DeleteObjectStore(ctx, bucket)
		h.complain(fmt.Errorf("no room for a result from %s: %w", s.name, err))
		return reply{Status: later, Why: "the server has no room for the proof"}
	}
	h.lock.Lock()
	defer h.lock.Unlock()
	s.stowing = true
	return reply{Status: done}
}

// fetch takes a result out of the object store, or else gives the reply that asks for it again.
func (h *Hub) fetch(ctx context.Context, s *session, r *request) ([]byte, reply) {
	h.lock.Lock()
	busy := s.fetching
	s.fetching = true
	h.lock.Unlock()
	if busy {
		return nil, reply{Status: later}
	}
	bucket := seatOf(r.Token).bucket()
	data, err := h.read(ctx, bucket, r.Ticket.object())

	h.buckets.Lock()
	defer h.buckets.Unlock()
	h.lock.Lock()
	s.fetching, s.stowing = false, false
	needed := false
	for _, other := range s.sessions {
		needed = needed || other.stowing
	}
	h.lock.Unlock()
	if !needed {
		_ = h.streams.DeleteObjectStore(ctx, bucket) // Or else it serves the next result.
	}
	if err != nil {
		return nil, reply{Status: missing}
	}
	return data, reply{}
}

// read removes an object, and gives it up to one byte beyond the limit.
func (h *Hub) read(ctx context.Context, bucket, name string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTime)
	defer cancel()
	// The worker wrote the object's description. Get puts part of it into a subject, for which NATS may end the
	// connection for good, and follows a link to itself for as long as it is let.
	spare, streams, err := h.dial(nats.ClosedHandler(func(*nats.Conn) { cancel() }))
	if err != nil {
		return nil, err
	}
	defer spare.Close()
	opening := time.AfterFunc(patience, cancel)
	defer opening.Stop()
	store, err := streams.ObjectStore(ctx, bucket)
	if err != nil {
		return nil, err
	}
	object, err := store.Get(ctx, name)
	opening.Stop()
	if err != nil {
		return nil, err
	}
	defer object.Close()
	data, err := io.ReadAll(io.LimitReader(object, maxResult+1))
	_ = store.Delete(ctx, name) // Or else it expires.
	return data, err
}
