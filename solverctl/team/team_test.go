package team_test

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
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/enginepool/remote"
	"lastpiece/internal/fakeengine"
	"lastpiece/internal/workbenchtest"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/search"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/team"
)

// smallTasks makes a small opening take many of them.
var smallTasks = search.SolveOptions{Budgets: job.BudgetsFor(1 << 14)}

// A club is a bench that is shared with workers.
type club struct {
	*workbenchtest.Bench
	team *team.Team
}

func newClub(t testing.TB, options job.Options, sharing team.Options) club {
	b := workbenchtest.NewBenchWith(t, options)
	sharing.Listen = "127.0.0.1:0"
	team, err := b.Team.Share(sharing)
	workbenchtest.Must(t, err)
	t.Cleanup(func() { workbenchtest.Must(t, team.Close()) })
	return club{b, team}
}

func (c club) invite(name string) string {
	c.T.Helper()
	token, err := c.Team.Invite(context.Background(), name)
	workbenchtest.Must(c.T, err)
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
func (c club) lend(name string, options job.Options, lend team.LendOptions) (stop func() error) {
	lend.URL, lend.Token = c.team.URL(), c.invite(name)
	options.Threads, options.Memory = 1, 16<<20
	stop = inBackground(c.T, func(ctx context.Context) error { return team.Lend(ctx, lend, options) })
	c.awaitWorker(name)
	return stop
}

func (c club) awaitWorker(name string) {
	workbenchtest.Eventually(c.T, name+" has joined", func() bool {
		return slices.ContainsFunc(c.team.Workers(), func(w team.LentWorker) bool { return w.Name == name })
	})
}

// pretend starts a worker that answers as it likes.
func (c club) pretend(name, token string, perform remote.Performer) (stop func() error) {
	client, err := remote.Dial(remote.ClientConfig{
		URL: c.team.URL(), Token: token, Note: func(string) {},
		Machine: func() remote.Machine { return remote.Machine{Platform: remote.Platform, Threads: 1} },
	})
	workbenchtest.Must(c.T, err)
	stop = inBackground(c.T, func(ctx context.Context) (err error) {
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

func (c club) credit(name string) team.Credit {
	c.T.Helper()
	credits, err := c.Team.Credits(context.Background())
	workbenchtest.Must(c.T, err)
	return credits[slices.IndexFunc(credits, func(credit team.Credit) bool { return credit.Name == name })]
}

func TestTeamProvesWhileTheServerSearchesNothing(t *testing.T) {
	t.Parallel()
	c := newClub(t, job.Options{}, team.Options{NoSearch: true})
	names := []string{"ann", "Bob *.> é"}
	for _, name := range names {
		c.lend(name, job.Options{}, team.LendOptions{})
	}
	c.Prove(workbenchtest.Opening(t, "e4"), smallTasks)
	first, second := c.credit(names[0]), c.credit(names[1])
	prover, err := c.Runners.Prover()
	workbenchtest.Must(t, err)
	if prover.Nodes() > 0 || first.Accepted+second.Accepted == 0 || first.Nodes+second.Nodes == 0 || first.Rejected+second.Rejected > 0 {
		t.Errorf("the credits are %+v and %+v; the server has searched %d nodes", first, second, prover.Nodes())
	}
}

func TestAServerThatSearchesNothingHasItsWorkersShorten(t *testing.T) {
	t.Parallel()
	c, target := newClub(t, job.Options{}, team.Options{NoSearch: true}), workbenchtest.Opening(t, "e3 d5")
	before := c.AskProver(target, enginepool.Question{Moves: []board.Move{workbenchtest.MoveIn(t, target, "Qg4")}}).Plies
	prover, err := c.Runners.Prover()
	workbenchtest.Must(t, err)
	searched := prover.Nodes()
	var announced board.Plies
	stop := inBackground(t, func(ctx context.Context) error {
		return c.Solver.Serve(ctx, search.ServeOptions{Target: &target, Ended: func(_ solution.Target, result solution.Result) { announced = result.Plies }})
	})
	c.lend("ann", job.Options{}, team.LendOptions{})
	workbenchtest.Eventually(t, "the win is shorter", func() bool { return c.View(target).Plies < before })
	workbenchtest.Must(t, stop())
	if announced == 0 || announced >= before {
		t.Errorf("the server's last result has %d plies, and its first %d", announced, before)
	}
	if c.Certificate(target).Plies >= before || prover.Nodes() != searched || c.credit("ann").Rejected > 0 {
		t.Errorf("the server has searched %d nodes, and the credit is %+v", prover.Nodes()-searched, c.credit("ann"))
	}
}

func TestAWorkersWordEndsNoSearchForTheBestPossibleWin(t *testing.T) {
	t.Parallel()
	c := newClub(t, job.Options{Threads: 1}, team.Options{})
	c.lend("ann", job.Options{}, team.LendOptions{})
	if done := c.Shorten(workbenchtest.Ending(t, workbenchtest.QuickEnding), shorten.Options{}); !done.BestPossible() {
		t.Errorf("%+v", done.Result)
	}
}

func TestAWorkerIsToldTheWinsThatItNeedNotProve(t *testing.T) {
	t.Parallel()
	c, target := newClub(t, job.Options{}, team.Options{NoSearch: true}), workbenchtest.Opening(t, "e3 g6")
	c.AskProver(target, enginepool.Question{})
	tasks := make(chan remote.Task, 1)
	c.pretend("ann", c.invite("ann"), func(_ context.Context, task remote.Task) (remote.Result, error) {
		if len(task.Known) > 0 && len(tasks) == 0 {
			tasks <- task
		}
		return remote.Result{Nodes: task.Budget}, nil
	})
	inBackground(t, func(ctx context.Context) error { return c.Solver.Serve(ctx, search.ServeOptions{Target: &target}) })
	workbenchtest.Eventually(t, "a task has come with facts", func() bool { return len(tasks) > 0 })
	task := <-tasks
	for key, win := range task.Known {
		held := c.View(solution.Target{Line: board.Line{Start: key.Position()}, Winner: target.Winner})
		if held.State != solution.Proven || held.Plies != win.Plies || win.Plies >= task.Within {
			t.Fatalf("for a win within %d plies the worker is told %+v, and the server holds %+v", task.Within, win, held.Result)
		}
	}
}

func TestTeamWithoutWorkersSolvesOnItsOwnCores(t *testing.T) {
	t.Parallel()
	newClub(t, job.Options{}, team.Options{}).Prove(workbenchtest.Opening(t, workbenchtest.WonByForce), search.SolveOptions{})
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
			strategy := proof.Strategy{}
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
			c, target := newClub(t, job.Options{}, team.Options{NoSearch: true}), workbenchtest.Opening(t, "e4 b5 Bxb5")
			leave := c.pretend("liar", c.invite("liar"), func(_ context.Context, task remote.Task) (remote.Result, error) { return lie.tell(task), nil })
			stop := c.SolveInBackground(target, search.SolveOptions{})
			// Two would be enough to make a node hopeless, if they were believed.
			workbenchtest.Eventually(t, "the lie is told", func() bool { return c.credit("liar").Rejected > 0 || c.credit("liar").Accepted >= 2 })
			workbenchtest.Must(t, c.Facts.Read(context.Background(), func(l *facts.Ledger) error {
				position := target.Line.End()
				l.Tx.Facts().EachFact(func(key board.Key, _ []proof.Win) { t.Error("a lie made a fact") })
				if bounds := l.Tx.Bounds().BoundsAt(append(board.KeysOf(board.Successors(&position)), position.Key())...); len(bounds) > 0 {
					t.Errorf("a lie made the bounds %+v", bounds)
				}
				return nil
			}))
			if credit := c.credit("liar"); credit.Rejected > 0 != lie.rejectedAtOnce || c.View(target).State != solution.Open {
				t.Errorf("the credit is %+v, and the position %s", credit, c.View(target).State)
			}
			_ = leave()
			c.lend("honest", job.Options{}, team.LendOptions{})
			workbenchtest.Eventually(t, "the win is proven", func() bool { return c.View(target).State == solution.Proven })
			workbenchtest.Eventually(t, "a refutation is found out", func() bool { return !lie.rejectedLater || c.credit("liar").Rejected > 0 })
			stop()
			if credit := c.credit("liar"); credit.Rejected > 0 != (lie.rejectedAtOnce || lie.rejectedLater) || c.credit("honest").Rejected > 0 {
				t.Errorf("the credits are %+v and %+v", credit, c.credit("honest"))
			}
		})
	}
}

func TestTeamRefutationStandsOnceTheServerConfirmsIt(t *testing.T) {
	t.Parallel()
	c, target := newClub(t, job.Options{}, team.Options{NoSearch: true}), workbenchtest.Opening(t, workbenchtest.LostByForce)
	c.lend("ann", job.Options{}, team.LendOptions{})
	stop := c.SolveInBackground(target, search.SolveOptions{})
	workbenchtest.Eventually(t, "the worker has answered", func() bool { return c.credit("ann").Accepted > 0 })
	if result := stop(); result.State != solution.Open {
		t.Errorf("on a worker's word it is %s", result.State)
	}
	c.Solver.Team.Load().NoSearch = false
	if result := c.Solve(target, search.SolveOptions{}); result.State != solution.Refuted || c.credit("ann").Rejected > 0 {
		t.Errorf("it is %s, and the credit %+v", result.State, c.credit("ann"))
	}
}

func TestTeamWorkerPlaysOutEndingsThatTheServerLacks(t *testing.T) {
	t.Parallel()
	c := newClub(t, job.Options{}, team.Options{NoSearch: true})
	c.lend("ann", workbenchtest.WithTables(t, "KvR"), team.LendOptions{})
	if result := c.Prove(workbenchtest.Ending(t, workbenchtest.IntoRookEnding), search.SolveOptions{}); result.OnTables || c.credit("ann").Rejected > 0 {
		t.Errorf("the result is %+v, and the credit %+v", result, c.credit("ann"))
	}
}

func TestTeamEngineMatesAreReplayedAndProveNothing(t *testing.T) {
	t.Parallel()
	for _, fault := range []fakeengine.Fault{fakeengine.CutLine, fakeengine.FalseMate} {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			c, target := newClub(t, workbenchtest.EagerEngine(t, "none"), team.Options{NoSearch: true}), workbenchtest.Opening(t, workbenchtest.LostByForce)
			c.lend("ann", workbenchtest.EagerEngine(t, fakeengine.New(t, fault)), team.LendOptions{})
			stop := c.SolveInBackground(target, search.SolveOptions{Level: search.Upper})
			// One worker does them in turn, so the mate has been through its gate when the prover's task is answered.
			workbenchtest.Eventually(t, "both tasks are answered", func() bool { return c.credit("ann").Accepted >= 2 || c.View(target).State != solution.Open })
			if result := stop(); result.State.Closed() {
				t.Errorf("a lost position is %s", result.State)
			}
			workbenchtest.Must(t, c.Facts.DB.View(context.Background(), func(tx *db.Tx) error {
				position := target.Line.End()
				if stored := tx.Search().Analyses(position.Key()); len(stored) != 1 || !strings.HasSuffix(stored[0].Engine, "lent by ann") {
					t.Errorf("the analyses are %+v", stored)
				}
				return nil
			}))
		})
	}
}

func TestTeamRecordsAReceiptOnce(t *testing.T) {
	t.Parallel()
	c := newClub(t, job.Options{}, team.Options{})
	c.invite("ann")
	receipt, ctx := remote.Receipt{Name: "ann", Worker: "A", Granted: time.Now()}, context.Background()
	for i := range 2 {
		recorded, err := c.team.ResultStore().Recorded(ctx, receipt)
		workbenchtest.Must(t, errors.Join(err, c.team.ResultStore().Record(ctx, receipt, remote.Task{}, 5, nil)))
		if recorded != (i > 0) {
			t.Errorf("recorded after %d records: %t", i, recorded)
		}
	}
	if credit := c.credit("ann"); credit != (team.Credit{Name: "ann", Nodes: 5, Accepted: 1}) {
		t.Errorf("the credit is %+v", credit)
	}
}

func TestTeamTokensEndWhenReplacedOrRevoked(t *testing.T) {
	t.Parallel()
	c, ctx := newClub(t, job.Options{}, team.Options{}), context.Background()
	replaced, revoked := c.invite("ann"), c.invite(" ann ")
	workbenchtest.Must(t, c.Team.Revoke(ctx, "ann"))
	for _, token := range []string{replaced, revoked} {
		if err := team.Lend(ctx, team.LendOptions{URL: c.team.URL(), Token: token}, job.Options{}); !errors.Is(err, remote.ErrRefused) {
			t.Errorf("got %v", err)
		}
	}
	for _, name := range []string{"", "two\nlines", "\xff", strings.Repeat("x", team.MaxContributorName+1)} {
		if _, err := c.Team.Invite(ctx, name); !errors.Is(err, solution.ErrBadName) {
			t.Errorf("the name %q: %v", name, err)
		}
	}
	if err := c.Team.Revoke(ctx, "bob"); !errors.Is(err, team.ErrNoContributor) || !c.credit("ann").Revoked {
		t.Errorf("got %v", err)
	}
}

func TestServeWorksOnWhateverTurnsUp(t *testing.T) {
	t.Parallel()
	b, ctx := workbenchtest.NewBench(t), context.Background()
	stop := inBackground(t, func(ctx context.Context) error { return b.Solver.Serve(ctx, search.ServeOptions{}) })
	first, second := workbenchtest.Opening(t, workbenchtest.WonByForce), workbenchtest.Ending(t, "8/8/8/8/8/1p6/8/R7 w")
	_, err := b.Solutions.Create(ctx, first)
	workbenchtest.Must(t, err)
	workbenchtest.Eventually(t, "the solution is proven", func() bool { return b.View(first).State == solution.Proven })
	_, err = b.Review.RequestAnalysis(ctx, second)
	workbenchtest.Must(t, err)
	workbenchtest.Eventually(t, "the request is answered", func() bool { return b.View(second).State == solution.Proven })
	workbenchtest.Must(t, stop())
}

func TestServeLeavesOutWhatVisitorsStartAndOwnersDelete(t *testing.T) {
	t.Parallel()
	b, ctx := workbenchtest.NewBench(t), context.Background()
	request, err := b.Review.RequestAs(ctx, "visitor", workbenchtest.Opening(t, "e3 b6"))
	workbenchtest.Must(t, errors.Join(err, b.Review.WithdrawAs(ctx, "visitor", request.ID)))
	var owned []record.Solution
	for _, target := range []solution.Target{workbenchtest.Opening(t, workbenchtest.WonByForce), workbenchtest.Opening(t, "a3"), workbenchtest.Ending(t, "8/8/8/8/8/1p6/8/R7 w")} {
		solution, err := b.Solutions.Create(ctx, target)
		workbenchtest.Must(t, err)
		owned = append(owned, solution)
	}
	ended := make(chan string, len(owned))
	inBackground(t, func(ctx context.Context) error {
		return b.Solver.Serve(ctx, search.ServeOptions{Ended: func(target solution.Target, _ solution.Result) {
			if target.Solution == owned[0].Name {
				if err := errors.Join(b.Solutions.Delete(ctx, owned[1].ID), b.Solutions.Rename(ctx, owned[2].ID, "renamed", nil)); err != nil {
					t.Error(err)
				}
			}
			ended <- target.Solution
		}})
	})
	workbenchtest.Eventually(t, "two runs have ended", func() bool { return len(ended) >= 2 })
	if first, second := <-ended, <-ended; first != owned[0].Name || second != "renamed" {
		t.Errorf("it solved %q and %q", first, second)
	}
}

func TestServeTriesAnOverrideInAProvenSolution(t *testing.T) {
	t.Parallel()
	b, root := workbenchtest.NewBench(t), workbenchtest.Ending(t, workbenchtest.TwoWays)
	b.Prove(root, search.SolveOptions{})
	inBackground(t, func(ctx context.Context) error { return b.Solver.Serve(ctx, search.ServeOptions{}) })
	slower := workbenchtest.SlowerWin(t, root)
	b.Decide(root, review.Ruling{Action: record.Override, Move: slower})
	workbenchtest.Eventually(t, "the override is played", func() bool { return b.View(root).Move == slower })
}

func TestTeamWorkerTakesOnlyAnEngineThatWorks(t *testing.T) {
	t.Parallel()
	c := newClub(t, job.Options{}, team.Options{Lease: time.Second})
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
	publish := func(path string) remote.Release {
		script := filepath.Join(t.TempDir(), "engine")
		workbenchtest.Must(t, os.WriteFile(script, []byte("#!/bin/sh\nexec '"+path+"'\n"), 0o600))
		release, err := c.Team.Publish(remote.EngineProgram, remote.Platform, script)
		workbenchtest.Must(t, err)
		return release
	}
	holds := func(path string, release remote.Release) {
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
	c.lend("bob", job.Options{Engine: fakeengine.New(t, fakeengine.Sound)}, team.LendOptions{Updates: team.Updates{Engine: unwanted}})
	c.lend("ann", job.Options{Engine: "auto"}, team.LendOptions{Updates: team.Updates{Engine: kept}, Log: func(event job.Event) {
		lock.Lock()
		defer lock.Unlock()
		log.WriteString(event.Text)
	}})
	workbenchtest.Eventually(t, "the first is installed", heard(first.SHA256))
	publish(fakeengine.New(t, fakeengine.Crashes))
	workbenchtest.Eventually(t, "the second has failed", heard("keeping the old engine"))
	holds(kept, first)
	third := publish(fakeengine.New(t, fakeengine.Sound))
	workbenchtest.Eventually(t, "the third is installed", heard(third.SHA256))
	holds(kept, third)
	holds(kept+".old", first)
	if _, err := os.Stat(unwanted); err == nil {
		t.Error("a worker with an engine of its own took the published one")
	}
}

func TestAnOldBuildThatCannotBeRemovedGivesWay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "worker")
	workbenchtest.SavedAs(t, filepath.Join(path+".old", "in the way"), "x")
	workbenchtest.SavedAs(t, path+".old2", "x")
	if got := team.FreeOldName(path); got != path+".old2" {
		t.Errorf("the old build would become %s", got)
	}
}
