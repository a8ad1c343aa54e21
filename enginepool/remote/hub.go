package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"

	"lastpiece/board/proof"
)

// DefaultLease is how long a silent worker keeps its task.
const DefaultLease = 30 * time.Second

// A ResultStore knows the people and judges their results. It is called from many goroutines.
type ResultStore interface {
	// Holder names the person whose token it is, unless it is unknown or revoked.
	Holder(ctx context.Context, token string) (name string, known bool, err error)
	// Recorded reports whether Record has had this receipt, or a later one of the same worker.
	Recorded(ctx context.Context, receipt Receipt) (bool, error)
	// Judge checks a well-formed result and keeps what it can trust. A *Fault says that the result is false.
	Judge(ctx context.Context, task Task, result Result) error
	// Record credits a result to its sender, or holds its fault against them.
	Record(ctx context.Context, receipt Receipt, task Task, nodes proof.Nodes, fault *Fault) error
}

// HubConfig sets a hub up.
type HubConfig struct {
	// Folder keeps the hub's key, and the embedded server's files.
	Folder string
	// Listen is the embedded server's address, where port 0 is any. It takes TLS connections only, with the Certificate
	// or else with one of its own, unless it is on loopback and has none.
	Listen      string
	Certificate *tls.Certificate
	// Cluster, unless empty, lists the URLs of NATS servers to use instead. Replicas of them hold the queue.
	// Authority is a PEM file of those who may vouch for them, in place of the system's.
	Cluster   string
	Replicas  int
	Authority string
	// PlainText lets tokens travel unencrypted beyond the loopback.
	PlainText bool
	// Lease is DefaultLease when zero.
	Lease       time.Duration
	ResultStore ResultStore
	// Note hears who comes and goes, and Failed of trouble that the hub rides out. Neither may block.
	Note   func(string)
	Failed func(error)

	// loginLife, if set, replaces the hour after which a worker must connect again.
	loginLife time.Duration
}

// A Hub hands tasks out and takes results in. It is safe for concurrent use.
type Hub struct {
	config HubConfig
	id     string
	key    key

	folderLock *flock.Flock
	embedded   *embeddedServer
	conn       *nats.Conn
	streams    jetstream.JetStream
	// offers has a channel for each queue, on which its next task is offered.
	offers map[queue]chan *posting

	// ctx ends when the hub closes, which then waits for those that are working.
	ctx     context.Context
	stop    context.CancelFunc
	working sync.WaitGroup
	// judging limits the results that are in memory as strategies.
	judging chan struct{}
	// buckets is held while one is made or deleted.
	buckets sync.Mutex

	lock        sync.Mutex
	postings    map[string]*posting
	people      map[string]*person
	lastGranted time.Time
	news        []string
}

// OpenHub starts the embedded server or joins the cluster. Workers can connect once it returns.
func OpenHub(config HubConfig) (*Hub, error) {
	config.Lease, config.loginLife = cmp.Or(config.Lease, DefaultLease), cmp.Or(config.loginLife, loginLife)
	h := &Hub{
		config: config, id: rand.Text(), folderLock: flock.New(filepath.Join(config.Folder, "lock")),
		offers: map[queue]chan *posting{}, judging: make(chan struct{}, max(2, runtime.GOMAXPROCS(0))),
		postings: map[string]*posting{}, people: map[string]*person{},
	}
	h.ctx, h.stop = context.WithCancel(context.Background())
	if err := h.open(); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

func (h *Hub) open() (err error) {
	if h.key, err = loadKey(h.config.Folder); err != nil {
		return err
	}
	if locked, err := h.folderLock.TryLock(); !locked {
		return cmp.Or(err, errors.New("another server is sharing this file"))
	}
	if err := h.connect(); err != nil {
		return fmt.Errorf("cannot open NATS for workers: %w", err)
	}
	if err := h.openQueues(); err != nil {
		return fmt.Errorf("cannot set the queue up in JetStream: %w", err)
	}
	h.working.Go(h.sweep)
	if _, err := h.conn.Subscribe(seat("*").requests(), h.receive); err != nil {
		return err
	}
	if _, err := h.conn.Subscribe(server.AuthCalloutSubject, func(message *nats.Msg) { h.guarded(func() { h.admit(message) }) }); err != nil {
		return err
	}
	return h.conn.FlushTimeout(patience)
}

func (h *Hub) connect() (err error) {
	if h.config.Cluster == "" {
		if h.embedded, err = startEmbedded(h.config, h.key); err != nil {
			return err
		}
	}
	h.conn, h.streams, err = h.dial()
	return err
}

// dial opens a connection with all of the hub's rights.
func (h *Hub) dial(options ...nats.Option) (*nats.Conn, jetstream.JetStream, error) {
	user, public := h.key.pair(nkeys.PrefixByteUser)
	options = append(options, nats.Nkey(public, user.Sign), nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { h.complain(err) }))
	if h.embedded != nil {
		options = append(options, nats.InProcessServer(h.embedded))
	}
	conn, err := connect(h.config.Cluster, h.config.Authority, h.config.PlainText, options...)
	if err != nil {
		return nil, nil, err
	}
	streams, err := jetstream.New(conn)
	if err != nil {
		conn.Close()
		return nil, nil, err
	}
	return conn, streams, nil
}

// URL is where workers connect. For a cluster that is the node which the hub uses.
func (h *Hub) URL() string {
	if h.embedded != nil {
		return h.embedded.url
	}
	return h.conn.ConnectedUrlRedacted()
}

// Close stops the hub. Workers finish their tasks, and hand the results to the next hub with the same folder.
func (h *Hub) Close() error {
	h.lock.Lock()
	h.stop()
	h.lock.Unlock()
	h.working.Wait()
	if h.conn != nil {
		h.conn.Close()
	}
	if h.embedded != nil {
		h.embedded.Shutdown()
		h.embedded.WaitForShutdown()
	}
	return h.folderLock.Close()
}

// guarded runs work unless the hub is closing, and makes Close wait for it.
func (h *Hub) guarded(work func()) {
	h.lock.Lock()
	open := h.ctx.Err() == nil
	if open {
		h.working.Add(1)
	}
	h.lock.Unlock()
	if open {
		defer h.working.Done()
		work()
	}
}

func (h *Hub) complain(err error) {
	if err != nil && h.ctx.Err() == nil {
		h.config.Failed(err)
	}
}

// receive answers a worker's request. Those that take time get a goroutine, of which a worker has one at most.
func (h *Hub) receive(message *nats.Msg) {
	var r request
	garbled := json.Unmarshal(message.Data, &r)
	from := seatOf(r.Token)
	// The hub may publish anywhere, so it must not be made to reply into another's subjects.
	if message.Subject != from.requests() || !strings.HasPrefix(message.Reply, from.inbox()+".") {
		return
	}
	respond := func(answer reply) {
		data, err := json.Marshal(answer)
		h.complain(err)
		if err == nil {
			_ = message.Respond(data) // The worker asks again.
		}
	}
	h.guarded(func() {
		s, refusal := h.identify(&r, garbled)
		switch {
		case s == nil:
			respond(refusal)
		case r.Verb == hello:
			respond(reply{Status: done, Name: s.name})
		case r.Verb == renew:
			respond(h.renew(s, r.Ticket))
		case r.Verb == leave:
			h.dismiss(s)
			respond(reply{Status: done})
		default:
			h.occupy(s, &r, respond)
		}
	})
}

// identify finds the session that a request belongs to, or else gives the reply.
func (h *Hub) identify(r *request, garbled error) (*session, reply) {
	name, known, err := h.config.ResultStore.Holder(h.ctx, r.Token)
	switch {
	case err != nil:
		return nil, h.postpone(err)
	case !known:
		return nil, reply{Status: refused, Why: "it has been revoked or replaced"}
	case r.Verb == releases || r.Verb == download:
		return nil, handOut(h, r)
	case r.Protocol != Protocol:
		return nil, reply{Status: incompatible, Why: fmt.Sprintf("the server speaks protocol %d and this worker %d: use the server's release", Protocol, r.Protocol)}
	case garbled != nil:
		return nil, reply{Status: incompatible, Why: "the request is garbled"}
	}
	if err := r.check(); err != nil {
		return nil, reply{Status: incompatible, Why: err.Error()}
	}
	return h.sessionOf(name, r)
}

// occupy runs a request that takes time, unless the worker has one running.
func (h *Hub) occupy(s *session, r *request, respond func(reply)) {
	handle := map[verb]func(context.Context, *session, *request) reply{take: h.take, stow: h.stow, submit: h.submit}[r.Verb]
	if handle == nil {
		respond(reply{Status: incompatible, Why: "the server does not know the request"})
		return
	}
	ctx, cancel := context.WithCancel(h.ctx)
	h.lock.Lock()
	free := s.interrupt == nil
	if free {
		s.interrupt = cancel
	}
	h.lock.Unlock()
	if !free {
		cancel()
		respond(reply{Status: later})
		return
	}
	h.working.Go(func() {
		defer cancel()
		answer := handle(ctx, s, r)
		h.lock.Lock()
		s.interrupt, s.seen = nil, time.Now()
		h.lock.Unlock()
		respond(answer)
	})
}

// postpone answers a request that failed by no fault of the worker's.
func (h *Hub) postpone(err error) reply {
	h.complain(err)
	return reply{Status: later}
}

// pause waits, and reports whether ctx is still alive.
func pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err() == nil
}
