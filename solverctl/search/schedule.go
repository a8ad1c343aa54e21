package search

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"lastpiece/db"
	"lastpiece/solverctl/job"
)

// startSearches shares the idle threads out among the most urgent searches.
func (r *run) startSearches(ctx context.Context) error {
	idle := r.Runners.Options.Threads
	for _, s := range r.running {
		idle -= s.threads
	}
	if idle == 0 || !slices.ContainsFunc(r.goals, func(g *goal) bool { return g.root.status == statusOpen }) {
		return nil
	}
	if err := r.startAnalysts(); err != nil {
		return err
	}
	first := len(r.running)
	r.planProbes(first + idle)
	r.plan(first+idle, false)
	for len(r.running) == 0 && r.retryParked() {
		r.plan(idle, false)
	}
	if len(r.running) == first {
		// Threads that would idle join a position that the prover is on already.
		r.plan(first+1, true)
	}
	planned := r.running[first:]
	for i, s := range planned {
		s.threads = idle / (len(planned) - i)
		idle -= s.threads
		r.launch(ctx, s)
	}
	return nil
}

// planProbes looks in on each node whenever the searches from above have doubled their effort on it. So the proofs
// that they finish reach the store at any depth, and the tree follows the prover's line.
func (r *run) planProbes(wanted int) {
	for _, g := range r.goals {
		g.root.walk(func(n *node) {
			due := n.status == statusOpen && n.transposition == nil && !n.chosenByPerson && !n.waiting && n.inherited > max(2*n.probed, 16*r.budgets.Probe)
			if due && len(r.running) < wanted && !r.isRunning(n, probing) {
				r.running = append(r.running, r.newSearch(n, probing))
			}
		})
	}
}

// plan adds searches to r.running until there are so many. A request leaves no thread to the goals behind it.
func (r *run) plan(wanted int, join bool) {
	for _, g := range r.goals {
		r.planBelow(g.root, wanted, join)
		if g.isRequest() && slices.ContainsFunc(r.running, func(s *search) bool { return s.node.goal == g }) {
			return
		}
	}
}

func (r *run) planBelow(n *node, wanted int, join bool) {
	if n.status != statusOpen || n.parked || n.waiting || n.transposition != nil {
		return
	}
	tasks := r.activitiesAt(n)
	for _, task := range tasks {
		if len(r.running) < wanted && (join && task == Proving || !r.isRunning(n, task)) {
			r.running = append(r.running, r.newSearch(n, task))
		}
	}
	if slices.Contains(tasks, Proving) || slices.Contains(tasks, following) {
		return
	}
	for _, defence := range n.defencesByUrgency() {
		if len(r.running) < wanted {
			r.planBelow(defence, wanted, join)
		}
	}
}

func (n *node) defencesByUrgency() []*node {
	// Every defence must fall, so each gets a turn before any gets twice as much: the easy ones close and are saved,
	// and one that refutes the move is met early. Staying until the effort has doubled keeps the prover's table warm.
	defences := slices.Clone(n.defences)
	slices.SortStableFunc(defences, func(a, b *node) int {
		return cmp.Or(cmp.Compare(a.turn(), b.turn()), cmp.Compare(n.guideRank(a), n.guideRank(b)))
	})
	return defences
}

// turn orders the defences of one move. A person's attention puts a position before its peers.
func (n *node) turn() int {
	if n.work == nil {
		return 0
	}
	return bits.Len64(uint64(n.work.Effort)) - n.steer().Doublings()
}

// searchesItself reports whether a request wants its effort spent on the node, and not on the lines below.
func (n *node) searchesItself() bool {
	return n.parent == nil && n.goal.isRequest() && n.goal.request.Step <= job.DeepestStep
}

// activitiesAt lists what is due at the node itself.
func (r *run) activitiesAt(n *node) (tasks []activity) {
	if n.claim.Plies > 0 {
		return []activity{testingClaim}
	}
	if n.followsGuide && !n.chosenByPerson && !n.setAside[n.work.Guidance.Move] {
		return []activity{following}
	}
	if n.inGrace() {
		return nil
	}
	if r.wantsAdvice(n) {
		tasks = append(tasks, Consulting)
	}
	weighsMoves := n.hasChoice() && !n.chosenByPerson && float64(n.work.Own) < r.ownShare(n)*float64(n.work.Effort)
	if !n.expanded || weighsMoves || n.searchesItself() {
		tasks = append(tasks, Proving)
	}
	return tasks
}

func (r *run) ownShare(n *node) float64 {
	advised := slices.ContainsFunc(n.work.Options, func(o db.Option) bool { return o.Advised && o.Move == n.move })
	switch {
	case n.steeredBelow || n.work.Guidance.Favours(n.move) || advised && r.level == Upper || n.goal.isRequest() && n.parent == nil:
		return job.LoopLeads
	case advised:
		return job.EngineLeads
	}
	return job.ProverLeads
}

// isRunning also finds the same task on the same position by another line.
func (r *run) isRunning(n *node, task activity) bool {
	return slices.ContainsFunc(r.running, func(s *search) bool { return s.activity == task && s.node.work == n.work })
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
