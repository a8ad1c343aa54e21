package search

import (
	"context"
	"slices"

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
	idle, first := d.Runners.Options.Threads, len(d.running)
	for _, t := range d.running {
		idle -= t.threads
	}
	if idle <= 0 {
		return nil
	}
	d.remote, d.widely = false, false
	for _, next := range []func() *task{d.nextConfirmation, d.countTask, d.next} {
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
		if t.threads = 1; t.activity == Proving || t.activity == Consulting {
			t.threads = idle / (len(planned) - i)
		}
		idle -= t.threads
		d.launch(d.ctx, t)
	}
	return nil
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
