package solverctl

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
)

// startSearches shares the idle threads out among the most urgent searches.
func (r *run) startSearches(ctx context.Context) error {
	idle := r.options.Threads
	for _, s := range r.running {
		idle -= s.threads
	}
	if idle == 0 || !slices.ContainsFunc(r.goals, func(g *goal) bool { return g.root.status == statusOpen }) {
		return nil
	}
	if err := r.summonAnalysts(); err != nil {
		return err
	}
	first := len(r.running)
	for r.plan(first + idle); len(r.running) == 0 && r.retryParked(); {
		r.plan(idle)
	}
	planned := r.running[first:]
	for i, s := range planned {
		s.threads = idle / (len(planned) - i)
		idle -= s.threads
		r.launch(ctx, s)
	}
	return nil
}

// plan adds searches to r.running until there are so many. A request leaves no thread to the goals behind it.
func (r *run) plan(wanted int) {
	for _, g := range r.goals {
		r.planBelow(g.root, wanted)
		if g.isRequest() && slices.ContainsFunc(r.running, func(s *search) bool { return s.node.goal == g }) {
			return
		}
	}
}

func (r *run) planBelow(n *node, wanted int) {
	if n.status != statusOpen || n.parked || n.twin != nil {
		return
	}
	for _, task := range r.tasksAt(n) {
		if len(r.running) < wanted && !r.isRunning(n, task) {
			r.running = append(r.running, r.newSearch(n, task))
		}
	}
	if n.searchesItself() {
		return
	}
	// Every defence must fall, so each gets a turn before any gets twice as much: the easy ones close and are saved,
	// and one that refutes the move is met early. Staying until the effort has doubled keeps the prover's table warm.
	defences := slices.Clone(n.defences)
	slices.SortStableFunc(defences, func(a, b *node) int { return cmp.Compare(a.turn(), b.turn()) })
	for _, defence := range defences {
		if len(r.running) < wanted {
			r.planBelow(defence, wanted)
		}
	}
}

// turn orders the defences of one move. A person's attention puts a position before its peers.
func (n *node) turn() int {
	if n.work == nil {
		return 0
	}
	return bits.Len64(uint64(n.work.Effort)) - n.steer().doublings()
}

// searchesItself reports whether a request wants its effort spent on the node, and not on the lines below.
func (n *node) searchesItself() bool {
	return n.parent == nil && n.goal.isRequest() && n.goal.request.Step <= deepestStep
}

// tasksAt lists what is due at the node itself.
func (r *run) tasksAt(n *node) (tasks []task) {
	if n.claim.Plies > 0 {
		return []task{testingClaim}
	}
	if r.wantsAdvice(n) {
		tasks = append(tasks, consulting)
	}
	weighsMoves := n.hasChoice() && !n.chosenByPerson && n.work.Own*ownShare < n.work.Effort
	if !n.expanded || weighsMoves || n.searchesItself() {
		tasks = append(tasks, proving)
	}
	return tasks
}

// isRunning also finds the same task on the same position by another line.
func (r *run) isRunning(n *node, task task) bool {
	return slices.ContainsFunc(r.running, func(s *search) bool { return s.task == task && s.node.work == n.work })
}

// interrupt asks some of the searches to end now. Each still reports to the loop.
func (r *run) interrupt(chosen func(*search) bool) {
	for _, s := range r.running {
		if chosen(s) {
			s.cancel()
		}
	}
}

// retryParked doubles the allowance of the topmost parked nodes, and reports whether there were any.
func (r *run) retryParked() (retried bool) {
	var retry func(*node)
	retry = func(n *node) {
		switch {
		case n.status != statusOpen:
		case n.parked:
			n.parked, n.work.changed, retried = false, true, true
			n.work.Retries++
		default:
			for _, defence := range n.defences {
				retry(defence)
			}
		}
	}
	for _, g := range r.goals {
		retry(g.root)
	}
	return retried
}
