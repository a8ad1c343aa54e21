package remote

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"lastpiece/enginepool"
)

func TestProofsOfAnySizeArriveWhole(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{})
	worker := s.worker("ann")
	for _, size := range []int{1, maxInline / 10, maxInline / 9} {
		sent := Result{Verdict: enginepool.Won, Nodes: 7, Strategy: randomStrategy(0, size)}
		if stowed := len(encoded(t, sent)) > maxInline; stowed != (size > 1) {
			t.Fatalf("%d positions do not take the way that the test means them to", size)
		}
		asked := s.post(s.ctx, someTask())
		must(t, s.workOnce(worker, answering(sent)))
		if got := <-asked; got.err != nil || got.From != "ann" || got.Nodes != 7 || !maps.Equal(got.Strategy, sent.Strategy) {
			t.Errorf("of %d positions %d came from %q: %v", size, len(got.Strategy), got.From, got.err)
		}
	}
	if _, err := s.streams.ObjectStore(s.ctx, worker.seat.bucket()); err == nil {
		t.Error("the bucket is left behind")
	}
}

func TestADeadWorkersTaskGoesToAnother(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{Lease: 500 * time.Millisecond})
	dead, alive := s.worker("ann"), s.worker("bob")
	untilAnswered := s.postUntilAnswered()
	s.takeTask(dead)
	dead.Close()
	s.workUntil(alive, untilAnswered, "bob")
}

// postUntilAnswered asks again, as the loop does, if a slow machine lets the task go unclaimed.
func (s *site) postUntilAnswered() <-chan outcome {
	ended := make(chan outcome, 1)
	go func() {
		got := outcome{err: ErrUnanswered}
		for errors.Is(got.err, ErrUnanswered) && s.ctx.Err() == nil {
			got = <-s.post(s.ctx, someTask())
		}
		ended <- got
	}()
	return ended
}

func (s *site) workUntil(worker *Client, asked <-chan outcome, want string) {
	s.t.Helper()
	for len(asked) == 0 {
		must(s.t, worker.Work(s.ctx, answering(Result{})))
	}
	if got := <-asked; got.err != nil || got.From != want {
		s.t.Errorf("the result is from %q: %v", got.From, got.err)
	}
}

func TestALeavingWorkersTaskGoesToAnotherAtOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{Lease: time.Hour})
	leaving, asked := s.worker("ann"), s.post(s.ctx, someTask())
	lapsed := s.takeTask(leaving)
	leaving.Leave(s.ctx)
	staying := s.worker("bob")
	held := s.takeTask(staying)
	if s.say(leaving, request{Verb: renew, Ticket: lapsed}).Status != over || s.say(staying, request{Verb: renew, Ticket: held}).Status != done {
		t.Error("the lease has not passed from one to the other")
	}
	// What the first still sends is its own affair, and does not end the task of the second.
	if s.say(leaving, request{Verb: submit, Ticket: lapsed, Result: []byte("garbled")}).Status != rejected {
		t.Error("a garbled result was taken")
	}
	s.say(staying, request{Verb: submit, Ticket: held, Result: encoded(t, Result{})})
	if got := <-asked; got.err != nil || got.From != "bob" {
		t.Errorf("the result is from %q: %v", got.From, got.err)
	}
}

func TestALeaseIsKeptAliveUntilTheTaskIsWithdrawn(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{Lease: 2 * time.Second})
	wanted, withdraw := context.WithCancel(s.ctx)
	defer withdraw()
	worker, asked := s.worker("ann"), s.post(wanted, someTask())
	must(t, s.workOnce(worker, func(searching context.Context, _ Task) (Result, error) {
		eventually(t, "the lease is renewed", func() bool {
			s.lock.Lock()
			defer s.lock.Unlock()
			for _, p := range s.postings {
				return p.renewed.Sub(p.granted) > s.config.Lease/8
			}
			return false
		})
		withdraw()
		<-searching.Done()
		return Result{}, s.ctx.Err()
	}))
	if got := <-asked; !errors.Is(got.err, context.Canceled) {
		t.Errorf("a withdrawn task ended with %v", got.err)
	}
}

func TestATaskCannotBeHeldForEver(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{Lease: time.Hour})
	overdue := someTask()
	overdue.Time = -graceLeases * time.Hour
	worker, asked := s.worker("ann"), s.post(s.ctx, overdue)
	if s.say(worker, request{Verb: renew, Ticket: s.takeTask(worker)}).Status != over || !errors.Is((<-asked).err, ErrUnanswered) {
		t.Error("the lease goes on")
	}
	if !s.Workers()[0].Suspended {
		t.Error("the worker may take the task again at once")
	}
}

func TestAResultSentTwiceCountsOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{})
	worker, asked := s.worker("ann"), s.post(s.ctx, someTask())
	result := request{Verb: submit, Ticket: s.takeTask(worker), Result: encoded(t, Result{})}
	for range 3 {
		if answer := s.say(worker, result); answer.Status != done {
			t.Errorf("the answer is %+v", answer)
		}
	}
	if judged, _ := s.counts(); judged != 1 || (<-asked).err != nil {
		t.Errorf("it was judged %d times", judged)
	}
}

// A relay is an address that stays while the server behind it changes its port.
func (s *site) relay() (url string, redirect func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(s.t, err)
	s.t.Cleanup(func() { _ = listener.Close() })
	targets := make(chan string, 1)
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			select {
			case target := <-targets:
				go splice(near, target)
			case <-s.ctx.Done():
			}
		}
	}()
	redirect = func() { targets <- strings.TrimPrefix(s.URL(), "nats://") }
	redirect()
	return "nats://" + listener.Addr().String(), redirect
}

func TestAFinishedResultOutlastsTheServer(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{})
	config := s.clientConfig("ann")
	url, redirect := s.relay()
	config.URL = url
	proof := Result{Verdict: enginepool.Won, Strategy: randomStrategy(0, maxInline/10)}
	worker, finished, ended := s.dial(config), make(chan struct{}), make(chan error)
	s.post(s.ctx, someTask())
	go func() {
		ended <- s.workOnce(worker, func(context.Context, Task) (Result, error) {
			defer close(finished)
			return proof, s.Close()
		})
	}()
	<-finished
	s.open(s.config)
	redirect()
	must(t, <-ended)
	if judged, faults := s.counts(); judged != 1 || faults != 0 || !maps.Equal(s.judged[0].Strategy, proof.Strategy) {
		t.Errorf("%d results were judged, and %d faults recorded", judged, faults)
	}
}

func TestAGarbledResultIsHeldAgainstItsSender(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{Lease: time.Hour})
	for name, data := range map[string][]byte{"ann": []byte("{\n"), "bob": bytes.Repeat([]byte{'x'}, 2*maxInline)} {
		worker, asked := s.worker(name), s.post(s.ctx, someTask())
		answer, err := worker.deliver(s.ctx, s.takeTask(worker), data)
		must(t, err)
		if answer.Status != rejected || !isFault((<-asked).err) || !strings.HasPrefix(s.faults[len(s.faults)-1], name) {
			t.Errorf("%s got %+v, and the record is %q", name, answer, s.faults)
		}
	}
	if judged, _ := s.counts(); judged > 0 || !s.Workers()[0].Suspended || !s.Workers()[1].Suspended {
		t.Errorf("%d were judged, and the workers are %+v", judged, s.Workers())
	}
}

func TestAGarbledObjectCostsOnlyItsOwnResult(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{Lease: time.Hour})
	worker, asked := s.worker("ann"), s.post(s.ctx, someTask())
	held, bucket := s.takeTask(worker), worker.seat.bucket()
	s.say(worker, request{Verb: stow, Ticket: held})
	description, err := json.Marshal(jetstream.ObjectInfo{
		ObjectMeta: jetstream.ObjectMeta{Name: held.object()}, Bucket: bucket, Size: 1, Chunks: 1,
		NUID: strings.Repeat("x", 2*server.MAX_CONTROL_LINE_SIZE),
	})
	must(t, err)
	_, err = worker.streams.Publish(s.ctx, "$O."+bucket+".M."+base64.URLEncoding.EncodeToString([]byte(held.object())), description)
	must(t, err)
	if answer := s.say(worker, request{Verb: submit, Ticket: held, Stowed: true}); answer.Status != missing {
		t.Errorf("the answer is %+v", answer)
	}
	s.say(worker, request{Verb: submit, Ticket: held, Result: encoded(t, Result{})})
	must(t, (<-asked).err)
}

func TestAFolderHasOneHub(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{})
	if _, err := OpenHub(s.config); err == nil || !strings.Contains(err.Error(), "another server") {
		t.Errorf("a second hub: %v", err)
	}
	elsewhere := s.config
	elsewhere.Folder, elsewhere.Listen = t.TempDir(), strings.TrimPrefix(s.URL(), "nats://")
	if _, err := OpenHub(elsewhere); err == nil || !strings.Contains(err.Error(), elsewhere.Listen) {
		t.Errorf("a hub on an address that is taken: %v", err)
	}
}

func splice(near net.Conn, address string) {
	defer near.Close()
	far, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		defer far.Close()
		_, _ = io.Copy(far, near)
	}()
	_, _ = io.Copy(near, far)
}
