package solverctl

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/remote"
	"lastpiece/internal/fakeengine"
)

// smallTasks makes a small opening take many of them.
var smallTasks = SolveOptions{Patience: 1 << 14}

// A club is a bench that is shared with workers.
type club struct {
	*bench
	team *Team
}

func newClub(t testing.TB, options Options, sharing TeamOptions) club {
	b := newBenchWith(t, options)
	sharing.Listen = "127.0.0.1:0"
	team, err := b.Share(sharing)
	must(t, err)
	t.Cleanup(func() { must(t, team.Close()) })
	return club{b, team}
}

func (c club) invite(name string) string {
	c.t.Helper()
	token, err := c.Invite(context.Background(), name)
	must(c.t, err)
	return token
}

// inBackground runs work until the test ends or stop is called, which gives its error.
func inBackground(t testing.TB, work func(context.Context) error) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- work(ctx) }()
	stop = sync.OnceValue(func() error {
		cancel()
		return <-ended
	})
	t.Cleanup(func() { _ = stop() })
	return stop
}

// lend starts a real worker, and waits until it has joined.
func (c club) lend(name string, options Options, lend LendOptions) (stop func() error) {
	lend.URL, lend.Token = c.team.URL(), c.invite(name)
	options.Threads, options.Memory = 1, 16<<20
	stop = inBackground(c.t, func(ctx context.Context) error { return Lend(ctx, lend, options) })
	c.awaitWorker(name)
	return stop
}

func (c club) awaitWorker(name string) {
	eventually(c.t, name+" has joined", func() bool {
		return slices.ContainsFunc(c.team.Workers(), func(w LentWorker) bool { return w.Name == name })
	})
}

// pretend starts a worker that answers as it likes.
func (c club) pretend(name, token string, perform remote.Performer) (stop func() error) {
	client, err := remote.Dial(remote.ClientConfig{
		URL: c.team.URL(), Token: token, Note: func(string) {},
		Machine: func() remote.Machine { return remote.Machine{Platform: Platform, Threads: 1} },
	})
	must(c.t, err)
	stop = inBackground(c.t, func(ctx context.Context) (err error) {
		defer client.Close()
		defer client.Leave(ctx)
		for err == nil {
			err = client.Work(ctx, perform)
		}
		return err
	})
	c.awaitWorker(name)
	return stop
}

func (c club) credit(name string) Credit {
	c.t.Helper()
	credits, err := c.Credits(context.Background())
	must(c.t, err)
	return credits[slices.IndexFunc(credits, func(credit Credit) bool { return credit.Name == name })]
}

func TestTeamProvesWhileTheServerSearchesNothing(t *testing.T) {
	t.Parallel()
	c := newClub(t, Options{}, TeamOptions{NoSearch: true})
	names := []string{"ann", "Bob *.> é"}
	for _, name := range names {
		c.lend(name, Options{}, LendOptions{})
	}
	c.prove(opening(t, "e4"), smallTasks)
	first, second := c.credit(names[0]), c.credit(names[1])
	if c.shared.prover != nil || first.Accepted+second.Accepted == 0 || first.Nodes+second.Nodes == 0 || first.Rejected+second.Rejected > 0 {
		t.Errorf("the credits are %+v and %+v; the server has a prover: %t", first, second, c.shared.prover != nil)
	}
}

func TestTeamWithoutWorkersSolvesOnItsOwnCores(t *testing.T) {
	t.Parallel()
	newClub(t, Options{}, TeamOptions{}).prove(opening(t, wonByForce), SolveOptions{})
}

func TestTeamLiesChangeNoFactAndBlockNoWin(t *testing.T) {
	t.Parallel()
	rated := func(task remote.Task, verdict enginepool.Verdict) (candidates []enginepool.Candidate) {
		position := task.Line.End()
		for _, move := range position.Moves() {
			candidates = append(candidates, enginepool.Candidate{Move: move, Verdict: verdict})
		}
		return candidates
	}
	for name, lie := range map[string]struct {
		tell func(remote.Task) remote.Result
		// Some lies show only once the position is proven, and some never.
		rejectedAtOnce, rejectedLater bool
	}{
		"empty proof": {rejectedAtOnce: true, tell: func(remote.Task) remote.Result { return remote.Result{Verdict: enginepool.Won} }},
		"proof of one line": {rejectedAtOnce: true, tell: func(task remote.Task) remote.Result {
			strategy := enginepool.Strategy{}
			for position := task.Line.End(); position.Outcome() == board.Ongoing; position.Play(position.Moves()[0]) {
				strategy[position.Key()] = position.Moves()[0]
			}
			return remote.Result{Verdict: enginepool.Won, Strategy: strategy}
		}},
		"garbled": {rejectedAtOnce: true, tell: func(remote.Task) remote.Result { return remote.Result{Verdict: 99} }},
		"refutation": {rejectedLater: true, tell: func(task remote.Task) remote.Result {
			return remote.Result{Verdict: enginepool.NoWin, Nodes: 1, Candidates: rated(task, enginepool.NoWin)}
		}},
		"dead end": {tell: func(remote.Task) remote.Result { return remote.Result{Verdict: enginepool.Unlikely} }},
		"refuted moves": {tell: func(task remote.Task) remote.Result {
			return remote.Result{Nodes: 1, Candidates: rated(task, enginepool.NoWin)}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, target := newClub(t, Options{}, TeamOptions{NoSearch: true}), opening(t, "e4 b5 Bxb5")
			leave := c.pretend("liar", c.invite("liar"), func(_ context.Context, task remote.Task) (remote.Result, error) { return lie.tell(task), nil })
			stop := c.solveInBackground(target, SolveOptions{})
			// Two would be enough to make a node hopeless, if they were believed.
			eventually(t, "the lie is told", func() bool { return c.credit("liar").Rejected > 0 || c.credit("liar").Accepted >= 2 })
			must(t, c.read(context.Background(), func(l *ledger) error {
				position := target.Line.End()
				l.tx.EachFact(func(key board.Key, _ []db.Win) { t.Error("a lie made a fact") })
				if bounds := l.tx.BoundsAt(append(keysOf(successors(&position)), position.Key())...); len(bounds) > 0 {
					t.Errorf("a lie made the bounds %+v", bounds)
				}
				return nil
			}))
			if credit := c.credit("liar"); credit.Rejected > 0 != lie.rejectedAtOnce || c.view(target).State != Open {
				t.Errorf("the credit is %+v, and the position %s", credit, c.view(target).State)
			}
			_ = leave()
			c.lend("honest", Options{}, LendOptions{})
			eventually(t, "the win is proven", func() bool { return c.view(target).State == Proven })
			eventually(t, "a refutation is found out", func() bool { return !lie.rejectedLater || c.credit("liar").Rejected > 0 })
			stop()
			if credit := c.credit("liar"); credit.Rejected > 0 != (lie.rejectedAtOnce || lie.rejectedLater) || c.credit("honest").Rejected > 0 {
				t.Errorf("the credits are %+v and %+v", credit, c.credit("honest"))
			}
		})
	}
}

func TestTeamRefutationStandsOnceTheServerConfirmsIt(t *testing.T) {
	t.Parallel()
	c, target := newClub(t, Options{}, TeamOptions{NoSearch: true}), opening(t, lostByForce)
	c.lend("ann", Options{}, LendOptions{})
	stop := c.solveInBackground(target, SolveOptions{})
	eventually(t, "the worker has answered", func() bool { return c.credit("ann").Accepted > 0 })
	if result := stop(); result.State != Open {
		t.Errorf("on a worker's word it is %s", result.State)
	}
	c.team.options.NoSearch = false
	if result := c.solve(target, SolveOptions{}); result.State != Refuted || c.credit("ann").Rejected > 0 {
		t.Errorf("it is %s, and the credit %+v", result.State, c.credit("ann"))
	}
}

func TestTeamServerSearchesWhatAWorkerRefutes(t *testing.T) {
	t.Parallel()
	for moves, truth := range map[string]State{lostByForce: Refuted, wonByForce: Proven} {
		b, target, ctx := newBench(t), opening(t, moves), context.Background()
		r := b.newRun(SolveOptions{}, new(reporter))
		solution, err := b.adopt(ctx, &target)
		r.target, r.solution = &target, solution
		must(t, errors.Join(err, r.survey(ctx)))
		lent := r.newSearch(r.goals[0].root, proving)
		lent.budget, lent.answer.Verdict = DefaultPatience, enginepool.NoWin
		if must(t, r.learn(lent)); b.view(target).State != Open {
			t.Errorf("%s is settled on a worker's word", moves)
		}
		for must(t, r.checkRumours(ctx)); len(r.running) > 0; must(t, r.checkRumours(ctx)) {
			must(t, r.learn(<-r.finished))
		}
		if got := b.view(target).State; got != truth {
			t.Errorf("%s is %s", moves, got)
		}
	}
}

func TestTeamWorkerPlaysOutEndingsThatTheServerLacks(t *testing.T) {
	t.Parallel()
	c := newClub(t, Options{}, TeamOptions{NoSearch: true})
	c.lend("ann", withTables(t, "KvR"), LendOptions{})
	if result := c.prove(ending(t, intoRookEnding), SolveOptions{}); result.OnTables || c.credit("ann").Rejected > 0 {
		t.Errorf("the result is %+v, and the credit %+v", result, c.credit("ann"))
	}
}

func TestTeamEngineMatesAreReplayedAndProveNothing(t *testing.T) {
	t.Parallel()
	for _, fault := range []fakeengine.Fault{fakeengine.CutLine, fakeengine.FalseMate} {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			c, target := newClub(t, eagerEngine(t, "none"), TeamOptions{NoSearch: true}), opening(t, lostByForce)
			c.lend("ann", eagerEngine(t, fakeengine.New(t, fault)), LendOptions{})
			stop := c.solveInBackground(target, SolveOptions{Level: Upper})
			// One worker does them in turn, so the mate has been through its gate when the prover's task is answered.
			eventually(t, "both tasks are answered", func() bool { return c.credit("ann").Accepted >= 2 || c.view(target).State != Open })
			if result := stop(); result.State.Closed() {
				t.Errorf("a lost position is %s", result.State)
			}
			must(t, c.store.View(context.Background(), func(tx *db.Tx) error {
				position := target.Line.End()
				if stored := tx.Analyses(position.Key()); len(stored) != 1 || !strings.HasSuffix(stored[0].Engine, "lent by ann") {
					t.Errorf("the analyses are %+v", stored)
				}
				return nil
			}))
		})
	}
}

func TestTeamRecordsAReceiptOnce(t *testing.T) {
	t.Parallel()
	c := newClub(t, Options{}, TeamOptions{})
	c.invite("ann")
	receipt, ctx := remote.Receipt{Name: "ann", Worker: "A", Granted: time.Now()}, context.Background()
	for i := range 2 {
		recorded, err := office{c.team}.Recorded(ctx, receipt)
		if must(t, errors.Join(err, office{c.team}.Record(ctx, receipt, remote.Task{}, 5, nil))); recorded != (i > 0) {
			t.Errorf("recorded after %d records: %t", i, recorded)
		}
	}
	if credit := c.credit("ann"); credit != (Credit{Name: "ann", Nodes: 5, Accepted: 1}) {
		t.Errorf("the credit is %+v", credit)
	}
}

func TestTeamTokensEndWhenReplacedOrRevoked(t *testing.T) {
	t.Parallel()
	c, ctx := newClub(t, Options{}, TeamOptions{}), context.Background()
	replaced, revoked := c.invite("ann"), c.invite(" ann ")
	must(t, c.Revoke(ctx, "ann"))
	for _, token := range []string{replaced, revoked} {
		if err := Lend(ctx, LendOptions{URL: c.team.URL(), Token: token}, Options{}); !errors.Is(err, ErrTokenRefused) {
			t.Errorf("got %v", err)
		}
	}
	for _, name := range []string{"", "two\nlines", "\xff", strings.Repeat("x", maxContributorName+1)} {
		if _, err := c.Invite(ctx, name); !errors.Is(err, ErrBadName) {
			t.Errorf("the name %q: %v", name, err)
		}
	}
	if err := c.Revoke(ctx, "bob"); !errors.Is(err, ErrNoContributor) || !c.credit("ann").Revoked {
		t.Errorf("got %v", err)
	}
}

func TestServeWorksOnWhateverTurnsUp(t *testing.T) {
	t.Parallel()
	b, ctx := newBench(t), context.Background()
	stop := inBackground(t, func(ctx context.Context) error { return b.Serve(ctx, ServeOptions{}) })
	first, second := opening(t, wonByForce), ending(t, "8/8/8/8/8/1p6/8/R7 w")
	_, err := b.CreateSolution(ctx, first)
	must(t, err)
	eventually(t, "the solution is proven", func() bool { return b.view(first).State == Proven })
	_, err = b.RequestAnalysis(ctx, second)
	must(t, err)
	eventually(t, "the request is answered", func() bool { return b.view(second).State == Proven })
	must(t, stop())
}

func TestServeLeavesOutWhatVisitorsStartAndOwnersDelete(t *testing.T) {
	t.Parallel()
	b, ctx := newBench(t), context.Background()
	request, err := b.RequestAs(ctx, "visitor", opening(t, "e3 b6"))
	must(t, errors.Join(err, b.WithdrawAs(ctx, "visitor", request.ID)))
	var owned []Solution
	for _, target := range []Target{opening(t, wonByForce), opening(t, "a3"), ending(t, "8/8/8/8/8/1p6/8/R7 w")} {
		solution, err := b.CreateSolution(ctx, target)
		must(t, err)
		owned = append(owned, solution)
	}
	ended := make(chan string, len(owned))
	inBackground(t, func(ctx context.Context) error {
		return b.Serve(ctx, ServeOptions{Ended: func(target Target, _ Result) {
			if target.Solution == owned[0].Name {
				if err := errors.Join(b.DeleteSolution(ctx, owned[1].ID), b.RenameSolution(ctx, owned[2].ID, "renamed", nil)); err != nil {
					t.Error(err)
				}
			}
			ended <- target.Solution
		}})
	})
	eventually(t, "two runs have ended", func() bool { return len(ended) >= 2 })
	if first, second := <-ended, <-ended; first != owned[0].Name || second != "renamed" {
		t.Errorf("it solved %q and %q", first, second)
	}
}

func TestServeTriesAnOverrideInAProvenSolution(t *testing.T) {
	t.Parallel()
	b, root := newBench(t), ending(t, twoWays)
	b.prove(root, SolveOptions{})
	inBackground(t, func(ctx context.Context) error { return b.Serve(ctx, ServeOptions{}) })
	slower := slowerWin(t, root)
	b.decide(root, Ruling{Action: Override, Move: slower})
	eventually(t, "the override is played", func() bool { return b.view(root).Move == slower })
}

func TestTeamWorkerTakesOnlyAnEngineThatWorks(t *testing.T) {
	t.Parallel()
	c := newClub(t, Options{}, TeamOptions{Lease: time.Second})
	var lock sync.Mutex
	var log strings.Builder
	heard := func(text string) func() bool {
		return func() bool {
			lock.Lock()
			defer lock.Unlock()
			return strings.Contains(log.String(), text)
		}
	}
	// A fake engine knows its part by its file's name, which a download does not keep.
	publish := func(path string) Release {
		script := filepath.Join(t.TempDir(), "engine")
		must(t, os.WriteFile(script, []byte("#!/bin/sh\nexec '"+path+"'\n"), 0o600))
		release, err := c.Publish(EngineProgram, Platform, script)
		must(t, err)
		return release
	}
	holds := func(path string, release Release) {
		t.Helper()
		if digest, err := remote.Digest(path); err != nil || digest != release.SHA256 {
			t.Errorf("%s is another file: %v", path, err)
		}
	}
	if runtime.GOOS == "windows" {
		t.Skip("the published engines are shell scripts")
	}
	kept, unwanted := filepath.Join(t.TempDir(), "engine"), filepath.Join(t.TempDir(), "engine")
	first := publish(fakeengine.New(t, fakeengine.Sound))
	c.lend("bob", Options{Engine: fakeengine.New(t, fakeengine.Sound)}, LendOptions{Updates: Updates{Engine: unwanted}})
	c.lend("ann", Options{Engine: "auto"}, LendOptions{Updates: Updates{Engine: kept}, Log: func(event Event) {
		lock.Lock()
		defer lock.Unlock()
		log.WriteString(event.Text)
	}})
	eventually(t, "the first is installed", heard(first.SHA256))
	publish(fakeengine.New(t, fakeengine.Crashes))
	eventually(t, "the second has failed", heard("keeping the old engine"))
	holds(kept, first)
	third := publish(fakeengine.New(t, fakeengine.Sound))
	eventually(t, "the third is installed", heard(third.SHA256))
	holds(kept, third)
	holds(kept+".old", first)
	if _, err := os.Stat(unwanted); err == nil {
		t.Error("a worker with an engine of its own took the published one")
	}
}

func TestAnOldBuildThatCannotBeRemovedGivesWay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "worker")
	savedAs(t, filepath.Join(path+".old", "in the way"), "x")
	savedAs(t, path+".old2", "x")
	if got := freeOldName(path); got != path+".old2" {
		t.Errorf("the old build would become %s", got)
	}
}
