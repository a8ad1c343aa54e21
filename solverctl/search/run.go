package search

import (
	"cmp"
	"context"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

// A run is the state of one call of the loop. Only the loop's goroutine touches it.
type run struct {
	*Solver
	level   Level
	budgets job.Budgets
	report  *job.Reporter
	started time.Time

	// Target is nil for a run that only answers requests.
	Target   *solution.Target
	Solution record.Solution
	// guide advises the target's winner. It may be nil.
	guide guide.Guide
	// goals are the roots of the work: requests, then overrides to try, then the target.
	goals []*goal
	work  map[solution.WorkKey]*Work
	// seen holds the store's counters as of the last survey.
	seen counters

	running  []*search
	finished chan *search
	// startNodes is the analysts' count when the run first used them.
	startNodes proof.Nodes
	analysts   *job.Analysts

	surveyor   *surveyor
	dispatcher *dispatcher

	// These are for reports.
	result        solution.Result
	open, reviews int
	Saved         board.Positions
	replyTimes    []replyTime
}

func (w *Solver) NewRun(options SolveOptions, report *job.Reporter) *run {
	r := &run{
		Solver: w, level: options.Level, budgets: cmp.Or(options.Budgets, job.BudgetsFor(0)), report: report, started: time.Now(),
		work: map[solution.WorkKey]*Work{}, seen: counters{steered: -1}, finished: make(chan *search),
	}
	r.surveyor, r.dispatcher = &surveyor{run: r}, &dispatcher{run: r}
	return r
}

type counters struct{ steered, extended int64 }

func readCounters(tx *db.Tx) counters { return counters{tx.Count(db.Steered), tx.Count(db.Extended)} }

// othersHaveWritten reports whether there are decisions, requests or facts that the last survey did not see.
func (r *run) othersHaveWritten(ctx context.Context) (written bool, err error) {
	err = r.Facts.DB.View(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		written = readCounters(tx) != r.seen
		return nil
	})
	return written, err
}

func (r *run) Nodes() proof.Nodes {
	if r.analysts == nil {
		return 0
	}
	return r.analysts.Nodes() - r.startNodes
}

func (r *run) snapshot() job.Progress {
	progress := job.Progress{Elapsed: time.Since(r.started), Nodes: r.Nodes(), Open: r.open, Reviews: r.reviews, Saved: r.Saved, Result: r.result}
	for _, s := range r.running {
		progress.Workers = append(progress.Workers, job.Worker{Line: s.line, Activity: s.activity.String(), Threads: s.threads, Standing: s.standing()})
	}
	progress.Request = r.requestInHand()
	return progress
}

// Work is what has been spent on a position. Nodes share it where lines transpose.
type Work struct {
	db.Work
	changed bool
}

// workOn finds the work on a node's position, in the run or in the store, or starts it.
func (r *run) workOn(tx *db.Tx, n *node) *Work {
	key := solution.WorkKey{Position: n.position.Key(), Winner: n.goal.winner}
	if r.work[key] == nil {
		stored, found := tx.Search().Work(key.Position, key.Winner)
		if !found {
			stored.Line, stored.Solution = n.line, n.goal.solution.ID
		}
		r.work[key] = &Work{Work: stored}
	}
	return r.work[key]
}

func (r *run) saveWork(tx *db.Tx) {
	for _, w := range r.work {
		if w.changed {
			tx.Search().PutWork(w.Work)
			w.changed = false
		}
	}
}

// Option is the record of one move, which it starts if need be. It is valid until the next call.
func (w *Work) Option(move board.Move) *db.Option {
	w.changed = true
	for i := range w.Options {
		if w.Options[i].Move == move {
			return &w.Options[i]
		}
	}
	w.Options = append(w.Options, db.Option{Move: move})
	return &w.Options[len(w.Options)-1]
}

// A replyTime is what one search cost the reply below which it ran. A reply is a move at the defender's first choice.
type replyTime struct {
	solution record.SolutionID
	position board.Key
	spent    time.Duration
}

// bookReplyTime weighs a search's time by its share of the threads, so that the replies add up to no more than the run.
func (r *run) bookReplyTime(s *search) {
	solution := s.node.goal.solution
	if reply, found := replyOn(s.line, solution); found {
		spent := time.Since(s.started) * time.Duration(s.threads) / time.Duration(max(s.threads, r.Runners.Options.Threads))
		r.replyTimes = append(r.replyTimes, replyTime{solution.ID, reply, spent})
	}
}

// replyOn is the position after the defender's first choice below the solution's root, if the line gets so far.
func replyOn(line board.Line, solution record.Solution) (board.Key, bool) {
	if solution.ID == 0 {
		return board.Key{}, false
	}
	positions, root := board.PositionsOn(line), solution.Root.End()
	for i := slices.Index(board.KeysOf(positions), root.Key()); i >= 0 && i+1 < len(positions); i++ {
		if positions[i].Turn() != solution.Winner && positions[i].CountMoves() > 1 {
			return positions[i+1].Key(), true
		}
	}
	return board.Key{}, false
}

func (r *run) saveReplyTimes(tx *db.Tx) {
	for _, booked := range r.replyTimes {
		tx.Solutions().AddReplyTime(booked.solution, booked.position, booked.spent)
	}
	r.replyTimes = nil
}

func (r *run) requestInHand() job.RequestProgress {
	at := slices.IndexFunc(r.goals, (*goal).isRequest)
	if at < 0 {
		return job.RequestProgress{}
	}
	g := r.goals[at]
	return job.RequestProgress{Request: g.request, Searched: min(1, float64(g.spent)/float64(r.budgets.RequestBudget(g.request.Step)))}
}
