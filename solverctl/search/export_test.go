package search

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/advice"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/guide"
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
	s := &step{node: new(node), goal: &goal{kind: solving}, position: position}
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
	s := (&run{goals: goals{target: of}}).newShortening(target.Line, 0)
	return func(l *facts.Ledger) board.Plies {
		s.look(l, of, job.BudgetsFor(0), 1)
		return s.standing.Plies
	}
}

var LeapLength = leapLength

// A Leap is what a shortening's leap did on its own, until it met its aim or had done enough tasks.
type Leap struct {
	// Lines are those of its tasks, and Led counts the tasks on or below the move of a long win.
	Lines []board.Line
	Led   int
	// Aim is the length that it asked for first, and Next its aim in the end.
	Aim, Next board.Plies
}

func (w *Solver) Leap(ctx context.Context, target solution.Target, guides *guide.Set, budgets job.Budgets, tasks int) (leap Leap, _ error) {
	of, err := w.Solutions.Adopt(ctx, &target)
	if err != nil {
		return leap, err
	}
	r, err := w.newRun(ctx, Plan{Target: &target, Solution: of, SolveOptions: SolveOptions{Budgets: budgets}}, new(job.Reporter))
	if err != nil {
		return leap, err
	}
	r.guides = guides
	s := r.newShortening(target.Line, 0)
	for goesOn := true; goesOn && err == nil; {
		err = w.Facts.Read(ctx, func(l *facts.Ledger) error {
			r.goals.renew(l)
			s.look(l, r.goals.target, r.Budgets, 1)
			leap.Aim, leap.Next = cmp.Or(leap.Aim, s.leaping.within), s.leaping.within
			if goesOn = slices.Contains(s.goals(), s.leaping) && leap.Next == leap.Aim && len(leap.Lines) < tasks; !goesOn {
				return nil
			}
			d := &dispatch{descent: descent{run: r, Ledger: l, played: map[*goal]solution.PlayedWin{}}, ctx: ctx}
			t, found := d.from(s.leaping)
			if s.leaping.status = found; t == nil {
				return nil
			}
			if slices.ContainsFunc(slices.Collect(t.at.upwards()), func(at *step) bool { return at.lead.kind == longWin }) {
				leap.Led++
			}
			t.threads, r.running, leap.Lines = 1, append(r.running, t), append(leap.Lines, t.at.line())
			if err := d.startAnalysts(); err != nil {
				return err
			}
			d.launch(t)
			return r.learn(<-r.finished)
		})
		err = errors.Join(err, r.stop(ctx))
	}
	return leap, err
}
