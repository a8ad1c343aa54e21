package remote

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
)

// giveUpAfter ends a test that would otherwise hang. Nothing is expected to come near it.
const giveUpAfter = time.Minute

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(giveUpAfter); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// A ledger is a result store that believes every result. A person's token is "token of NAME".
type ledger struct {
	sync.Mutex
	revoked  map[string]bool
	receipts map[string]time.Time
	judged   []Result
	faults   []string
}

func (l *ledger) Holder(_ context.Context, token string) (string, bool, error) {
	l.Lock()
	defer l.Unlock()
	name, known := strings.CutPrefix(token, "token of ")
	return name, known && !l.revoked[name], nil
}

func (l *ledger) Recorded(_ context.Context, receipt Receipt) (bool, error) {
	l.Lock()
	defer l.Unlock()
	return !l.receipts[receipt.Worker].Before(receipt.Granted), nil
}

func (l *ledger) Judge(_ context.Context, _ Task, result Result) error {
	l.Lock()
	defer l.Unlock()
	l.judged = append(l.judged, result)
	return nil
}

func (l *ledger) Record(_ context.Context, receipt Receipt, _ Task, _ proof.Nodes, fault *Fault) error {
	l.Lock()
	defer l.Unlock()
	l.receipts[receipt.Worker] = receipt.Granted
	if fault != nil {
		l.faults = append(l.faults, receipt.Name+": "+fault.Error())
	}
	return nil
}

func (l *ledger) counts() (judged, faults int) {
	l.Lock()
	defer l.Unlock()
	return len(l.judged), len(l.faults)
}

// A site is a hub on a real embedded server, whose calls fail the test on an error.
type site struct {
	*Hub
	*ledger
	t   testing.TB
	ctx context.Context
}

func newSite(t testing.TB, config HubConfig) *site {
	ctx, cancel := context.WithTimeout(t.Context(), giveUpAfter)
	s := &site{ledger: &ledger{revoked: map[string]bool{}, receipts: map[string]time.Time{}}, t: t, ctx: ctx}
	config.Folder, config.Listen, config.ResultStore = t.TempDir(), cmp.Or(config.Listen, "127.0.0.1:0"), s.ledger
	config.Note, config.Failed = func(string) {}, func(err error) { t.Log(err) }
	s.open(config)
	t.Cleanup(func() {
		cancel()
		must(t, s.Close())
	})
	return s
}

func (s *site) open(config HubConfig) {
	s.t.Helper()
	hub, err := OpenHub(config)
	must(s.t, err)
	s.Hub = hub
}

func (s *site) clientConfig(name string) ClientConfig {
	return ClientConfig{
		URL: s.URL(), Token: "token of " + name, Note: func(string) {},
		Machine: func() Machine { return Machine{Platform: Platform, Threads: 1} },
	}
}

func (s *site) dial(config ClientConfig) *Client {
	s.t.Helper()
	client, err := Dial(config)
	must(s.t, err)
	s.t.Cleanup(client.Close)
	return client
}

func (s *site) worker(name string) *Client { return s.dial(s.clientConfig(name)) }

type outcome struct {
	Result
	err error
}

func (s *site) post(ctx context.Context, task Task) <-chan outcome {
	hub, ended := s.Hub, make(chan outcome, 1)
	go func() {
		result, err := hub.Ask(ctx, task)
		ended <- outcome{result, err}
	}()
	return ended
}

func (s *site) say(client *Client, r request) reply {
	s.t.Helper()
	answer, err := client.insist(s.ctx, r)
	must(s.t, err)
	return answer
}

// takeTask waits for a task, and renews nothing.
func (s *site) takeTask(client *Client) ticket {
	s.t.Helper()
	for {
		if offer := s.say(client, request{Verb: take}); offer.Ticket.Grant != nil {
			return offer.Ticket
		}
	}
}

// workOnce performs the next task.
func (s *site) workOnce(client *Client, perform Performer) (err error) {
	for performed := false; !performed && err == nil; {
		err = client.Work(s.ctx, func(ctx context.Context, task Task) (Result, error) {
			performed = true
			return perform(ctx, task)
		})
	}
	return err
}

func answering(result Result) Performer {
	return func(context.Context, Task) (Result, error) { return result, nil }
}

func encoded(t testing.TB, result Result) []byte {
	t.Helper()
	data, err := result.encode()
	must(t, err)
	return data
}

func isFault(err error) bool {
	_, faulty := errors.AsType[*Fault](err)
	return faulty
}

func someTask() Task {
	line := board.Line{Start: board.Start(board.Antichess)}
	return Task{Line: line.Then(line.Start.Moves()[0]), Budget: 1000, Time: time.Hour}
}

// randomStrategy has legal moves, in positions from seeded games.
func randomStrategy(seed uint64, size int) proof.Strategy {
	random, strategy := rand.New(rand.NewPCG(seed, 0)), proof.Strategy{}
	for len(strategy) < size {
		for position := board.Start(board.Variant(seed % 2)); position.Outcome() == board.Ongoing && len(strategy) < size; {
			moves := position.Moves()
			move := moves[random.IntN(len(moves))]
			strategy[position.Key()] = move
			position.Play(move)
		}
	}
	return strategy
}
