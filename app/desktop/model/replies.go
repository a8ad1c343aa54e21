package model

import (
	"context"
	"fmt"
	"time"

	"lastpiece/board"
	"lastpiece/db/record"
	"lastpiece/solverctl"
	"lastpiece/solverctl/replies"
	"lastpiece/solverctl/solution"
)

// repliesRecountTime spaces out the counting during a run, since the replies' sizes take a walk over the whole solution.
const repliesRecountTime = 20 * time.Second

// Replies is the table of the cursor's solution, which is read while it is on show.
type Replies struct {
	m       *Model
	Showing bool
	// Solution is the one that Table and History are of.
	Solution record.Solution
	replies.Table
	History []record.Milestone

	feed, counts Loader
	countedAt    time.Time
	// Toggled fires when the table is shown or hidden.
	Changed, Toggled Signal
}

func (r *Replies) Toggle() { r.Show(!r.Showing) }

func (r *Replies) Show(showing bool) {
	r.Showing, r.countedAt = showing, time.Time{}
	r.counts.stop()
	r.Toggled.Fire()
	r.load()
}

func (r *Replies) follow() {
	if r.Solution.ID != r.m.Nav.Cursor.Solution.ID {
		r.countedAt = time.Time{}
		r.load()
	}
}

func (r *Replies) load() {
	sol := r.m.Nav.Cursor.Solution
	if !r.Showing {
		return
	}
	if sol.ID == 0 {
		r.feed.stop()
		r.Solution, r.Table, r.History = sol, replies.Table{}, nil
		r.Changed.Fire()
		return
	}
	type reading struct {
		table   replies.Table
		history []record.Milestone
	}
	Load(r.m.File, &r.feed, fmt.Sprint(sol.ID), func(ctx context.Context, bench *solverctl.Workbench) (read reading, err error) {
		if read.table, err = bench.Replies.Read(ctx, sol); err == nil {
			read.history, err = HistoryOf(ctx, bench, sol)
		}
		return read, err
	}, func(read reading) {
		r.m.Shipped.layOver(sol, &read.table)
		r.Solution, r.Table, r.History = sol, read.table, read.history
		r.Changed.Fire()
		r.count()
	})
}

// HistoryOf ends at the solution's present length. Only runs from the root are on record, and a tried move, a run
// further down or an import can change the length too.
func HistoryOf(ctx context.Context, bench *solverctl.Workbench, sol record.Solution) ([]record.Milestone, error) {
	history, err := bench.Solutions.History(ctx, sol.ID)
	if err != nil {
		return nil, err
	}
	now, err := bench.Solutions.ResultAtOnce(ctx, cursorAtRoot(sol).Root())
	if err == nil && now.State == solution.Proven && (len(history) == 0 || history[len(history)-1].Plies != now.Plies) {
		history = append(history, record.Milestone{Time: time.Now(), Plies: now.Plies, AtLeast: now.AtLeast})
	}
	return history, err
}

// count has the sizes brought up to date. Storing them changes the file, which has the table read again.
func (r *Replies) count() {
	if len(r.Replies) == 0 || r.m.Runs.Current != nil && (time.Since(r.countedAt) < repliesRecountTime || !r.counts.Idle()) {
		return
	}
	at := r.At
	Load(r.m.File, &r.counts, TargetID(at), func(ctx context.Context, bench *solverctl.Workbench) (bool, error) {
		return bench.Solutions.Count(ctx, at)
	}, func(bool) { r.countedAt = time.Now() })
}

// SetTarget gives a reply a move number to beat, or with zero none.
func (r *Replies) SetTarget(reply board.Line, target board.MoveNumber) {
	id := r.Solution.ID
	Change(r.m.File, "The target was not set", func(ctx context.Context, bench *solverctl.Workbench) (Nothing, error) {
		return Nothing{}, bench.Replies.SetTarget(ctx, id, reply, target)
	}, func(Nothing) {})
}
