package search

import (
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
// early. It only gathers a strategy: the proof gate decides what that is worth.
type follower struct {
	*search
	ctx      context.Context
	walk     *proof.Walk
	strategy proof.Strategy
	// onLine holds the winner's positions between the search's own and the one at hand.
	onLine map[board.Key]bool
	// finished leads to the topmost positions that the strategy covers.
	finished []board.Line
	err      error
}

// followGuide saves as much of the guide's proof below the search's position as holds, up to one part of it.
func (s *search) followGuide(ctx context.Context) error {
	f := follower{search: s, ctx: ctx, walk: proof.NewWalk(s.line), strategy: proof.Strategy{}, onLine: map[board.Key]bool{}}
	var covered bool
	err := s.Facts.Read(deadline.Lasting(ctx), func(l *facts.Ledger) error {
		covered = f.covers(l, &s.position)
		return f.err
	})
	if err != nil {
		return err
	}
	full := f.isFull()
	for _, line := range f.finished {
		proof, err := s.save(ctx, line, f.strategy)
		if _, rejected := errors.AsType[*verify.Rejection](err); rejected {
			// The walk takes no note of the clock at a transposition, so a guide can draw by the 50-move rule.
			covered, full = false, false
			continue
		} else if err != nil {
			return err
		}
		for key := range proof.StoredWins() {
			delete(f.strategy, key)
		}
	}
	s.moreToFollow = full && s.saved > 0
	if !covered && !s.moreToFollow {
		s.hardestFirst = s.guide.Defences(ctx, s.guided)
	}
	return nil
}

func (f *follower) isFull() bool { return len(f.strategy) >= f.part }

// covers extends the strategy to win the position at hand, and reports whether it could.
func (f *follower) covers(l *facts.Ledger, position *board.Position) bool {
	if _, won, over := facts.TerminalGate(position, f.winner); over {
		return won
	}
	if position.Turn() != f.winner {
		return f.coversAfter(l, position, board.NoMove)
	}
	key := position.Key()
	if _, gathered := f.strategy[key]; gathered {
		return true
	}
	if _, proven := l.WinAt(position, f.winner, proof.Proven); proven {
		return true
	}
	if f.isFull() || f.ctx.Err() != nil {
		return false
	}
	first, move := len(f.finished), f.guide.Move(f.walk.Line)
	if move == board.NoMove || f.onLine[key] {
		if !f.prove(position) {
			return false
		}
	} else {
		f.onLine[key] = true
		if !f.coversAfter(l, position, move) {
			return false
		}
		delete(f.onLine, key)
		f.adopt(key, move)
	}
	f.finished = append(f.finished[:first], f.walk.Line.Then())
	return true
}

func (f *follower) coversAfter(l *facts.Ledger, position *board.Position, move board.Move) bool {
	l.Fetch(proof.ChildKeys(*position, move))
	for child := range f.walk.Children(position, move) {
		if !f.covers(l, child) {
			return false
		}
	}
	return true
}

// adopt keeps a position's first move. All that follows that move is in the strategy already, so no line can go round.
func (f *follower) adopt(key board.Key, move board.Move) {
	if _, gathered := f.strategy[key]; !gathered {
		f.strategy[key] = move
	}
}

// prove adds the prover's strategy for a position, if it finds one within the search's budget.
func (f *follower) prove(position *board.Position) bool {
	var answer enginepool.Answer
	answer, f.err = f.Prover.Analyse(f.ctx, enginepool.Question{Position: *position, Winner: f.winner, Budget: f.budget})
	f.proverNodes += answer.Nodes
	for key, move := range answer.Strategy {
		f.adopt(key, move)
	}
	return answer.Verdict == enginepool.Won
}
