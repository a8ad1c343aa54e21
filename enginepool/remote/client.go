package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"lastpiece/enginepool"
	"lastpiece/internal/grace"
)

// ClientConfig says whom a worker joins, and as what.
type ClientConfig struct {
	// URL may list several nodes of a cluster, with commas. A tls URL may end in the fingerprint of the server's key.
	URL, Token string
	// Authority is a PEM file of those who may vouch for the server, in place of the system's. It makes TLS a must.
	Authority string
	// PlainText lets the token travel unencrypted beyond the loopback.
	PlainText bool
	// Machine is asked before each request, since an engine can come and go.
	Machine func() Machine
	// Note hears of trouble that the worker rides out. It must not block.
	Note func(string)
}

// A Client is a worker's end of the connection. It works on one task at a time.
type Client struct {
	config  ClientConfig
	id      string
	seat    seat
	conn    *nats.Conn
	streams jetstream.JetStream
	// prompts signals that the lease should be renewed now: after a recall, or a lost connection.
	prompts chan struct{}
}

// Dial connects to a server. Only this first connection has to succeed at once.
func Dial(config ClientConfig) (c *Client, err error) {
	c = &Client{config: config, id: rand.Text(), seat: seatOf(config.Token), prompts: make(chan struct{}, 1)}
	// NATS calls its handlers one at a time.
	var lastFailure error
	c.conn, err = connect(config.URL, config.Authority, config.PlainText,
		nats.Token(config.Token), nats.CustomInboxPrefix(c.seat.inbox()),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			// A refusal comes again with each try.
			if !errors.Is(err, nats.ErrAuthExpired) && !errors.Is(err, lastFailure) {
				config.Note(err.Error())
			}
			lastFailure = err
		}),
		nats.DisconnectErrHandler(func(*nats.Conn, error) { config.Note("lost the connection, and trying again") }),
		nats.ReconnectHandler(func(*nats.Conn) {
			config.Note("connected again")
			c.prompt()
		}),
	)
	if errors.Is(err, nats.ErrAuthorization) {
		return nil, fmt.Errorf("%w, or its cluster is up while it is not", ErrRefused)
	} else if err != nil {
		return nil, fmt.Errorf("cannot reach the server: %w", err)
	}
	if c.streams, err = jetstream.New(c.conn); err == nil {
		_, err = c.conn.Subscribe(c.seat.recalls(c.id), func(*nats.Msg) { c.prompt() })
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Client) prompt() {
	select {
	case c.prompts <- struct{}{}:
	default:
	}
}

// Join makes the worker known to the server, and gives the name to which its work is credited.
func (c *Client) Join(ctx context.Context) (name string, err error) {
	greeting, err := c.insist(ctx, request{Verb: hello})
	return greeting.Name, err
}

// Leave passes the task in hand on at once. Without it, the lease runs out.
func (c *Client) Leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_, _ = c.ask(ctx, request{Verb: leave})
}

// Close drops the connection without a word to the server.
func (c *Client) Close() { c.conn.Close() }

// A Performer does a task. When ctx ends it gives what it has, which is no error.
type Performer func(ctx context.Context, task Task) (Result, error)

// Work waits some seconds for a task and, if one comes, performs it and delivers the result. It outlasts lost
// connections and restarts of the server. The error is ctx's, ErrRefused, ErrIncompatible, or the performer's.
func (c *Client) Work(ctx context.Context, perform Performer) error {
	offer, err := c.insist(ctx, request{Verb: take})
	if err != nil || offer.Ticket.Grant == nil {
		return err
	}
	return c.carryOut(ctx, offer, perform)
}

func (c *Client) carryOut(ctx context.Context, offer reply, perform Performer) error {
	var g grant
	if err := json.Unmarshal(offer.Ticket.Grant, &g); err != nil {
		return fmt.Errorf("%w: cannot read the server's task: %w", ErrIncompatible, err)
	}
	// A worker that is being stopped still tries for a moment to hand over a proof.
	holding, release := grace.After(ctx, patience)
	searching, stopSearch := context.WithTimeout(ctx, g.Task.Time)
	var renewals sync.WaitGroup
	defer renewals.Wait()
	defer release()
	renewals.Go(func() {
		defer stopSearch()
		c.keepAlive(holding, offer)
	})

	result, err := perform(searching, g.Task)
	if err != nil || ctx.Err() != nil && result.Verdict != enginepool.Won {
		return cmp.Or(err, ctx.Err())
	}
	data, err := result.encode()
	if err != nil {
		return err
	}
	answer, err := c.deliver(holding, offer.Ticket, data)
	if answer.Status == rejected {
		c.config.Note("the server rejected the result: " + answer.Why)
	}
	return err
}

// keepAlive renews a lease until the server ends it. Silence does not: the search goes on, and its result is kept.
func (c *Client) keepAlive(ctx context.Context, offer reply) {
	interval := max(offer.Lease/4, retryPause/5)
	for next := time.After(interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-c.prompts:
		case <-next:
		}
		next = time.After(interval)
		asking, cancel := context.WithTimeout(ctx, interval)
		answer, err := c.ask(asking, request{Verb: renew, Ticket: offer.Ticket})
		cancel()
		if answer.Status == over || isFinal(err) {
			return
		}
	}
}

// deliver sends a result until the server has had it.
func (c *Client) deliver(ctx context.Context, t ticket, data []byte) (reply, error) {
	if len(data) <= maxInline {
		return c.insist(ctx, request{Verb: submit, Ticket: t, Result: data})
	}
	for {
		answer, err := c.insist(ctx, request{Verb: stow, Ticket: t})
		if err != nil || answer.Status != done {
			return answer, err
		}
		if err := c.upload(ctx, t, data); err != nil {
			c.config.Note("cannot send the proof yet: " + err.Error())
		}
		// Even after a failure: the server then clears the bucket of what is left in it.
		if answer, err = c.insist(ctx, request{Verb: submit, Ticket: t, Stowed: true}); answer.Status != missing {
			return answer, err
		}
		pause(ctx, time.Second)
	}
}

func (c *Client) upload(ctx context.Context, t ticket, data []byte) error {
	ctx, cancel := c.whileConnected(ctx, transferTime)
	defer cancel()
	opening, opened := context.WithTimeout(ctx, patience)
	defer opened()
	store, err := c.streams.ObjectStore(opening, c.seat.bucket())
	if err != nil {
		return err
	}
	object := jetstream.ObjectMeta{Name: t.object(), Opts: &jetstream.ObjectMetaOptions{ChunkSize: chunkSize}}
	_, err = store.Put(ctx, object, pacedReader{bytes.NewReader(data), func() error { return c.conn.FlushWithContext(ctx) }})
	return err
}

// A pacedReader yields a chunk only once the server has had the last. The object store would send them all at once, and
// on a slow link the pings and the lease's renewals would wait behind them until the connection counted as dead.
type pacedReader struct {
	data  io.Reader
	flush func() error
}

// Read implements io.Reader.
func (r pacedReader) Read(chunk []byte) (int, error) {
	if err := r.flush(); err != nil {
		return 0, err
	}
	return r.data.Read(chunk)
}

// whileConnected gives a context that also ends with the connection, since no answer will come after that.
func (c *Client) whileConnected(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	changes := c.conn.StatusChanged(nats.RECONNECTING, nats.CLOSED)
	go func() {
		defer c.conn.RemoveStatusListener(changes)
		select {
		case <-changes:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// insist asks until it has an answer. The error is ctx's or a final one.
func (c *Client) insist(ctx context.Context, r request) (reply, error) {
	for wait := retryPause; ; wait = min(2*wait, patience/4) {
		answer, err := c.ask(ctx, r)
		if isFinal(err) || err == nil && answer.Status != later {
			return answer, err
		}
		if answer.Why != "" && wait == retryPause {
			c.config.Note("waiting: " + answer.Why)
		}
		if !pause(ctx, wait) {
			return reply{}, ctx.Err()
		}
	}
}

func isFinal(err error) bool {
	return errors.Is(err, ErrRefused) || errors.Is(err, ErrIncompatible) || errors.Is(err, nats.ErrConnectionClosed)
}

func (c *Client) ask(ctx context.Context, r request) (answer reply, err error) {
	r.Protocol, r.Token, r.Worker, r.Machine = cmp.Or(r.Protocol, Protocol), c.config.Token, c.id, c.config.Machine()
	data, err := json.Marshal(r)
	if err != nil {
		return answer, err
	}
	// The hub itself may wait for a task that long.
	ctx, cancel := c.whileConnected(ctx, 2*patience)
	defer cancel()
	message, err := c.conn.RequestWithContext(ctx, c.seat.requests(), data)
	if err != nil {
		return answer, err
	}
	err = json.Unmarshal(message.Data, &answer)
	switch answer.Status {
	case refused:
		err = fmt.Errorf("%w: %s", ErrRefused, answer.Why)
	case incompatible:
		err = fmt.Errorf("%w: %s", ErrIncompatible, answer.Why)
	}
	return answer, err
}
