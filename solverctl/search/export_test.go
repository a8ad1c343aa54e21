package search

import (
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/solution"
)

var ReplyOn = replyOn

// Step is the first of a new run, without its search. It gives the line of the task.
func (w *Solver) Step(ctx context.Context, target solution.Target) (line board.Line, _ error) {
	r, err := w.newRun(ctx, Plan{Target: &target}, new(job.Reporter))
	if err != nil {
		return line, err
	}
	err = w.Facts.Read(ctx, func(l *facts.Ledger) error {
		t, _ := (&descent{run: r, Ledger: l}).from(r.goals.target)
		line = t.at.line()
		for s := range t.at.upwards() {
			r.tree.touch(s.node)
			s.weigh()
			s.rating()
		}
		return nil
	})
	return line, errors.Join(err, r.stop(ctx))
}

// FavouredAfterAdvice gives the moves that have a claim to work, once the search has heard an engine on a guide's position.
func FavouredAfterAdvice(position board.Position, guidance db.Guidance, given advice.Advice) (moves []board.Move) {
	s := &step{node: new(node), position: position}
	s.Guidance = guidance
	s.learnAdvice(given, Full)
	for _, move := range position.Moves() {
		if s.Option(move).Advised || s.Guidance.Favours(move) {
			moves = append(moves, move)
		}
	}
	return moves
}

// HearRefutation starts a run on a target, and has a worker report that there is no win. confirm does the server's own searches.
func (w *Solver) HearRefutation(ctx context.Context, target solution.Target) (confirm func() error, err error) {
	r, err := w.newRun(ctx, Plan{Target: &target}, new(job.Reporter))
	if err != nil {
		return nil, err
	}
	d := &dispatch{descent: descent{run: r}, ctx: ctx}
	var lent *task
	if err := w.Facts.Read(ctx, func(l *facts.Ledger) error {
		d.Ledger = l
		lent = d.next()
		return d.startAnalysts()
	}); err != nil {
		return nil, err
	}
	d.prepare(lent)
	lent.question.Budget, lent.answer.Verdict = job.DefaultPatience, enginepool.NoWin
	return func() (err error) {
		for t := r.nextConfirmation(); t != nil && err == nil; t = r.nextConfirmation() {
			t.threads, r.running = 1, append(r.running, t)
			d.launch(t)
			err = r.learn(<-r.finished)
		}
		return errors.Join(err, r.stop(ctx))
	}, r.learn(lent)
}

// LookAtLength gives the length at which one shortening of the target stands after each look.
func LookAtLength(target solution.Target) func(*facts.Ledger) board.Plies {
	of := &goal{winner: target.Winner}
	s := newShortening(of, target.Line, 0)
	return func(l *facts.Ledger) board.Plies {
		s.look(l, of, 1, 1)
		return s.standing.Plies
	}
}
