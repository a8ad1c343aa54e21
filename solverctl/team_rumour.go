package solverctl

import (
	"context"
	"slices"
	"time"

	"lastpiece/db"
	"lastpiece/enginepool"
)

// maxRumours bounds the refutations that wait for the server's own threads once their nodes have left the tree.
const maxRumours = 1024

// A rumour is a worker's result that ended early and settled nothing, as a refutation does. It cannot be replayed, so
// it is no fact: the work turns elsewhere for a while, and the server searches the position itself.
type rumour struct {
	node *node
	// The node goes to no worker until then. Each repeat doubles the rest, so that a true refutation is not asked for
	// again and again, and a false one cannot keep the node from an honest worker.
	until   time.Time
	repeats int
	// refuters have said that no move wins.
	refuters []string
	// unchecked is what the server may still spend on confirming it, and check is the search that does.
	unchecked enginepool.Nodes
	check     *search
}

// hearBack keeps of a worker's answer only what orders the work. A proof has been through its gate already.
func (r *run) hearBack(s *search) {
	for _, heard := range r.rumours {
		if heard.check == s {
			heard.check, heard.unchecked = nil, heard.unchecked-min(heard.unchecked, max(s.proverNodes, 1))
			if s.answer.Verdict != enginepool.Open {
				heard.unchecked = 0
			}
		}
	}
	if !s.isLent() || s.task != proving {
		return
	}
	verdict := s.answer.Verdict
	s.answer.Verdict = enginepool.Open
	for i := range s.answer.Candidates {
		if candidate := &s.answer.Candidates[i]; candidate.Verdict == enginepool.NoWin {
			candidate.Verdict = enginepool.Unlikely
		}
	}
	if s.interrupted || verdict == enginepool.Open && s.proverNodes >= s.budget/2 {
		return
	}
	heard := r.rumourOf(s.node)
	heard.until = time.Now().Add(pollInterval << min(heard.repeats, 12))
	heard.repeats++
	if verdict == enginepool.NoWin || verdict == enginepool.Unlikely {
		r.hearRefutation(heard, s, verdict)
	}
}

func (r *run) rumourOf(n *node) *rumour {
	at := slices.IndexFunc(r.rumours, func(heard *rumour) bool { return heard.node == n })
	if at < 0 {
		at, r.rumours = len(r.rumours), append(r.rumours, &rumour{node: n})
	}
	return r.rumours[at]
}

func (r *run) hearRefutation(heard *rumour, s *search, verdict enginepool.Verdict) {
	n := s.node
	if verdict == enginepool.NoWin && len(s.moves) == 0 && !slices.Contains(heard.refuters, s.sender) {
		heard.refuters = append(heard.refuters, s.sender)
		r.report.log(Detail, n.line, "%s finds no win, which is not confirmed", s.sender)
	}
	// The worker's table may have been warm.
	heard.unchecked = 2 * max(s.proverNodes, s.budget)
	if n.status != statusOpen {
		return
	}
	if n.parent == nil && n.goal.isRequest() && r.awaitsWorkers() {
		// Nobody will confirm it, so the request has had all that it can get.
		n.goal.spent += r.pace.requestBudget(n.goal.request.Step)
	}
	// The nearest choice above looks hopeless until a search rates it again.
	for above := n.parent; above != nil; above = above.parent {
		if above.hasChoice() {
			above.work.option(above.move).Estimate, above.reconsider = 0, true
			return
		}
	}
}

func (r *run) restingNodes() map[*node]bool {
	resting, now := map[*node]bool{}, time.Now()
	for _, heard := range r.rumours {
		resting[heard.node] = now.Before(heard.until)
	}
	return resting
}

// sortRumours drops those that no longer matter. A refutation of what has since been proven is held against its senders.
func (r *run) sortRumours(ctx context.Context, team *Team) error {
	var ended []*rumour
	surplus := len(r.rumours) - maxRumours
	r.rumours = slices.DeleteFunc(r.rumours, func(heard *rumour) bool {
		status := heard.node.status
		worthChecking := status == statusAbandoned && heard.unchecked > 0 && !team.options.NoSearch && surplus <= 0
		if status == statusOpen || heard.check != nil || worthChecking {
			return false
		}
		if surplus--; len(heard.refuters) > 0 {
			ended = append(ended, heard)
		}
		return true
	})
	if len(ended) == 0 {
		return nil
	}
	return r.write(lasting(ctx), func(l *ledger) error {
		for _, heard := range ended {
			if _, proven := l.winAt(&heard.node.position, heard.node.goal.winner, db.Proven); !proven {
				continue
			}
			for _, name := range heard.refuters {
				l.tx.AddCredit(db.Contributor{Name: name, Accepted: -1, Rejected: 1})
				team.hub.Suspend(name)
				team.log(Warning, heard.node.line, "%s sent a refutation, and the position is proven", name)
			}
		}
		return nil
	})
}

// checkRumours puts up to half of the server's threads on confirming refutations, the oldest first.
func (r *run) checkRumours(ctx context.Context) error {
	idle, allowed := r.options.Threads, (r.options.Threads+1)/2
	for _, s := range r.running {
		idle -= s.threads
	}
	for _, heard := range r.rumours {
		if heard.check != nil {
			allowed--
		}
	}
	for _, heard := range r.rumours {
		if min(idle, allowed) <= 0 || heard.check != nil || heard.unchecked == 0 {
			continue
		}
		if err := r.summonAnalysts(); err != nil {
			return err
		}
		heard.check = r.newSearch(heard.node, proving)
		heard.check.threads, idle, allowed = 1, idle-1, allowed-1
		r.running = append(r.running, heard.check)
		r.launch(ctx, heard.check)
	}
	return nil
}
