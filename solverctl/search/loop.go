// Package search is the one search above the prover: best-first over open positions, which it keeps in the database.
// It proves, shortens and raises bounds, here or on workers. Read loop.go first; job/budgets.go has its budgets.
package search

import (
	"context"
	"errors"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

// A run is the state of one call of the search. Only the loop's goroutine touches it.
type run struct {
	*Solver
	Plan
	report  *job.Reporter
	started time.Time

	goals  goals
	tree   *tree
	writer *writer
	disk   diskWatch
	// guides advise the target's winner. They may be nil.
	guides *guide.Set
	// known spares the prover's small searches for shorter wins their look-ups.
	known *facts.Recalled
	// wins spare each descent the look-ups of the last, which passed the same positions.
	wins facts.WinCache
	// steered is the store's counter as of the last round, and again says that another round is due at once.
	steered int64
	again   bool

	running  []*task
	finished chan *task
	// wake says that a task has let go of threads.
	wake    chan struct{}
	adviser *advice.Adviser
	// analysts are nil until there is a task for them.
	analysts *job.Analysts
	// startNodes is the analysts' count when the run first used them.
	startNodes proof.Nodes
	// tablesWeighed is the count of nodes at which it was last asked whether a table is due.
	tablesWeighed proof.Nodes
	// toConfirm are workers' refutations that wait for this machine's threads.
	toConfirm []*step

	// These are for reports.
	result     solution.Result
	reviews    int
	saved      board.Positions
	replyTimes replyTimes
}

// loop works in rounds. Each gives the idle threads and workers the most urgent tasks (dispatch.go), which it finds by
// descending from the goals (descent.go). A task stores the facts that it finds (task.go), and what else it has learned is
// backed up its line (learn.go). So the loop can be stopped or killed at any point, and lose only a slice.
func (r *run) loop(ctx context.Context) (err error) {
	ticker := time.NewTicker(job.PollInterval)
	defer ticker.Stop()
	defer func() {
		err = errors.Join(deadline.UnlessCutShort(ctx, err), deadline.UnlessCutShort(ctx, r.stop(ctx)))
	}()
	for ticked := true; ctx.Err() == nil; {
		r.again = false
		if err := r.Facts.Read(ctx, func(l *facts.Ledger) error { return r.round(ctx, l, ticked) }); err != nil {
			return err
		}
		if r.writer.done == nil && (ticked || r.writer.isAwaited()) {
			r.tree.trim(r.running)
			r.flush(ctx)
		}
		if ticked {
			r.report.Progress(r.snapshot())
			if err := r.disk.check(r.report); err != nil {
				return err
			}
		}
		if len(r.running) == 0 && !r.again && !r.writer.isAwaited() && !r.awaitsWorkers() {
			// Everything is closed, refuted or skipped.
			return nil
		}
		if ticked, err = r.wait(ctx, ticker); err != nil {
			return err
		}
	}
	return nil
}

// wait returns when there is news, or at once if the last round has asked for another.
func (r *run) wait(ctx context.Context, ticker *time.Ticker) (ticked bool, err error) {
	var now chan struct{}
	if r.again {
		now = make(chan struct{})
		close(now)
	}
	select {
	case t := <-r.finished:
		err = r.learnAll(t)
	case err = <-r.writer.done:
		r.writer.flushed()
	case <-ticker.C:
		ticked = true
	case <-now:
	case <-r.wake:
	case <-ctx.Done():
	}
	return ticked, err
}

func (r *run) round(ctx context.Context, l *facts.Ledger, ticked bool) error {
	l.Reuse(&r.wins)
	now := l.Tx.Count(db.Steered)
	steered := now != r.steered
	first := r.steered < 0
	if r.steered = now; steered {
		r.goals.renew(l)
		if first {
			r.goals.rebuilds.plan(r, l)
		}
		r.interrupt(func(t *task) bool { return !r.goals.has(t.at.goal) || t.isOverruled() })
		for _, s := range r.goals.shortenings {
			s.lowering.status, s.leaping.status = open, open
		}
	}
	r.lookAtLengths(l, ticked || steered)
	err := (&dispatch{descent: descent{run: r, Ledger: l, played: map[*goal]solution.PlayedWin{}}, ctx: ctx}).start()
	r.finishRequests()
	r.goals.rebuilds.finish(r)
	if !r.goals.haveWork() && !r.again {
		r.interrupt((*task).isBuilding)
	}
	if ticked && r.Target != nil {
		r.result, r.reviews = solution.ScopeIn(l, r.Solution, r.Target.Winner).Result(new(r.Target.Line.End())), l.Tx.Reviews().Count(r.Solution.ID)
	}
	return err
}

// finishRequests ends the requests that are settled, or have had their budget and the engine's answer.
func (r *run) finishRequests() {
	r.goals.requests = slices.DeleteFunc(r.goals.requests, func(g *goal) bool {
		consulting := slices.ContainsFunc(r.running, func(t *task) bool { return t.at.goal == g && t.activity == Consulting })
		if g.status.isOpen() && (g.spent < r.Budgets.RequestBudget(g.request.Step) || consulting) {
			return false
		}
		r.report.Log(job.Detail, g.line, "analysed as requested, step %d", g.request.Step)
		r.interrupt(func(t *task) bool { return t.at.goal == g })
		r.goals.answered[g.request.ID] = true
		r.writer.add(func(l *facts.Ledger) { l.Tx.Requests().FinishRequest(g.request.ID) })
		return true
	})
}

// learnAll also takes in the other tasks that have finished, so that many workers do not cost a round each.
func (r *run) learnAll(t *task) error {
	for {
		if err := r.learn(t); err != nil {
			return err
		}
		select {
		case t = <-r.finished:
		default:
			return nil
		}
	}
}

func (r *run) flush(ctx context.Context) {
	r.writer.add(r.tree.takeChanges(4 * r.Budgets.FirstSlice)...)
	r.writer.add(r.replyTimes.take()...)
	for _, path := range r.guides.NewlyUsed() {
		r.writer.add(func(l *facts.Ledger) { l.Tx.Solutions().AddGuide(r.Solution.ID, path) })
	}
	r.writer.flush(ctx)
}

// stop ends the tasks, and saves where the work stands.
func (r *run) stop(ctx context.Context) (err error) {
	r.interrupt(func(*task) bool { return true })
	for len(r.running) > 0 {
		err = errors.Join(err, r.learn(<-r.finished))
	}
	if err = errors.Join(err, r.writer.wait()); err != nil {
		return err
	}
	r.flush(ctx)
	return r.writer.wait()
}

// interrupt asks some of the tasks to end now. Each still reports to the loop.
func (r *run) interrupt(chosen func(*task) bool) {
	for _, t := range r.running {
		if t.cancel != nil && chosen(t) {
			t.cancel()
		}
	}
}

func (r *run) isRunning(n *node, kind activity) bool {
	return slices.ContainsFunc(r.running, func(t *task) bool { return t.activity == kind && t.at.node == n })
}

func (r *run) nodes() proof.Nodes {
	if r.analysts == nil {
		return 0
	}
	return r.analysts.Nodes() - r.startNodes
}

func (r *run) snapshot() job.Progress {
	progress := job.Progress{
		Elapsed: time.Since(r.started), Nodes: r.nodes(), Open: len(r.tree.nodes), Reviews: r.reviews, Saved: r.saved, Result: r.result,
	}
	if r.Lengths == Shorten && len(r.goals.shortenings) > 0 {
		progress.Result = r.goals.shortenings[0].standing
	}
	for _, t := range r.running {
		progress.Workers = append(progress.Workers, job.Worker{Line: t.line, Activity: t.describe(), Threads: t.threads, Standing: t.standing()})
	}
	if len(r.goals.requests) > 0 {
		g := r.goals.requests[0]
		progress.Request = job.RequestProgress{Request: g.request, Searched: min(1, float64(g.spent)/float64(r.Budgets.RequestBudget(g.request.Step)))}
	}
	return progress
}
