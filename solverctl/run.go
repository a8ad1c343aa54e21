package solverctl

import (
	"context"
	"time"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/guide"
)

// A run is the state of one call of the loop. Only the loop's goroutine touches it.
type run struct {
	*Workbench
	level   Level
	pace    pace
	report  *reporter
	started time.Time

	// target is nil for a run that only answers requests.
	target   *Target
	solution Solution
	// guide advises the target's winner. It may be nil.
	guide guide.Guide
	// goals are the roots of the work: requests, then overrides to try, then the target.
	goals []*goal
	// untried are the overrides for which there is no room among the goals yet, the newest first.
	untried []Decision
	work    map[workKey]*work
	// seen holds the store's counters as of the last survey.
	seen counters

	running  []*search
	finished chan *search
	// startNodes is the analysts' count when the run first used them.
	startNodes enginepool.Nodes
	analysts   *analysts
	// rumours are what workers have said of nodes and could not show.
	rumours []*rumour

	// These are for reports.
	result        Result
	open, reviews int
	saved         board.Positions
	replyTimes    []replyTime
}

func (w *Workbench) newRun(options SolveOptions, report *reporter) *run {
	r := &run{
		Workbench: w, level: options.Level, pace: paceFor(options.Patience), report: report, started: time.Now(),
		work: map[workKey]*work{}, seen: counters{steered: -1}, finished: make(chan *search),
	}
	if options.credulous {
		r.pace.gate = 0
	}
	return r
}

type counters struct{ steered, extended int64 }

func readCounters(tx *db.Tx) counters { return counters{tx.Count(db.Steered), tx.Count(db.Extended)} }

// othersHaveWritten reports whether there are decisions, requests or facts that the last survey did not see.
func (r *run) othersHaveWritten(ctx context.Context) (written bool, err error) {
	err = r.store.View(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		written = readCounters(tx) != r.seen
		return nil
	})
	return written, err
}

func (r *run) nodes() enginepool.Nodes {
	if r.analysts == nil {
		return 0
	}
	return r.analysts.nodes() - r.startNodes
}

func (r *run) snapshot() Progress {
	progress := Progress{Elapsed: time.Since(r.started), Nodes: r.nodes(), Open: r.open, Reviews: r.reviews, Saved: r.saved, Result: r.result}
	for _, s := range r.running {
		progress.Workers = append(progress.Workers, Worker{Line: s.line, Activity: s.task.String(), Threads: s.threads, Standing: s.standing()})
	}
	progress.Request = r.requestInHand()
	return progress
}

// work is what has been spent on a position. Nodes share it where lines transpose.
type work struct {
	db.Work
	changed bool
}

type workKey struct {
	position board.Key
	winner   board.Color
}

// workOn finds the work on a node's position, in the run or in the store, or starts it.
func (r *run) workOn(tx *db.Tx, n *node) *work {
	key := workKey{n.position.Key(), n.goal.winner}
	if r.work[key] == nil {
		stored, found := tx.Work(key.position, key.winner)
		if !found {
			stored.Line, stored.Solution = n.line, n.goal.solution.ID
		}
		r.work[key] = &work{Work: stored}
	}
	return r.work[key]
}

func (r *run) saveWork(tx *db.Tx) {
	for _, w := range r.work {
		if w.changed {
			tx.PutWork(w.Work)
			w.changed = false
		}
	}
}

// option is the record of one move, which it starts if need be. It is valid until the next call.
func (w *work) option(move board.Move) *db.Option {
	w.changed = true
	for i := range w.Options {
		if w.Options[i].Move == move {
			return &w.Options[i]
		}
	}
	w.Options = append(w.Options, db.Option{Move: move})
	return &w.Options[len(w.Options)-1]
}
