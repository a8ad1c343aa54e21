package search

import (
	"context"
	"errors"
	"maps"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/budget"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
)

// startAnalysts is put off until there is something to search, so that a run with nothing to do costs nothing.
func (r *run) startAnalysts() error {
	if r.analysts != nil {
		return nil
	}
	adviser, err := r.Runners.Adviser()
	if err != nil {
		return err
	}
	prover, err := r.Runners.Prover()
	if err != nil {
		return err
	}
	r.analysts = &job.Analysts{Prover: prover, Adviser: adviser}
	r.startNodes = r.analysts.Nodes()
	return nil
}

// A consultation is what makes one question to the engine differ from the last on the same node.
type consultation struct {
	asked bool
	step  int
	// advised is the move that the engine gave.
	advised board.Move
}

// engineStep rises when a person asks for more, and when the position has eaten its budget twice more.
func (n *node) engineStep() int {
	step := n.steer().MoreTime + n.work.Retries/2
	if n.searchesItself() {
		step = max(step, n.goal.request.Step)
	}
	return min(step, budget.MaxStep)
}

func (r *run) wantsAdvice(n *node) bool {
	spent, due := n.adviceDue()
	return due && r.analysts.Adviser.Worthwhile(n.position.Variant(), spent)
}

// adviceDue reports whether there is a new question for an engine, and the prover's effort that speaks for asking it.
func (n *node) adviceDue() (_ proof.Nodes, due bool) {
	if !n.hasChoice() || n.chosenByPerson {
		return 0, false
	}
	last := n.consultation
	if last.asked && n.engineStep() <= last.step && !n.setAside[last.advised] {
		return 0, false
	}
	spent := n.work.Own
	if n.engineStep() > 0 {
		spent = review.Unrated
	}
	return spent, true
}

// consult words the next question to the engine, and notes that it has been asked.
func (n *node) consult() advice.Question {
	question := advice.Question{Line: n.line, Step: n.engineStep(), Prover: n.candidates}
	// Naming the moves that failed makes it a new search, so it is done only once the engine's own choice has.
	if slices.ContainsFunc(n.work.Options, func(o db.Option) bool { return o.Advised && n.setAside[o.Move] }) {
		question.Without = slices.Sorted(maps.Keys(n.setAside))
	}
	n.consultation = consultation{asked: true, step: question.Step}
	return question
}

var signalReasons = map[advice.Reason]record.Reason{
	advice.EvaluationFell: record.EvaluationFell, advice.MateVanished: record.MateVanished, advice.Disagreement: record.Disagreement,
}

func (s *search) consultEngine(ctx context.Context) (err error) {
	s.question.Threads, s.question.Hear = s.threads, func(report advice.Report) { s.latest.Store(&report) }
	s.advice, err = s.Adviser.Advise(ctx, s.question)
	if errors.Is(err, uci.ErrNoEngine) || ctx.Err() != nil {
		return nil //nolint:nilerr // The prover goes on alone, or the run is ending.
	} else if err != nil {
		return err
	}
	return s.applyAdvice(ctx)
}

// applyAdvice notes the engine's doubts, and puts its mate to the gate.
func (s *search) applyAdvice(ctx context.Context) error {
	for _, signal := range s.advice.Signals {
		s.reviewReasons = append(s.reviewReasons, reviewReason{signalReasons[signal.Reason], signal.Text})
	}
	if claim := s.advice.Claim; claim != nil && s.level == Upper {
		win := proof.Win{Move: claim.Move, Plies: claim.Plies, DTZ: claim.DTZ}
		return s.Facts.MateLineGate(ctx, s.line, win, s.advice.Engine, func() (bool, error) { return s.testClaim(ctx, win, s.budget) })
	}
	return s.weighAgainstGuide(ctx)
}

// learnAdvice marks the engine's move. An engine's score only orders the work.
func (r *run) learnAdvice(n *node, given advice.Advice) {
	if len(given.Candidates) == 0 {
		return
	}
	move := given.Candidates[0].Move
	n.consultation.advised, n.reconsider = move, true
	for i := range n.work.Options {
		option := &n.work.Options[i]
		option.Advised = option.Advised && n.setAside[option.Move]
	}
	if guidance := n.work.Guidance; !given.Follow || guidance.Rival == move && !guidance.Overruled && !n.setAside[guidance.Move] {
		return
	}
	n.work.Option(move).Advised = true
	// At the upper level the engine ends lines sooner than the prover can, so its move is followed at once.
	// A claim is not: it closes the position as it is, and if it is false the prover must be free to try every move.
	n.work.Split = n.work.Split || r.level == Upper && given.Claim == nil
}
