package search

import (
	"context"
	"slices"
	"time"

	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
)

// maxUnconfirmed bounds the refutations that wait for the server's own threads once their nodes have left the tree.
const maxUnconfirmed = 1024

// An unconfirmed is a worker's result that ended early and settled nothing, as a refutation does. It cannot be replayed, so
// it is no fact: the work turns elsewhere for a while, and the server searches the position itself.
type unconfirmed struct {
	node *node
	// The node goes to no worker until then. Each repeat doubles the rest, so that a true refutation is not asked for
	// again and again, and a false one cannot keep the node from an honest worker.
	until   time.Time
	repeats int
	// refuters have said that no move wins.
	refuters []string
	// unchecked is what the server may still spend on confirming it, and check is the search that does.
	unchecked proof.Nodes
	check     *search
}

// takeAnswer keeps of a worker's answer only what orders the work. A proof has been through its gate already.
func (r *dispatcher) takeAnswer(s *search) {
	for _, report := range r.unconfirmed {
		if report.check == s {
			report.check, report.unchecked = nil, report.unchecked-min(report.unchecked, max(s.proverNodes, 1))
			if s.answer.Verdict != enginepool.Open {
				report.unchecked = 0
			}
		}
	}
	if !s.isRemote() || s.activity != Proving {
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
	report := r.unconfirmedAt(s.node)
	report.until = time.Now().Add(job.PollInterval << min(report.repeats, 12))
	report.repeats++
	if verdict == enginepool.NoWin || verdict == enginepool.Unlikely {
		r.takeRefutation(report, s, verdict)
	}
}

func (r *dispatcher) unconfirmedAt(n *node) *unconfirmed {
	at := slices.IndexFunc(r.unconfirmed, func(report *unconfirmed) bool { return report.node == n })
	if at < 0 {
		at, r.unconfirmed = len(r.unconfirmed), append(r.unconfirmed, &unconfirmed{node: n})
	}
	return r.unconfirmed[at]
}

func (r *dispatcher) takeRefutation(report *unconfirmed, s *search, verdict enginepool.Verdict) {
	n := s.node
	if verdict == enginepool.NoWin && len(s.moves) == 0 && !slices.Contains(report.refuters, s.sender) {
		report.refuters = append(report.refuters, s.sender)
		r.report.Log(job.Detail, n.line, "%s finds no win, which is not confirmed", s.sender)
	}
	// The worker's table may have been warm.
	report.unchecked = 2 * max(s.proverNodes, s.budget)
	if n.status != statusOpen {
		return
	}
	if n.parent == nil && n.goal.isRequest() && r.awaitsWorkers() {
		// Nobody will confirm it, so the request has had all that it can get.
		n.goal.spent += r.budgets.RequestBudget(n.goal.request.Step)
	}
	// The nearest choice above looks hopeless until a search rates it again.
	for above := n.parent; above != nil; above = above.parent {
		if above.hasChoice() {
			above.work.Option(above.move).Estimate, above.reconsider = 0, true
			return
		}
	}
}

func (r *dispatcher) restingNodes() map[*node]bool {
	resting, now := map[*node]bool{}, time.Now()
	for _, report := range r.unconfirmed {
		resting[report.node] = now.Before(report.until)
	}
	return resting
}

// dropSettled drops those that no longer matter. A refutation of what has since been proven is held against its senders.
func (r *dispatcher) dropSettled(ctx context.Context, team *Sharing) error {
	var ended []*unconfirmed
	surplus := len(r.unconfirmed) - maxUnconfirmed
	r.unconfirmed = slices.DeleteFunc(r.unconfirmed, func(report *unconfirmed) bool {
		status := report.node.status
		worthChecking := status == statusAbandoned && report.unchecked > 0 && !team.NoSearch && surplus <= 0
		if status == statusOpen || report.check != nil || worthChecking {
			return false
		}
		surplus--
		if len(report.refuters) > 0 {
			ended = append(ended, report)
		}
		return true
	})
	if len(ended) == 0 {
		return nil
	}
	return r.Facts.Write(deadline.Lasting(ctx), func(l *facts.Ledger) error {
		for _, report := range ended {
			if _, proven := l.WinAt(&report.node.position, report.node.goal.winner, proof.Proven); !proven {
				continue
			}
			for _, name := range report.refuters {
				l.Tx.Team().AddCredit(db.Contributor{Name: name, Accepted: -1, Rejected: 1})
				team.Suspend(name)
				team.Log(job.Warning, report.node.line, "%s sent a refutation, and the position is proven", name)
			}
		}
		return nil
	})
}

// confirmRefutations puts up to half of the server's threads on confirming refutations, the oldest first.
func (r *dispatcher) confirmRefutations(ctx context.Context) error {
	idle, allowed := r.Runners.Options.Threads, (r.Runners.Options.Threads+1)/2
	for _, s := range r.running {
		idle -= s.threads
	}
	for _, report := range r.unconfirmed {
		if report.check != nil {
			allowed--
		}
	}
	for _, report := range r.unconfirmed {
		if min(idle, allowed) <= 0 || report.check != nil || report.unchecked == 0 {
			continue
		}
		if err := r.startAnalysts(); err != nil {
			return err
		}
		report.check = r.newSearch(report.node, Proving)
		report.check.threads, idle, allowed = 1, idle-1, allowed-1
		r.running = append(r.running, report.check)
		r.launch(ctx, report.check)
	}
	return nil
}
