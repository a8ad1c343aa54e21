package search

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/enginepool/uci"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/budget"
	"lastpiece/solverctl/review"
)

// A consultation is what makes one question to the engine differ from the last on the same node.
type consultation struct {
	asked bool
	step  int
	// advised is the move that the engine gave.
	advised board.Move
}

// engineStep rises when a person asks for more, and when the position has eaten its budget twice more.
func (s *step) engineStep() int {
	step := s.steer().MoreTime + s.Retries/2
	if s.searchesItself() {
		step = max(step, s.goal.request.Step)
	}
	return min(step, budget.MaxStep)
}

// wantsAdvice reports whether there is a new question for an engine that is worth its time.
func (d *descent) wantsAdvice(s *step) bool {
	last, variant := s.consultation, s.position.Variant()
	if !s.hasChoice() || s.lead.kind == binding || s.goal.kind == raising || s.doubts > 0 && d.Level == Full ||
		last.asked && s.engineStep() <= last.step && s.failure(last.advised) == open || d.isRunning(s.node, Consulting) {
		return false
	}
	// At the full level a core does more for the prover than for the engine, unless someone wants to hear it.
	if d.Level == Full && !d.Runners.Options.NamesEngine() && s.steer().MoreTime == 0 && s.goal.kind != answering {
		return false
	}
	spent := s.Own
	if s.engineStep() > 0 {
		spent = review.Unrated
	} else if s.goal.isBounded() {
		spent /= 4
	}
	if d.remote {
		return spent >= d.adviser.Preset().ProverNodes && d.idleEngines[variant] > 0
	}
	return d.adviser.Worthwhile(variant, spent)
}

// consult words the next question to the engine, and notes that it has been asked.
func (s *step) consult(line board.Line) advice.Question {
	question := advice.Question{Line: line, Step: s.engineStep(), Prover: s.candidates}
	// Naming the moves that failed makes it a new search, so it is done only once the engine's own choice has.
	if slices.ContainsFunc(s.Options, func(o db.Option) bool { return o.Advised && s.failure(o.Move) != open }) {
		question.Without = slices.DeleteFunc(s.position.Moves(), s.canTry)
		slices.Sort(question.Without)
	}
	s.consultation = consultation{asked: true, step: question.Step}
	return question
}

// learnAdvice marks the engine's move. An engine's score only orders the work.
func (s *step) learnAdvice(given advice.Advice, level Level) {
	if len(given.Candidates) == 0 {
		return
	}
	move := given.Candidates[0].Move
	s.consultation.advised = move
	for i := range s.Options {
		option := &s.Options[i]
		option.Advised = option.Advised && s.failure(option.Move) != open
	}
	if guidance := s.Guidance; !given.Follow || guidance.Rival == move && !guidance.Overruled && s.canTry(guidance.Move) {
		return
	}
	s.Option(move).Advised = true
	// At the upper level the engine's move is followed at once. A claim is not: it closes the position as it is, and if
	// it is false the prover must be free to try every move.
	s.Split = s.Split || level == Upper && given.Claim == nil
}

var signalReasons = map[advice.Reason]record.Reason{
	advice.EvaluationFell: record.EvaluationFell, advice.MateVanished: record.MateVanished, advice.Disagreement: record.Disagreement,
}

func (t *task) consultEngine(ctx context.Context) (err error) {
	t.inquiry.Threads, t.inquiry.Hear = t.threads, func(report advice.Report) { t.latest.Store(&report) }
	t.advice, err = t.Adviser.Advise(ctx, t.inquiry)
	if errors.Is(err, uci.ErrNoEngine) || ctx.Err() != nil {
		return nil //nolint:nilerr // The prover goes on alone, or the run is ending.
	} else if err != nil {
		return err
	}
	return t.applyAdvice(ctx)
}

// applyAdvice notes the engine's doubts, and puts its mate to the gate.
func (t *task) applyAdvice(ctx context.Context) error {
	if t.question.Within > 0 {
		// The position is won whatever the engine thinks.
		return nil
	}
	for _, signal := range t.advice.Signals {
		t.doubts = append(t.doubts, doubt{signalReasons[signal.Reason], signal.Text})
	}
	if claim := t.advice.Claim; claim != nil && t.level == Upper {
		win := proof.Win{Move: claim.Move, Plies: claim.Plies, DTZ: claim.DTZ}
		return t.Facts.MateLineGate(ctx, t.line, win, t.advice.Engine, func() (bool, error) { return t.testClaim(ctx, win, t.budgets.Gate) })
	}
	return t.weighAgainstGuide(ctx)
}

// weighAgainstGuide settles a difference between the engine's advice and the guide, unless an earlier task has.
func (t *task) weighAgainstGuide(ctx context.Context) error {
	guidance := &t.guidance
	// Weighing takes this machine's own engine.
	if t.isRemote() || guidance.Move == board.NoMove || t.guides == nil || len(t.advice.Candidates) == 0 || guidance.Rival == t.advice.Candidates[0].Move {
		return nil
	}
	verdict, err := t.Adviser.Weigh(ctx, t.inquiry, t.advice, t.guides)
	if errors.Is(err, uci.ErrNoEngine) || ctx.Err() != nil {
		return nil //nolint:nilerr // The guide's move stands, or the run is ending.
	}
	guidance.Rival, guidance.Overruled, guidance.Why = t.advice.Candidates[0].Move, verdict.ForEngine, verdict.Why
	return err
}

// testClaim tries to prove a claim or to disprove it, and reports whether it did either. A proof by the claim's
// move that is longer than the claim settles it too, since the position is closed.
func (t *task) testClaim(ctx context.Context, claim proof.Win, budget proof.Nodes) (settled bool, err error) {
	if budget == 0 {
		return false, nil
	}
	for _, question := range []enginepool.Question{{Within: claim.Plies}, {Within: claim.Plies, Exhaustive: true}, {}} {
		question.Position, question.Winner, question.Threads = t.question.Position, t.question.Winner, t.threads
		question.Moves, question.Budget = []board.Move{claim.Move}, budget
		answer, err := t.ask(ctx, question)
		if answer.Verdict == enginepool.NoWin {
			t.doubts = append(t.doubts, doubt{record.Disagreement,
				fmt.Sprintf("the prover disproved the engine's #%d after %s", claim.Plies.Moves(), question.Position.NumberedSAN(claim.Move))})
		}
		if err != nil || answer.Verdict == enginepool.Won || answer.Verdict == enginepool.NoWin {
			return true, err
		}
	}
	return false, nil
}

func (t *task) standing() string {
	if t.isBuilding() {
		return t.tableStanding()
	}
	report := t.latest.Load()
	if report == nil {
		return ""
	}
	return fmt.Sprintf("depth %d, %s %s", report.Depth, t.question.Position.SAN(report.Move), report.Score)
}
