package remote

import (
	"io"
	"maps"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"lastpiece/enginepool"
)

const (
	// slowUplink is a tenth of a megabit a second, in bytes. The test's link runs speedUp times as fast.
	slowUplink = 12_500
	speedUp    = 50
)

// throttle gives the URL of a link to the site for one connection. Like a modem it takes all that the worker sends, and
// passes it on slowly. longestQueue is the most bytes that have waited in it.
func (s *site) throttle() (url string, longestQueue *atomic.Int64) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(s.t, err)
	far, err := net.Dial("tcp", s.onLoopback().Host)
	must(s.t, err)
	s.t.Cleanup(func() { _, _ = listener.Close(), far.Close() })
	packets, queued, longestQueue := make(chan []byte, 10_000), new(atomic.Int64), new(atomic.Int64)
	go func() {
		defer close(packets)
		near, err := listener.Accept()
		if err != nil {
			return
		}
		defer near.Close()
		go func() { _, _ = io.Copy(near, far) }()
		for err == nil {
			packet, size := make([]byte, 4096), 0
			size, err = near.Read(packet)
			longestQueue.Store(max(longestQueue.Load(), queued.Add(int64(size))))
			packets <- packet[:size]
		}
	}()
	go func() {
		for packet := range packets {
			time.Sleep(time.Duration(len(packet)) * time.Second / (slowUplink * speedUp))
			queued.Add(-int64(len(packet)))
			_, _ = far.Write(packet)
		}
	}()
	return "nats://" + listener.Addr().String(), longestQueue
}

func TestOnASlowUplinkNoPingOrRenewalWaitsBehindAProof(t *testing.T) {
	t.Parallel()
	s := newSite(t, HubConfig{})
	proof := Result{Verdict: enginepool.Won, Strategy: randomStrategy(0, 28_000)}
	if size := len(encoded(t, proof)); size < 580_000 {
		t.Fatalf("the proof has only %d bytes", size)
	}
	config := s.clientConfig("ann")
	url, longestQueue := s.throttle()
	config.URL = url
	worker, asked := s.dial(config), s.post(s.ctx, someTask())
	must(t, s.workOnce(worker, answering(proof)))
	if got := <-asked; !maps.Equal(got.Strategy, proof.Strategy) {
		t.Errorf("%d positions arrived: %v", len(got.Strategy), got.err)
	}
	if wait := time.Duration(longestQueue.Load()) * time.Second / slowUplink; wait > min(DefaultLease/4, worker.conn.Opts.PingInterval) {
		t.Errorf("at a tenth of a megabit a second, a ping or a renewal would wait %v", wait)
	}
}

func TestAnUploadKeepsItsLeaseBeyondTheTasksTime(t *testing.T) {
	t.Parallel()
	for late, want := range map[time.Duration]status{time.Minute: done, transferTime + time.Minute: over} {
		s, task := newSite(t, HubConfig{Lease: time.Hour}), someTask()
		task.Time = -graceLeases*time.Hour - late
		s.post(s.ctx, task)
		worker := s.worker("ann")
		held := s.takeTask(worker)
		s.say(worker, request{Verb: stow, Ticket: held})
		if got := s.say(worker, request{Verb: renew, Ticket: held}).Status; got != want {
			t.Errorf("%v late, the renewal is %s", late, got)
		}
	}
}
