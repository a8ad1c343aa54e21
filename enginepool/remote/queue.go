package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"lastpiece/board"
)

// ErrUnanswered is returned by Ask for a task that no worker took, or that one kept far beyond its time.
var ErrUnanswered = errors.New("no worker answered")

const (
	taskStream = "TASKS"
	// unclaimedLeases is how long a task waits for a worker.
	unclaimedLeases = 3
	// retryPause is the wait before NATS, or the hub, is asked the same again.
	retryPause = 250 * time.Millisecond
)

// A queue holds the tasks that ask the same of a worker.
type queue string

const proverQueue queue = "prover"

func engineQueue(variant board.Variant) queue { return queue("engine-" + variant.String()) }

func (q queue) subject() string { return "lastpiece.tasks." + string(q) }

func (t Task) queue() queue {
	if t.Engine {
		return engineQueue(t.Line.Start.Variant())
	}
	return proverQueue
}

// A posting is a task that someone is waiting on. Its message in the queue holds only its id.
type posting struct {
	id   string
	task Task
	// ended is closed once result and err are set.
	ended  chan struct{}
	result Result
	err    error

	// The hub's lock guards the rest. message is the latest delivery, by which the lease is kept.
	message jetstream.Msg
	holder  *session
	// renewed is when it was posted, granted or last renewed.
	granted, renewed time.Time
}

// Ask has a worker do a task, and gives the result once the result store has accepted it. A worker that dies is replaced.
// The error is ctx's, ErrUnanswered, or the *Fault of the result.
func (h *Hub) Ask(ctx context.Context, task Task) (Result, error) {
	p := &posting{id: rand.Text(), task: task, ended: make(chan struct{}), renewed: time.Now()}
	h.lock.Lock()
	h.postings[p.id] = p
	h.lock.Unlock()
	for retry := time.After(0); ; {
		cause := ErrUnanswered
		select {
		case <-p.ended:
			return p.result, p.err
		case <-retry:
			if _, err := h.streams.Publish(ctx, task.queue().subject(), []byte(p.id), jetstream.WithMsgID(p.id)); err != nil {
				retry = time.After(retryPause)
			}
			continue
		case <-ctx.Done():
			cause = ctx.Err()
		case <-h.ctx.Done():
		}
		h.lock.Lock()
		if p.holder != nil && h.ctx.Err() == nil {
			_ = h.conn.Publish(p.holder.seat.recalls(p.holder.id), nil) // Or else it hears at its next renewal.
		}
		h.end(p, Result{}, cause)
		h.lock.Unlock()
	}
}

// end settles a posting, unless it is settled. The caller holds the lock.
func (h *Hub) end(p *posting, result Result, err error) {
	if h.postings[p.id] == nil {
		return
	}
	delete(h.postings, p.id)
	p.release()
	if p.message != nil {
		_ = p.message.Ack() // Or else it comes again, and is dropped then.
	}
	p.result, p.err = result, err
	close(p.ended)
}

func (p *posting) release() {
	if p.holder != nil {
		p.holder.held, p.holder = nil, nil
	}
}

// openQueues gives a cluster that is choosing its leader some time.
func (h *Hub) openQueues() error {
	ctx, cancel := context.WithTimeout(h.ctx, 3*patience)
	defer cancel()
	for _, q := range []queue{proverQueue, engineQueue(board.Antichess), engineQueue(board.Atomic)} {
		consumer, err := h.declare(ctx, q)
		for err != nil && pause(ctx, retryPause) {
			consumer, err = h.declare(h.ctx, q)
		}
		if err != nil {
			return err
		}
		offers := make(chan *posting)
		h.offers[q] = offers
		h.working.Go(func() { h.dispatch(q, consumer, offers) })
	}
	return nil
}

// declare keeps the queue in memory: the database is what lasts, and a new run posts its tasks again.
func (h *Hub) declare(ctx context.Context, q queue) (jetstream.Consumer, error) {
	ctx, cancel := context.WithTimeout(ctx, patience/2)
	defer cancel()
	stream, err := h.streams.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
		Name: taskStream, Subjects: []string{queue("*").subject()}, Retention: jetstream.WorkQueuePolicy,
		Storage: jetstream.MemoryStorage, Replicas: h.config.Replicas,
	})
	if err != nil {
		return nil, err
	}
	return stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: string(q), FilterSubject: q.subject(), AckPolicy: jetstream.AckExplicitPolicy, AckWait: h.config.Lease, MaxAckPending: -1,
	})
}

// dispatch offers a queue's tasks, one after another, to the workers that are waiting.
func (h *Hub) dispatch(q queue, consumer jetstream.Consumer, offers chan<- *posting) {
	for h.ctx.Err() == nil {
		ctx, cancel := context.WithTimeout(h.ctx, min(h.config.Lease/4, patience))
		message, err := consumer.Next(jetstream.FetchContext(ctx))
		cancel()
		switch {
		case err == nil:
			h.offer(message, offers)
		case errors.Is(err, nats.ErrTimeout), errors.Is(err, context.DeadlineExceeded):
		case pause(h.ctx, retryPause):
			// A cluster that has restarted as a whole has lost the queue.
			if again, err := h.declare(h.ctx, q); err == nil {
				consumer = again
			}
		}
	}
}

func (h *Hub) offer(message jetstream.Msg, offers chan<- *posting) {
	p := h.arrive(message)
	for p != nil {
		select {
		case offers <- p:
			return
		case <-p.ended:
			return
		case <-h.ctx.Done():
			return
		case <-time.After(h.config.Lease / 4):
			_ = message.InProgress() // Or else it comes again.
		}
	}
}

// arrive takes a delivery in, and gives its posting if that needs a worker.
func (h *Hub) arrive(message jetstream.Msg) *posting {
	h.lock.Lock()
	defer h.lock.Unlock()
	p := h.postings[string(message.Data())]
	if p == nil {
		_ = message.Ack() // It was withdrawn, or is an earlier hub's.
		return nil
	}
	p.message = message
	if p.holder != nil && time.Since(p.renewed) < h.config.Lease*3/4 {
		// JetStream has missed a renewal, as when a cluster changes its leader. The worker is alive.
		return nil
	}
	p.release()
	return p
}
