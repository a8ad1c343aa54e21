package remote

import (
	"errors"
	"io"
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
)

// onLoopback gives the site's URL with the loopback as its host.
func (s *site) onLoopback() *url.URL {
	address, err := url.Parse(s.URL())
	must(s.t, err)
	address.Host = "127.0.0.1:" + address.Port()
	return address
}

func TestAnOpenAddressHasTLSWithNoSetUp(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{Listen: ":0"})
	dial := func(address string) (*Client, error) {
		config := s.clientConfig("ann")
		config.URL = address
		return Dial(config)
	}
	address := s.onLoopback()
	worker, err := dial(strings.ToUpper(address.String()))
	must(t, err)
	defer worker.Close()
	asked := s.post(s.ctx, someTask())
	must(t, s.workOnce(worker, answering(Result{})))
	if _, plain := worker.conn.TLSConnectionState(); plain != nil || (<-asked).From != "ann" {
		t.Errorf("the result did not come over TLS: %v", plain)
	}
	worker.Close()

	if _, err := dial("nats://" + address.Host); err == nil || !strings.Contains(err.Error(), "whole URL") {
		t.Errorf("without the fingerprint: %v", err)
	}
	other := newSite(t, HubConfig{Listen: ":0"}).onLoopback()
	if _, err := dial("tls://" + other.Host + address.Path); !errors.Is(err, errOtherServer) {
		t.Errorf("at another server: %v", err)
	}
	must(t, s.Close())
	s.open(s.config)
	if s.onLoopback().Path != address.Path {
		t.Errorf("after a restart the URL is %s, and it was %s", s.URL(), address)
	}
}

// The unspecified address leads to this machine, and is not the loopback's.
func TestNoTokenLeavesTheLoopbackInPlainTextUnasked(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	heard := make(chan []byte)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = io.WriteString(conn, `INFO {"nonce":"n","max_payload":1048576}`+"\r\n")
			said, _ := io.ReadAll(conn)
			_ = conn.Close()
			heard <- said
		}
	}()
	address := strings.Replace(listener.Addr().String(), "127.0.0.1", "0.0.0.0", 1)
	for who, open := range map[string]func() error{
		"a worker": func() error {
			_, err := Dial(ClientConfig{URL: "nats://" + address, Token: "secret"})
			return err
		},
		"a cluster's hub": func() error {
			_, err := OpenHub(HubConfig{Folder: t.TempDir(), Cluster: address})
			return err
		},
	} {
		err := open()
		if said := <-heard; len(said) > 0 || !errors.Is(err, nats.ErrSecureConnWanted) || !strings.Contains(err.Error(), "--plain-text") {
			t.Errorf("%s said %q: %v", who, said, err)
		}
	}

	s := newSite(t, HubConfig{Listen: ":0", PlainText: true})
	config := s.clientConfig("ann")
	config.URL, config.PlainText = "nats://0.0.0.0:"+s.onLoopback().Port(), true
	if name, err := s.dial(config).Join(s.ctx); name != "ann" {
		t.Errorf("in plain text on both sides it joined as %q: %v", name, err)
	}
}

func TestOnlyTheLoopbackIsLocal(t *testing.T) {
	for urls, want := range map[string]bool{
		"nats://127.0.0.1:4222": true, "LocalHost": true, " [::1]:4222, nats://127.0.0.2,": true,
		"nats://127.0.0.1,nats://node.example": false, "nats://localhost@node.example": false, "127.0.0.1.example:4222": false,
		"ws://192.0.2.1": false, ":4222": false,
	} {
		if local, _, err := inspect(urls); local != want || err != nil {
			t.Errorf("%q is local: %v, %v", urls, local, err)
		}
	}
}
