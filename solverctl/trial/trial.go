// Package trial solves a person's move, or all its rivals, beside the present one, and has one played only if it is shorter.
package trial

import (
	"cmp"
	"context"
	"fmt"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/job"
	"lastpiece/solverctl/review"
	"lastpiece/solverctl/shorten"
	"lastpiece/solverctl/solution"
)

// A Service tries moves in one database.
type Service struct {
	Solutions *solution.Service
	Review    *review.Service
	Shortener *shorten.Shortener
}

// rivalsAfter is the search after which a move's rivals get their share, when someone waits to see them.
const rivalsAfter proof.Nodes = 1 << 18

// FindBetter is Shorten with the rivals of the target's move in the race from the first second.
func (w *Service) FindBetter(ctx context.Context, target solution.Target, options shorten.Options) (shorten.Shortening, error) {
	options.Budgets = cmp.Or(options.Budgets, job.BudgetsFor(0))
	options.Budgets.Split = min(options.Budgets.Split, rivalsAfter)
	return w.Shortener.Shorten(ctx, target, options)
}

// An Outcome is how a move has fared.
type Outcome struct {
	Decision record.Decision
	// Tried is the move's row. Before and After are the results of its position.
	Tried         solution.Row
	Before, After solution.Result
}

// Shorter reports whether the move is proven, and shorter than the solution's was. The work may have shortened that too.
func (o Outcome) Shorter() bool {
	beats := func(other solution.Result) bool {
		return other.State != solution.Proven || o.Tried.After.Plies+1 < other.Plies
	}
	return o.Tried.After.State == solution.Proven && beats(o.Before) && (o.After.Move == o.Tried.Move || beats(o.After))
}

// Try records the decision, and works on the move until it is shorter, is shown not to be, or ctx is done, which is no
// error. The proofs stay, so trying again resumes. Of the options it sets the objective and the length.
func (w *Service) Try(ctx context.Context, target solution.Target, move board.Move, options shorten.Options) (o Outcome, err error) {
	lasting := context.WithoutCancel(ctx)
	sol, err := w.Solutions.Adopt(lasting, &target)
	if err != nil {
		return o, err
	}
	before, err := w.Solutions.Status(lasting, target)
	if err != nil {
		return o, err
	}
	if o.Decision, err = w.Review.Decide(lasting, target, review.Ruling{Action: record.Try, Move: move}); err != nil {
		return o, err
	}
	o.Before, options.Objective, options.MaxPlies = before.Result, record.ForLength, board.MaxLinePlies
	if before.State == solution.Proven {
		// A shorter win has two plies less, and the move itself is one more.
		options.MaxPlies = max(1, before.Plies-3)
	}
	after := target.Then(move)
	if sol.Objective != record.ForLength {
		after.Solution = ""
	}
	if _, err := w.Shortener.Shorten(ctx, after, options); err != nil {
		return o, err
	}
	// A move that was proven by another way has not been linked to its position yet.
	err = w.Solutions.Facts.Write(lasting, func(l *facts.Ledger) error {
		l.BackUpLine(after.Line, after.Winner)
		return nil
	})
	if err != nil {
		return o, err
	}
	return o, w.adopt(lasting, target, &o)
}

// adopt reads the outcome. The store plays the shortest win by itself, unless a person's move or a pin stands there.
func (w *Service) adopt(ctx context.Context, target solution.Target, o *Outcome) error {
	read := func() error {
		return w.Solutions.Within(ctx, target, func(s *solution.Scope) error {
			position := target.Line.End()
			o.After, o.Tried = s.Result(&position), s.Row(&position, o.Decision.Move)
			return nil
		})
	}
	if err := read(); err != nil || !o.Shorter() || o.After.Plies <= o.Tried.After.Plies+1 {
		return err
	}
	if _, err := w.Review.Decide(ctx, target, review.Ruling{Action: record.Override, Move: o.Decision.Move}); err != nil {
		return err
	}
	return read()
}

// String is as in "2. Ba6 is shorter, and is played: #18, where 2. Qh5 took until #19".
func (o Outcome) String() string {
	position := o.Decision.Line.End()
	name, after := position.NumberedSAN(o.Tried.Move), position.After(o.Tried.Move)
	length := o.Tried.After.Headline(after)
	var stays string
	if o.After.State == solution.Proven {
		stays = fmt.Sprintf("; the solution plays %s, %s", position.NumberedSAN(o.After.Move), o.After.Headline(position))
	}
	switch {
	case o.Shorter() && o.Before.State == solution.Proven:
		return fmt.Sprintf("%s is shorter, and is played: %s, where %s took until %s", name, length, position.NumberedSAN(o.Before.Move), o.Before.Headline(position))
	case o.Shorter():
		return fmt.Sprintf("%s wins by %s, and is played", name, length)
	case o.Tried.Refutation != board.NoMove:
		return fmt.Sprintf("%s loses to %s%s", name, after.NumberedSAN(o.Tried.Refutation), stays)
	case o.Tried.After.State == solution.Refuted:
		return name + " does not win" + stays
	case o.Tried.After.State != solution.Proven:
		return name + " is not proven yet" + stays
	case o.Tried.After.AtLeast+1 >= o.Before.Plies:
		return fmt.Sprintf("%s wins by %s, and cannot be shorter%s", name, length, stays)
	}
	return fmt.Sprintf("%s wins by %s, no shorter so far%s", name, length, stays)
}
