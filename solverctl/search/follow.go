package search

import (
	"cmp"
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/solverctl/deadline"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/verify"
)

// A follower walks the guide's moves against every defence, and has the prover finish the lines that the guide leaves
// early. That spares the search a task for each easy defence. It only gathers a strategy: the proof gate decides what
// that is worth.
type follower struct {
	*task
	ctx      context.Context
	walk     *proof.Walk
	strategy proof.Strategy
	// entered holds the winner's positions that the walk has come to, and not covered.
	entered map[board.Key]bool
	// finished leads to the topmost positions that the strategy covers.
	finished []board.Line
	// cutShort says that some position was passed over for want of room or budget.
	cutShort bool
	err      error
}

// followedSlices is the budget of one walk. What it leaves is shared out among the threads.
const followedSlices = 4

// followGuide saves as much of the guide's proof below the task's position as holds, up to one part of it.
func (t *task) followGuide(ctx context.Context) error {
	f := follower{task: t, ctx: ctx, walk: proof.NewWalk(t.line), strategy: proof.Strategy{}, entered: map[board.Key]bool{}}
	err := t.Facts.ReadLatest(deadline.Lasting(ctx), func(l *facts.Ledger) error {
		f.covers(l, &t.question.Position, t.limit)
		return f.err
	})
	if err != nil {
		return err
	}
	t.walked = !f.cutShort
	for _, line := range f.finished {
		replayed, err := t.save(ctx, line, f.strategy)
		if _, rejected := errors.AsType[*verify.Rejection](err); rejected {
			// The walk takes no note of the clock at a transposition, so a guide can draw by the 50-move rule.
			t.walked = false
			continue
		} else if err != nil {
			return err
		}
		for key := range replayed.StoredWins() {
			delete(f.strategy, key)
		}
	}
	return nil
}

// covers extends the strategy to win the position at hand, and reports whether it could. The limit is the length that
// the guide leaves for that, or less than one for none. It binds only in a task that is itself for a shorter win.
func (f *follower) covers(l *facts.Ledger, position *board.Position, limit board.Plies) bool {
	winner, key := f.question.Winner, position.Key()
	if _, won, over := facts.TerminalGate(position, winner); over {
		return won
	}
	if _, gathered := f.strategy[key]; gathered {
		return true
	}
	bounded := f.question.Within > 0
	if win, proven := l.WinAt(position, winner, proof.Proven); proven && (!bounded || win.Plies <= limit) {
		return true
	}
	if !bounded {
		limit = max(limit, f.guides.Length(f.walk.Line).Plies)
	} else if limit < 1 {
		return false
	}
	if len(f.strategy) >= f.budgets.Part || f.proverNodes >= followedSlices*f.budgets.Slice || f.ctx.Err() != nil || f.err != nil {
		f.cutShort = true
		return false
	}
	first, move := len(f.finished), f.guides.Move(f.walk.Line)
	if move == board.NoMove || f.entered[key] {
		won := limit > 0 && f.prove(position, limit)
		if !won && (bounded || !f.prove(position, 0)) {
			return false
		}
	} else {
		f.entered[key] = true
		if !f.coversAfter(l, position, move, limit) {
			return false
		}
		f.adopt(key, move)
		f.closedGuided = f.closedGuided || position.CountMoves() > 1
	}
	f.finished = append(f.finished[:first], f.walk.Line.Then())
	return true
}

// coversAfter takes first the defences that the guide thinks too easy to mention.
func (f *follower) coversAfter(l *facts.Ledger, position *board.Position, move board.Move, limit board.Plies) bool {
	l.Fetch(proof.ChildKeys(*position, move))
	all := true
	for _, mentioned := range []bool{false, true} {
		for child := range f.walk.Children(position, move) {
			if (f.guides.Move(f.walk.Line) != board.NoMove) == mentioned && !f.covers(l, child, limit-2) {
				all = false
			}
		}
	}
	return all
}

// adopt keeps a position's first move. All that follows that move is in the strategy already, so no line can go round.
func (f *follower) adopt(key board.Key, move board.Move) {
	if _, gathered := f.strategy[key]; !gathered {
		f.strategy[key] = move
	}
}

// prove adds the prover's strategy for a position, if it finds one within a slice.
func (f *follower) prove(position *board.Position, within board.Plies) bool {
	answer, err := f.Prover.Analyse(f.ctx, enginepool.Question{
		Position: *position, Winner: f.question.Winner, Within: within, Budget: f.budgets.Slice, Known: facts.LatestWins{Store: f.Facts.DB}, SkipCandidates: true,
	})
	f.err = cmp.Or(f.err, err)
	f.proverNodes += answer.Nodes
	for key, move := range answer.Strategy {
		f.adopt(key, move)
	}
	return answer.Verdict == enginepool.Won
}
