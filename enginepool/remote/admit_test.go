package remote

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
)

func TestWithoutAValidTokenThereIsNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{})
	for _, token := range []string{"", "guess"} {
		config := s.clientConfig("")
		config.Token = token
		if _, err := Dial(config); !errors.Is(err, ErrRefused) {
			t.Errorf("the token %q: %v", token, err)
		}
	}

	worker, waited := s.worker("ann"), make(chan error)
	go func() { waited <- s.workOnce(worker, answering(Result{})) }()
	eventually(t, "the worker waits for a task", func() bool { return len(s.Workers()) == 1 })
	s.Lock()
	s.revoked["ann"] = true
	s.Unlock()
	asked := s.post(s.ctx, someTask())
	if err := <-waited; !errors.Is(err, ErrRefused) {
		t.Errorf("a worker whose token was revoked: %v", err)
	}
	if _, err := Dial(s.clientConfig("ann")); !errors.Is(err, ErrRefused) {
		t.Errorf("a revoked token: %v", err)
	}
	must(t, s.workOnce(s.worker("bob"), answering(Result{})))
	if got := <-asked; got.From != "bob" {
		t.Errorf("the result is from %q: %v", got.From, got.err)
	}
}

func TestAWorkerConnectsAgainWhenItsLoginExpires(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{loginLife: time.Second})
	var worker *Client
	// On a slow machine so short a login may be over before it has begun.
	eventually(t, "the worker is connected", func() bool {
		worker, _ = Dial(s.clientConfig("ann"))
		return worker != nil
	})
	defer worker.Close()
	eventually(t, "it has connected again", func() bool { return worker.conn.Stats().Reconnects > 0 })
	s.say(worker, request{Verb: hello})
}

func TestAWorkerTouchesOnlyItsOwnSubjects(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{})
	own, other := s.worker("ann"), s.worker("bob")
	refusedAs := func(subject string, err error) {
		t.Helper()
		must(t, errors.Join(err, own.conn.Flush()))
		if err := own.conn.LastError(); !errors.Is(err, nats.ErrPermissionViolation) || !strings.Contains(err.Error(), `"`+subject+`"`) {
			t.Errorf("%s is open to another: %v", subject, err)
		}
	}
	for _, subject := range []string{
		other.seat.requests(), other.seat.recalls(other.id), proverQueue.subject(), "$O." + other.seat.bucket() + ".C.x",
		"$JS.API.DIRECT.GET.OBJ_" + other.seat.bucket() + ".x", "$JS.API.CONSUMER.MSG.NEXT.TASKS.prover",
		"$JS.ACK.TASKS.prover.1.1.1.1.0", "$JS.API.STREAM.DELETE.TASKS", "$SYS.REQ.USER.AUTH",
	} {
		refusedAs(subject, own.conn.Publish(subject, nil))
	}
	for _, subject := range []string{">", "_INBOX.>", other.seat.requests(), other.seat.inbox() + ".>", proverQueue.subject(), "$SYS.REQ.USER.AUTH"} {
		_, err := own.conn.SubscribeSync(subject)
		refusedAs(subject, err)
	}
}

func TestAWorkerCannotAnswerForAnother(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{})
	holder, other, asked := s.worker("ann"), s.worker("bob"), s.post(s.ctx, someTask())
	held := s.takeTask(holder)
	other.id = holder.id
	forged := ticket{[]byte(strings.Replace(string(held.Grant), `"ann"`, `"bob"`, 1)), held.Seal}
	for _, shown := range []ticket{held, forged, {}} {
		for _, verb := range []verb{renew, stow, submit} {
			if answer := s.say(other, request{Verb: verb, Ticket: shown, Result: encoded(t, Result{})}); answer.Status != over {
				t.Errorf("%s with the ticket %s: %+v", verb, shown.Grant, answer)
			}
		}
	}

	// Nor does the hub carry a reply to another's inbox. It answers in order, so the second request shows the first's fate.
	overheard, err := holder.conn.SubscribeSync(holder.seat.inbox() + ".x")
	must(t, errors.Join(err, holder.conn.Flush()))
	greeting, err := json.Marshal(request{Protocol: Protocol, Verb: hello, Token: other.config.Token, Worker: other.id, Machine: other.config.Machine()})
	must(t, errors.Join(err, other.conn.PublishRequest(other.seat.requests(), overheard.Subject, greeting)))
	s.say(other, request{Verb: leave})
	s.say(holder, request{Verb: submit, Ticket: held, Result: encoded(t, Result{})})
	if pending, _, _ := overheard.Pending(); pending > 0 {
		t.Error("the hub replied into another's inbox")
	}
	if judged, faults := s.counts(); (<-asked).From != "ann" || judged != 1 || faults != 0 {
		t.Errorf("%d results were judged, and %d faults recorded", judged, faults)
	}
}

func TestAnotherProtocolIsToldSo(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{})
	worker := s.worker("ann")
	if _, err := worker.insist(s.ctx, request{Protocol: Protocol + 1, Verb: take}); !errors.Is(err, ErrIncompatible) || !strings.Contains(err.Error(), "protocol") {
		t.Errorf("got %v", err)
	}
	if answer := s.say(worker, request{Protocol: Protocol + 1, Verb: releases}); answer.Status != done || len(s.Workers()) > 0 {
		t.Errorf("it should see the releases, and be no worker: %+v", answer)
	}
}

func TestTLS(t *testing.T) {
	t.Parallel()
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	authority := filepath.Join(t.TempDir(), "authority.pem")
	must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))

	s := newSite(t, HubConfig{Certificate: &tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: private}})
	config := s.clientConfig("ann")
	if _, err := Dial(config); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("a certificate that nobody vouches for: %v", err)
	}
	config.Authority = authority
	worker := s.dial(config)
	name, err := worker.Join(s.ctx)
	if _, plain := worker.conn.TLSConnectionState(); err != nil || plain != nil || name != "ann" {
		t.Errorf("joined as %q: %v, %v", name, err, plain)
	}
	config.URL = newSite(t, HubConfig{}).URL()
	if _, err := Dial(config); !errors.Is(err, nats.ErrSecureConnWanted) {
		t.Errorf("a server without TLS: %v", err)
	}
}
