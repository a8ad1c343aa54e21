package search

import (
	"slices"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
)

// mostUnconfirmed bounds the refutations that wait for the server's own threads.
const mostUnconfirmed = 1024

// What is unconfirmed comes from workers' results that ended early and settled nothing, as a refutation does. That cannot be replayed,
// so it is no fact: the work turns elsewhere for a while, and the server searches the position itself.
type unconfirmed struct {
	// The position goes to no worker until then. Each repeat doubles the rest, so that a true refutation is not asked for
	// again and again, and a false one cannot keep the position from an honest worker.
	until   time.Time
	repeats int
	// refuters have said that no move wins.
	refuters []string
	// deadEnds counts the times that no shorter win was found. The search for a bound takes no notice.
	deadEnds int
	// unchecked is what the server may still spend on confirming it.
	unchecked proof.Nodes
}

func (h *unconfirmed) isResting() bool { return time.Now().Before(h.until) }

// doubt is how many times dearer the position counts for what has been said.
func (h *unconfirmed) doubt() proof.Number { return proof.Number(int(1) << min(2*h.repeats, 24)) }

// hear keeps of a worker's answer only what orders the work. A proof has been through its gate already.
func (r *run) hear(t *task) {
	s, said := t.at, &t.at.reported
	if t.confirms {
		said.unchecked -= min(said.unchecked, max(t.proverNodes, 1))
		if t.answer.Verdict != enginepool.Open {
			said.unchecked, said.repeats = 0, 0
		}
		if t.answer.Verdict == enginepool.Won {
			r.blame(s.node, t.line)
		}
	}
	if !t.isRemote() || t.activity != Proving {
		return
	}
	verdict := t.answer.Verdict
	t.answer.Verdict = enginepool.Open
	switch {
	case t.interrupted || verdict == enginepool.Won || verdict == enginepool.Open && t.proverNodes >= t.question.Budget/2:
		return
	case s.goal.isBounded() && verdict != enginepool.Open:
		// A lie can only leave a win longer than it need be, and the node soon forgets it.
		if said.deadEnds++; t.question.Exhaustive {
			said.deadEnds = mostDeadEnds
		}
		return
	}
	said.until = time.Now().Add(job.PollInterval << min(said.repeats, 12))
	said.repeats++
	if verdict != enginepool.Open {
		r.hearRefutation(t, verdict)
	}
}

func (r *run) hearRefutation(t *task, verdict enginepool.Verdict) {
	s, said := t.at, &t.at.reported
	if verdict == enginepool.NoWin && len(t.moves) == 0 && !slices.Contains(said.refuters, t.sender) {
		said.refuters = append(said.refuters, t.sender)
		r.report.Log(job.Detail, t.line, "%s finds no win, which is not confirmed", t.sender)
	}
	if said.unchecked == 0 && len(r.toConfirm) < mostUnconfirmed {
		r.toConfirm = append(r.toConfirm, s)
	}
	// The worker's table may have been warm.
	said.unchecked = 2 * max(t.proverNodes, t.question.Budget)
	if s.above == nil && s.goal.kind == answering && r.awaitsWorkers() {
		// Nobody will confirm it, so the request has had all that it can get.
		s.goal.spent += r.Budgets.RequestBudget(s.goal.request.Step)
	}
}

// blame holds a refutation of what has since been proven against its senders.
func (r *run) blame(n *node, line board.Line) {
	team := r.Team.Load()
	for _, name := range n.reported.refuters {
		r.writer.add(func(l *facts.Ledger) { l.Tx.Team().AddCredit(db.Contributor{Name: name, Accepted: -1, Rejected: 1}) })
		if team != nil {
			team.Suspend(name)
			team.Log(job.Warning, line, "%s sent a refutation, and the position is proven", name)
		}
	}
	n.reported = unconfirmed{}
}

// nextConfirmation puts up to half of the server's threads on confirming refutations, the oldest first.
func (r *run) nextConfirmation() *task {
	r.toConfirm = slices.DeleteFunc(r.toConfirm, func(s *step) bool { return s.reported.unchecked == 0 })
	allowed := (r.Runners.Options.Threads + 1) / 2
	for _, t := range r.running {
		if t.confirms {
			allowed--
		}
	}
	for _, s := range r.toConfirm {
		if allowed > 0 && !r.isRunning(s.node, Proving) {
			return &task{at: s, activity: Proving, confirms: true}
		}
	}
	return nil
}
