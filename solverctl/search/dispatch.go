package search

import (
	"context"
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/solverctl/job"
)

// A dispatch is one round's handing out of tasks.
type dispatch struct {
	descent
	ctx context.Context
	// looked says that the goals have been descended.
	looked bool
}

// start gives out the most urgent tasks: to the workers if there are any, and to the idle threads.
func (d *dispatch) start() error {
	team := d.Team.Load()
	if team != nil {
		d.sendTasks(team)
	}
	if team == nil || !team.NoSearch {
		if err := d.startHere(); err != nil {
			return err
		}
	}
	if !d.looked {
		// A goal may have been closed by others, and then its tasks must end.
		d.next()
	}
	return nil
}

// next finds the most urgent task, if there is one. A request leaves nothing to the goals behind it.
func (d *dispatch) next() *task {
	d.looked = true
	for _, g := range d.goals.byUrgency() {
		if d.remote && g.kind == raising {
			// A worker's bound could not be stored.
			continue
		}
		t, found := d.from(g)
		d.again = d.again || found != g.status && !found.isOpen()
		if g.status = found; t != nil {
			return t
		}
		if g.kind == answering && found.isOpen() && (!d.remote || g.searchesRoot()) && !d.widely || d.Tx.Err() != nil {
			break
		}
	}
	return nil
}

// startHere shares the idle threads out.
func (d *dispatch) startHere() error {
	idle, first := d.idleThreads(), len(d.running)
	if idle <= 0 {
		return nil
	}
	d.remote, d.widely = false, false
	for _, next := range []func() *task{d.nextConfirmation, d.countTask, d.tableTask, d.next} {
		for len(d.running)-first < idle {
			t := next()
			if t == nil {
				break
			}
			d.running = append(d.running, t)
		}
	}
	if len(d.running) == first && first > 0 && !slices.ContainsFunc(d.running, (*task).canTakeAllThreads) {
		d.widely = true
		if t := d.next(); t != nil {
			d.running = append(d.running, t)
		}
	}
	planned := d.running[first:]
	if len(planned) == 0 {
		return nil
	}
	if err := d.startAnalysts(); err != nil {
		d.running = d.running[:first]
		return err
	}
	for i, t := range planned {
		if t.threads = 1; t.activity == Proving || t.activity == Consulting || t.isBuilding() {
			t.threads = idle / (len(planned) - i)
		}
		idle -= t.threads
		d.launch(t)
	}
	return nil
}

// idleThreads counts one thread for all the tasks that are saving, since the store takes one at a time. Only so many may
// wait for it, each with a proof in memory.
func (d *dispatch) idleThreads() int {
	idle, saving := d.Runners.Options.Threads, 0
	for _, t := range d.running {
		if !t.isRemote() && t.saving.Load() {
			saving++
		} else {
			idle -= t.threads
		}
	}
	if saving > d.Runners.Options.Threads {
		return 0
	}
	return idle - min(saving, 1)
}

// startAnalysts is put off until there is something to search, so that a run with nothing to do costs nothing.
func (d *dispatch) startAnalysts() error {
	if d.analysts != nil {
		return nil
	}
	prover, err := d.Runners.Prover()
	if err != nil {
		return err
	}
	d.analysts = &job.Analysts{Prover: prover, Adviser: d.adviser}
	d.startNodes = d.analysts.Nodes()
	return nil
}

// prepare copies what the task needs from the loop's state.
func (d *dispatch) prepare(t *task) {
	s := t.at
	t.Solver, t.Analysts, t.level, t.budgets, t.known, t.guides = d.Solver, d.analysts, d.Level, d.Budgets, d.known, d.guides
	t.wake = d.wake
	t.line, t.started, t.claim, t.guidance = s.line(), time.Now(), s.lead.claim, s.Guidance
	t.answersPerson = s.above != nil && s.above.above != nil && s.above.above.lead.byPerson
	t.mayTranspose = s.lead.tooLong && !s.searched
	t.question = enginepool.Question{
		Position: s.position, Winner: s.goal.winner, Within: s.key.within, Moves: t.moves, Threads: t.threads,
		Exhaustive: s.deadEnds+s.reported.deadEnds > 0 || s.goal.kind == raising || s.goal.mends() && !s.isRoomy(),
	}
	if t.activity == following {
		t.limit = s.limit()
	}
	if t.activity == Consulting {
		t.inquiry = s.consult(t.line)
	}
}

// isRoomy reports whether the length leaves time for many quiet moves. An exhaustive search can lose itself among them.
// With less room it finds wins as soon as one that drops lines, and does not miss the stalemates that end many.
func (s *step) isRoomy() bool {
	const pliesAPiece = 5
	return s.key.within >= pliesAPiece*board.Plies(s.position.Side(s.goal.winner).Count())
}

// slice is the budget of the prover's next search here. It grows with what the position has had.
func (d *dispatch) slice(s *step, threads int) proof.Nodes {
	longest := d.Budgets.Slice * proof.Nodes(threads)
	switch {
	case s.goal.isBounded() && !s.goal.leaps:
		// It is no more than the goal has had, so that after a restart each gets a turn.
		return d.Budgets.Least*proof.Nodes(threads) + min(s.Own, s.goal.spent, longest)
	case s.doubts > 0:
		// Moves that look alike must take turns about as often as they do in the prover.
		return min(max(s.spent()/4, d.Budgets.FirstSlice), longest)
	}
	return min(max(s.Own, d.Budgets.FirstSlice), longest)
}

func (d *dispatch) launch(t *task) {
	d.prepare(t)
	t.question.Budget = d.slice(t.at, t.threads)
	ctx, cancel := context.WithCancel(d.ctx)
	t.cancel = cancel
	finished := d.finished
	go func() {
		defer cancel()
		switch t.activity {
		case Proving:
			t.err = t.prove(ctx)
		case Consulting:
			t.err = t.consultEngine(ctx)
		case following:
			t.err = t.followGuide(ctx)
		case testingClaim:
			_, t.err = t.testClaim(ctx, t.claim, t.budgets.Slice)
		case building:
			t.buildTable(ctx)
		case counting:
			t.err = t.count(ctx)
		}
		t.interrupted = ctx.Err() != nil
		finished <- t
	}()
}
