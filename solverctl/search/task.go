package search

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/guide"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
	"lastpiece/solverctl/tables"
	"lastpiece/solverctl/verify"
)

type activity uint8

// The activities of tasks.
const (
	Proving activity = iota
	Consulting
	testingClaim
	following
	counting
	building
)

func (a activity) String() string {
	return [...]string{"proving", "engine", "testing a claim", "following the guide", "counting", job.BuildingTable}[a]
}

// A task is one job on one position, for a thread, an engine or a worker. It runs on a goroutine of its own and stores
// the facts that it finds. It does not touch its step: that is the loop's.
type task struct {
	at       *step
	activity activity
	// moves, unless empty, are those of the winner's that are left to try.
	moves []board.Move
	// confirms says that the task checks a worker's refutation.
	confirms bool

	*Solver
	*job.Analysts
	cancel  context.CancelFunc
	started time.Time
	// threads is zero on a worker.
	threads int

	line  board.Line
	level Level
	// question is the prover's, and inquiry the engine's.
	question enginepool.Question
	inquiry  advice.Question
	budgets  job.Budgets
	known    *facts.Recalled
	// answersPerson says that the position follows a person's move and one defence.
	answersPerson bool
	// mayTranspose says that no search has looked at whether another move leads into short enough wins.
	mayTranspose bool
	claim        proof.Win
	guides       *guide.Set
	limit        board.Plies
	target       solution.Target
	countUpTo    board.Positions
	table        tablebase.Material

	// latest is the engine's last report, built the table's, and saving says that the search is over. The loop reads them meanwhile.
	latest atomic.Pointer[advice.Report]
	built  atomic.Pointer[tables.Progress]
	saving atomic.Bool
	wake   chan<- struct{}

	findings
}

// findings are what a task tells the loop.
type findings struct {
	answer      enginepool.Answer
	advice      advice.Advice
	proverNodes proof.Nodes
	saved       board.Positions
	doubts      []doubt
	interrupted bool
	// sender is the person whose worker did the task, if one did.
	sender   string
	guidance db.Guidance
	// walked says that the guide was followed to the end of all its lines, and closedGuided that one of its choices won.
	walked, closedGuided bool
	err                  error
}

func (t *task) isRemote() bool { return t.threads == 0 }

// canTakeAllThreads reports a slice that will soon end, after which its position gets the threads that idle meanwhile.
func (t *task) canTakeAllThreads() bool {
	return t.activity == Proving && !t.isRemote() && !t.saving.Load() && t.at.goal.kind != lowering && t.at.above == nil
}

// passes reports whether a goal's task lies at or below a node.
func (t *task) passes(n *node, g *goal) bool {
	for s := range t.at.upwards() {
		if s.node == n && s.goal == g {
			return true
		}
	}
	return false
}

// isOverruled reports whether a person has skipped a position on the task's line, or chosen another move there.
func (t *task) isOverruled() bool {
	below := board.NoMove
	for s := range t.at.upwards() {
		steer := s.steer()
		if steer.Skipped || len(steer.Moves) > 0 && !s.triesOverride() && !slices.Contains(steer.Moves, below) {
			return !s.goal.isBounded()
		}
		below = s.move
	}
	return false
}

func (t *task) describe() string {
	switch {
	case t.activity == Proving && t.at.goal.kind == lowering:
		return "shortening"
	case t.activity == Proving && t.at.goal.kind == raising:
		return "bounding"
	}
	return t.activity.String()
}

func (t *task) prove(ctx context.Context) (err error) {
	if t.mayTranspose {
		if adopted, err := t.transpose(ctx); adopted || err != nil {
			return err
		}
	}
	t.answer, err = t.ask(ctx, t.question)
	return err
}

// transpose looks for a move after which every defence leads to a short enough win that is already proven.
func (t *task) transpose(ctx context.Context) (adopted bool, err error) {
	q := &t.question
	for _, move := range q.Position.Moves() {
		if !t.known.AnswersAll(q.Position.After(move), q.Winner, q.Within-1) {
			continue
		}
		err = t.Facts.Write(deadline.Lasting(ctx), func(l *facts.Ledger) error {
			l.BackUpLine(t.line.Then(move), q.Winner)
			win, won := l.WinAt(&q.Position, q.Winner, proof.Proven)
			adopted = won && win.Plies <= q.Within
			return nil
		})
		if adopted || err != nil {
			break
		}
	}
	return adopted, err
}

// ask puts a question on the task's position to the prover, and stores what the answer shows.
func (t *task) ask(ctx context.Context, question enginepool.Question) (enginepool.Answer, error) {
	question.Known = facts.LatestWins{Store: t.Facts.DB}
	if t.question.Within > 0 {
		question.Known = t.known
	}
	question.Parts = enginepool.Parts{Size: t.budgets.Part, Keep: func(position board.Position, part proof.Strategy) bool {
		// A failure comes again with the whole strategy, and is dealt with there.
		_, err := t.save(ctx, board.Line{Start: position}, part)
		return err == nil
	}}
	answer, err := t.Prover.Analyse(ctx, question)
	if err != nil {
		return answer, err
	}
	t.proverNodes += answer.Effort(question.Budget, ctx.Err() != nil)
	if answer.Verdict == enginepool.Won {
		_, err := t.save(ctx, t.line, answer.Strategy)
		return answer, err
	}
	if answer.Verdict == enginepool.NoWin && question.Position.Turn() == question.Winner {
		// The table may have forgotten what the verdict says of each move.
		for i := range answer.Candidates {
			answer.Candidates[i].Verdict = enginepool.NoWin
		}
	}
	if answer.Verdict != enginepool.NoWin && !slices.ContainsFunc(answer.Candidates, func(c enginepool.Candidate) bool { return c.Verdict == enginepool.NoWin }) {
		return answer, nil
	}
	if answer.Verdict == enginepool.NoWin && t.answersPerson && question.Within == 0 {
		// This comes first: once the bound is stored, the loop stops the task.
		if err := t.proveRefutation(ctx, 2*answer.Nodes+question.Budget); err != nil {
			return answer, err
		}
	}
	return answer, t.Facts.Write(deadline.Lasting(ctx), func(l *facts.Ledger) error {
		l.AddVerdicts(question, answer)
		return nil
	})
}

// proveRefutation looks for the defender's win, so that a person can be shown how their move loses.
func (t *task) proveRefutation(ctx context.Context, budget proof.Nodes) error {
	defender := t.question.Winner.Other()
	answer, err := t.Prover.Analyse(ctx, enginepool.Question{Position: t.question.Position, Winner: defender, Threads: t.threads, Budget: budget})
	if err == nil && answer.Verdict == enginepool.Won {
		_, err = t.Facts.ProofGate(deadline.Lasting(ctx), t.line, defender, answer.Strategy)
	}
	return err
}

// save takes a strategy through the proof gate, even if the run is being stopped.
func (t *task) save(ctx context.Context, line board.Line, strategy proof.Strategy) (*verify.Proof, error) {
	if !t.saving.Swap(true) {
		select {
		case t.wake <- struct{}{}:
		default:
		}
	}
	replayed, err := t.Facts.ProofGate(deadline.Lasting(ctx), line, t.question.Winner, strategy)
	if err != nil {
		return nil, err
	}
	t.saved += replayed.Stored
	t.known.LearnProof(replayed)
	return replayed, nil
}
