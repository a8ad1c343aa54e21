package solverctl

import (
	"context"
	"errors"

	"lastpiece/board"
	"lastpiece/enginepool"
	"lastpiece/solverctl/verify"
)

// A step has the checker replay one move of an offer against every defence. Each defence must lead to a finished
// game, a table win, a move that the checker has accepted before, or a stored proof. So no line can repeat, and a
// flaw costs only the positions above it.
type step struct {
	*ledger
	offer *offer
	entry *entry
	// below collects the positions that the accepted moves rest on.
	below []board.Key
}

// Choose implements verify.Strategy.
func (s *step) Choose(position *board.Position) (enginepool.Win, error) {
	if position.Key() != s.entry.key {
		return enginepool.Win{}, nil
	}
	return enginepool.Win{Move: s.entry.move}, nil
}

// ProvenWin implements enginepool.Facts. If nothing is safe at the clock it gives what is not, for the checker to name the fault.
func (s *step) ProvenWin(position *board.Position) (enginepool.Win, bool) {
	s.below = append(s.below, position.Key())
	var safe, unsafe enginepool.Win
	for e := range s.offer.at(position) {
		win := enginepool.Win{Move: e.move, Plies: e.plies, Quiet: board.Plies(e.quiet)}
		switch {
		case e.state != entryProven:
		case position.Clock()+win.Quiet > board.ClockLimit:
			unsafe = win
		case safe.Plies == 0 || win.Plies < safe.Plies:
			safe = win
		}
	}
	if safe.Plies > 0 {
		return safe, true
	}
	if stored, won := (provenWins{s.tx}).ProvenWin(position); won {
		return stored, true
	}
	return unsafe, unsafe.Plies > 0
}

// replayBatch gives each entry its verdict, and returns the positions that the verdicts rest on.
func (im *importer) replayBatch(ctx context.Context, l *ledger, o *offer, batch []entryIndex) ([]board.Key, error) {
	s := &step{ledger: l, offer: o}
	for _, i := range batch {
		if s.entry = &o.entries[i]; s.entry.move == board.NoMove {
			s.entry.state = entryUnfinished
			continue
		}
		position := o.position(i)
		proof, err := verify.Check(ctx, verify.Task{Root: position, Winner: position.Turn(), Endgames: l.endgames, Strategy: s, Known: s})
		rejection, rejected := errors.AsType[*verify.Rejection](err)
		switch {
		case rejected && rejection.Fault != verify.RulesDisagree:
			im.takeRejection(s, i, rejection)
		case err != nil:
			return nil, err
		case proof.Stored == 0:
			s.entry.state = entryDropped
		default:
			s.entry.state, s.entry.plies, s.entry.quiet = entryProven, proof.Plies, uint8(proof.Quiet)
		}
	}
	return s.below, nil
}

// takeRejection reports a flaw where it lies, and not again at each position above it.
func (im *importer) takeRejection(s *step, i entryIndex, rejection *verify.Rejection) {
	s.entry.state = entryDropped
	if rejection.Fault == verify.NoMove || rejection.Fault == verify.FiftyMoves {
		s.entry.state = entryUnfinished
	}
	end := rejection.Line.End()
	if s.entry.tentative || rejection.Fault == verify.NoMove && (s.entry.assumed > 0 || s.offer.find(&end) != nil) {
		return
	}
	if len(im.summary.Reasons) == listedReasons {
		im.summary.Rejected++
		return
	}
	switch rejection.Fault {
	case verify.NoMove:
		rejection.Reason = s.whyUnanswered(&end, rejection.Reason)
	case verify.FiftyMoves:
		rejection.Reason = drawnByClock
	}
	line, _ := s.offer.wayTo(i)
	rejection.Line = line.Then(rejection.Line.Moves...)
	im.summary.reject("%v", rejection)
}

const drawnByClock = "the defender can hold out for a draw by the 50-move rule"

func (l *ledger) whyUnanswered(position *board.Position, reason string) string {
	switch l.probe(position).Result {
	case enginepool.EndingUnknown:
		if lack := l.tables.lackFor(l.ctx, *position); lack != nil && position.Occupied().Count() <= StandardTablePieces {
			return lack.Error()
		}
		return reason
	case enginepool.EndingCursedWin:
		return drawnByClock
	}
	return "the endgame tables show that this is no win"
}
