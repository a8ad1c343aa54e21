package search

import (
	"errors"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/verify"
)

const (
	// trapClock is the clock from which a refutation that needs the clock is worth a person's look.
	trapClock = board.ClockLimit / 4
	// nodesPerFact is what checking and storing a position costs, and nodesPerTask what finding a task does, in nodes.
	nodesPerFact, nodesPerTask = 30, 1000
)

// learn takes a finished task's findings into the tree.
func (r *run) learn(t *task) error {
	r.running = slices.DeleteFunc(r.running, func(other *task) bool { return other == t })
	s := t.at
	r.saved += t.saved
	if rejection, rejected := errors.AsType[*verify.Rejection](t.err); rejected {
		// Most likely two positions shared a hash. Nothing was stored, and the defences may fare better one by one.
		r.report.Log(job.Warning, t.line, "the checker rejected a strategy: %v", rejection)
		t.answer, s.Split = enginepool.Answer{Verdict: enginepool.Unlikely}, true
	} else if t.err != nil || t.activity == counting || t.isBuilding() {
		return t.err
	}
	// A task costs at least one node, so that even those that find nothing to do use up their budget.
	effort := max(t.proverNodes, 1)
	if s.goal.spent += effort; s.goal.isBounded() {
		s.goal.spent += nodesPerTask + nodesPerFact*proof.Nodes(t.saved)
	} else {
		r.replyTimes.book(t, r.Runners.Options.Threads)
	}
	r.hear(t)
	if r.tree.nodes[s.key] != s.node {
		// The position has been settled meanwhile.
		return nil
	}
	for _, why := range t.doubts {
		r.queue(s, why)
	}
	r.learnAt(s, t, effort)
	r.tree.backUp(s, effort, t.answer.Outlook, r.Budgets.Split)
	switch choice := lastSureChoice(s); {
	case t.activity == following && t.closedGuided:
		r.advance(s, true)
	case choice == nil:
	case s.goal.kind == lowering:
		r.reviewIfResisting(choice)
	case s.goal.kind == solving || s.goal.kind == overriding:
		r.reviewIfStuck(choice)
	}
	return nil
}

func (r *run) learnAt(s *step, t *task, effort proof.Nodes) {
	switch {
	case t.activity == following:
		s.followed, s.walked = !t.interrupted, t.walked
		s.Option(s.lead.move).Effort += effort
	case t.activity == Proving:
		s.Own, s.searched = s.Own+effort, true
		r.learnAnswer(s, t)
	case t.activity == testingClaim:
		s.claimTested = !t.interrupted
	case t.interrupted:
		s.consultation = consultation{}
	default:
		s.Guidance = t.guidance
		s.learnAdvice(t.advice, r.Level)
	}
}

func (r *run) learnAnswer(s *step, t *task) {
	answer := t.answer
	s.rate(answer.Candidates)
	switch {
	case answer.Verdict == enginepool.Won && t.saved > 0:
		for i := range s.Options {
			s.Options[i].Estimate = 0
		}
	case answer.Verdict == enginepool.Unlikely && t.question.Exhaustive:
		s.deadEnds, s.Exhausted = mostDeadEnds, s.goal.isBounded()
	case answer.Verdict == enginepool.Unlikely, answer.Verdict == enginepool.Won:
		s.deadEnds++
	case answer.Verdict == enginepool.NoWin && !answer.AtAnyClock && s.position.Clock() >= trapClock && !s.goal.isBounded():
		for above := range s.upwards() {
			if above != s && above.winnerToMove() {
				r.queue(above, doubt{record.DrawTrap, "the 50-move rule draws " + t.line.String()})
				break
			}
		}
	}
	if s.winnerToMove() && s.Move == board.NoMove && s.Own >= r.Budgets.Split/8 {
		s.Move = s.favourite()
	}
	// Splitting commits to nothing where there is no move to choose, and to less at the defender's turn.
	enough := r.Budgets.Split
	if !s.winnerToMove() {
		enough /= 4
	}
	deepRequest := s.above == nil && s.goal.kind == answering && !s.goal.searchesRoot()
	s.Split = s.Split || s.position.CountMoves() == 1 || s.spent() >= enough || deepRequest
}
