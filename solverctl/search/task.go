package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/db/record"
	"lastpiece/enginepool"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/verify"
)

type activity uint8

const (
	Proving activity = iota
	probing
	Consulting
	testingClaim
	following
)

func (t activity) String() string {
	return [...]string{"proving", "saving", "engine", "testing a claim", "following the guide"}[t]
}

// A search is one task on one position, run on a goroutine of its own. It stores what it finds, and does not
// touch its node: that is the loop's.
type search struct {
	*Solver
	*job.Analysts
	node     *node
	activity activity
	cancel   context.CancelFunc

	line     board.Line
	position board.Position
	winner   board.Color
	level    Level
	threads  int
	budget   proof.Nodes
	part     int
	// moves, unless empty, are those of the winner's that are left to try.
	moves      []board.Move
	exhaustive bool
	// answersOverride says that the position follows a person's move and one defence.
	answersOverride bool
	claim           proof.Win
	question        advice.Question
	// guide may be nil. guided is the line with the guide's move, if it has one.
	guide  guide.Guide
	guided board.Line

	started time.Time
	// latest is the engine's last report, for the loop to read while the search runs.
	latest atomic.Pointer[advice.Report]

	findings
}

// findings are what a search tells the loop.
type findings struct {
	answer        enginepool.Answer
	advice        advice.Advice
	proverNodes   proof.Nodes
	saved         board.Positions
	reviewReasons []reviewReason
	interrupted   bool
	// sender is the person whose worker did the search, if one did.
	sender string
	err    error

	guidance     db.Guidance
	hardestFirst []board.Move
	moreToFollow bool
}

func (r *run) newSearch(n *node, task activity) *search {
	s := &search{
		Solver: r.Solver, Analysts: r.analysts, node: n, activity: task,
		line: n.line, position: n.position, winner: n.goal.winner, level: r.level, part: r.budgets.Part, exhaustive: n.deadEnds > 0, claim: n.claim,
	}
	s.answersOverride = n.parent != nil && n.parent.triesOverride()
	if n.triesOverride() {
		s.moves = []board.Move{n.goal.override.Move}
	} else if len(n.setAside) > 0 && !n.whole {
		s.moves = slices.DeleteFunc(n.position.Moves(), func(move board.Move) bool { return n.setAside[move] })
	}
	if task == Consulting {
		s.question = n.consult()
	}
	if s.guidance = n.work.Guidance; r.guide != nil && !n.setAside[s.guidance.Move] {
		s.guide, s.guided = r.guide, n.defended(s.guidance.Move)
	}
	return s
}

func (r *run) launch(ctx context.Context, s *search) {
	s.budget = min(max(s.node.work.Own, r.budgets.FirstSlice), r.budgets.Slice*proof.Nodes(s.threads))
	if s.activity == probing {
		s.budget = r.budgets.Probe
	}
	s.started = time.Now()
	ctx, s.cancel = context.WithCancel(ctx)
	go func() {
		defer s.cancel()
		switch s.activity {
		case Proving, probing:
			s.answer, s.err = s.ask(ctx, enginepool.Question{Moves: s.moves, Exhaustive: s.exhaustive, Budget: s.budget})
		case Consulting:
			s.budget = r.budgets.Gate
			s.err = s.consultEngine(ctx)
		case following:
			s.budget = r.budgets.Slice
			s.err = s.followGuide(ctx)
		case testingClaim:
			_, s.err = s.testClaim(ctx, s.claim, r.budgets.Slice)
		}
		s.interrupted = ctx.Err() != nil
		r.finished <- s
	}()
}

// ask puts a question on the search's position to the prover, and stores what the answer shows.
func (s *search) ask(ctx context.Context, question enginepool.Question) (enginepool.Answer, error) {
	question.Position, question.Winner, question.Threads, question.Known = s.position, s.winner, s.threads, facts.LatestWins{Store: s.Facts.DB}
	question.Parts = enginepool.Parts{Size: s.part, Keep: func(position board.Position, part proof.Strategy) bool {
		// A failure comes again with the whole strategy, and is dealt with there.
		_, err := s.save(ctx, board.Line{Start: position}, part)
		return err == nil
	}}
	answer, err := s.Prover.Analyse(ctx, question)
	if err != nil {
		return answer, err
	}
	s.proverNodes += answer.Nodes
	if answer.Verdict == enginepool.Won {
		_, err := s.save(ctx, s.line, answer.Strategy)
		return answer, err
	}
	isNoWin := func(c enginepool.Candidate) bool { return c.Verdict == enginepool.NoWin }
	if answer.Verdict != enginepool.NoWin && !slices.ContainsFunc(answer.Candidates, isNoWin) {
		return answer, nil
	}
	if answer.Verdict == enginepool.NoWin && s.answersOverride {
		// This comes first: once the bound is stored, the loop stops the search.
		if err := s.proveRefutation(ctx, 2*answer.Nodes+s.budget); err != nil {
			return answer, err
		}
	}
	return answer, s.Facts.Write(deadline.Lasting(ctx), func(l *facts.Ledger) error {
		l.AddVerdicts(question, answer)
		return nil
	})
}

// proveRefutation looks for the defender's win, so that a person can be shown how their move loses.
func (s *search) proveRefutation(ctx context.Context, budget proof.Nodes) error {
	defender := s.winner.Other()
	answer, err := s.Prover.Analyse(ctx, enginepool.Question{Position: s.position, Winner: defender, Threads: s.threads, Budget: budget})
	if err == nil && answer.Verdict == enginepool.Won {
		_, err = s.Facts.ProofGate(deadline.Lasting(ctx), s.line, defender, answer.Strategy)
	}
	return err
}

// save takes a strategy through the proof gate, even if the run is being stopped.
func (s *search) save(ctx context.Context, line board.Line, strategy proof.Strategy) (*verify.Proof, error) {
	proof, err := s.Facts.ProofGate(deadline.Lasting(ctx), line, s.winner, strategy)
	if err == nil {
		s.saved += proof.Stored
	}
	return proof, err
}

// testClaim tries to prove a claim or to disprove it, and reports whether it did either. A proof by the claim's
// move that is longer than the claim settles it too, since the position is closed.
func (s *search) testClaim(ctx context.Context, claim proof.Win, budget proof.Nodes) (settled bool, err error) {
	if budget == 0 {
		return false, nil
	}
	moves := []board.Move{claim.Move}
	for _, question := range []enginepool.Question{
		{Moves: moves, Budget: budget, Within: claim.Plies},
		{Moves: moves, Budget: budget, Within: claim.Plies, Exhaustive: true},
		{Moves: moves, Budget: budget},
	} {
		answer, err := s.ask(ctx, question)
		if answer.Verdict == enginepool.NoWin {
			s.reviewReasons = append(s.reviewReasons, reviewReason{record.Disagreement,
				fmt.Sprintf("the prover disproved the engine's #%d after %s", claim.Plies.Moves(), s.position.NumberedSAN(claim.Move))})
		}
		if err != nil || answer.Verdict == enginepool.Won || answer.Verdict == enginepool.NoWin {
			return true, err
		}
	}
	return false, nil
}

// trapClock is the clock from which a refutation that needs the clock is worth a person's look.
const trapClock = board.ClockLimit / 4

// learn takes a finished search's findings into the tree.
func (r *run) learn(s *search) error {
	r.running = slices.DeleteFunc(r.running, func(other *search) bool { return other == s })
	r.dispatcher.takeAnswer(s)
	n := s.node
	r.Saved += s.saved
	r.bookReplyTime(s)
	if rejection, rejected := errors.AsType[*verify.Rejection](s.err); rejected {
		// Most likely two positions shared a hash. Nothing was stored, and the defences may fare better one by one.
		r.report.Log(job.Warning, s.line, "the checker rejected a strategy: %v", rejection)
		s.answer = enginepool.Answer{Verdict: enginepool.Unlikely}
		n.work.Split = true
	} else if s.err != nil {
		return s.err
	}
	if n.status != statusOpen {
		return nil
	}
	// A search costs at least one node, so that even those that find nothing to do use up their budget.
	effort := max(s.proverNodes, 1)
	n.charge(effort)
	if s.activity != probing && s.activity != following {
		// A probe must not call for more probes below, and following the guide weighs no moves.
		n.work.Own += effort
	}
	n.reviewReasons = append(n.reviewReasons, s.reviewReasons...)
	switch {
	case s.activity == Proving, s.activity == probing:
		r.learnAnswer(n, s)
	case s.activity == testingClaim:
		n.claimTested = !s.interrupted
	case s.activity == following:
		n.learnGuide(s)
	case s.interrupted:
		n.consultation = consultation{}
	default:
		n.work.Guidance = s.guidance
		r.learnAdvice(n, s.advice)
	}
	return nil
}

func (r *run) learnAnswer(n *node, s *search) {
	answer := s.answer
	n.probed = n.inherited
	if n.winnerToMove() {
		n.rate(answer.Candidates)
	}
	switch {
	case answer.Verdict == enginepool.Unlikely, answer.Verdict == enginepool.Won && s.saved == 0:
		n.deadEnds++
	case answer.Verdict == enginepool.NoWin && len(s.moves) > 0:
		// Choosing again finds that no move is left.
		n.work.Split = true
	case answer.Verdict == enginepool.NoWin && !answer.AtAnyClock && n.position.Clock() >= trapClock && n.parent != nil:
		n.parent.reviewReasons = append(n.parent.reviewReasons, reviewReason{record.DrawTrap, "the 50-move rule draws " + n.line.String()})
	}
	// Where there is no move to choose, splitting commits to nothing, and a guide has chosen already.
	if !n.hasChoice() || n.work.Guidance.Move != board.NoMove || n.inherited+n.work.Own >= r.budgets.Split || n.goal.request.Step > job.DeepestStep && n.parent == nil {
		n.work.Split = true
	}
}

func (s *search) standing() string {
	report := s.latest.Load()
	if report == nil {
		return ""
	}
	return fmt.Sprintf("depth %d, %s %s", report.Depth, s.position.SAN(report.Move), report.Score)
}
