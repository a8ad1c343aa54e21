package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/tablebase"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/tables"
	"lastpiece/solverctl/verify"
)

// A moveCheck has the checker replay one move of a staged import against every defence. Each defence must lead to a finished
// game, a table win, a move that the checker has accepted before, or a stored proof. So no line can repeat, and a
// flaw costs only the positions above it.
type moveCheck struct {
	*facts.Ledger
	staged *staged
	entry  *stagedEntry
	// below collects the positions that the accepted moves rest on.
	below []board.Key
	// complete remembers the answers of hasEveryTable.
	complete map[tablebase.Material]bool
}

// hasEveryTable reports whether the tables can answer for a position at any clock.
func (s *moveCheck) hasEveryTable(position *board.Position) bool {
	material, _ := tablebase.MaterialOf(position)
	if _, known := s.complete[material]; !known {
		s.complete[material] = len(slices.DeleteFunc(tablebase.WithDependencies(material), s.Stock.Usable)) == 0
	}
	return s.complete[material]
}

// Choose implements verify.Strategy.
func (s *moveCheck) Choose(position *board.Position) (proof.Win, error) {
	if position.Key() != s.entry.key {
		return proof.Win{}, nil
	}
	return proof.Win{Move: s.entry.move}, nil
}

// ProvenWin implements enginepool.Facts. If nothing is safe at the clock it gives what is not, for the checker to name the fault.
func (s *moveCheck) ProvenWin(position *board.Position) (proof.Win, bool) {
	s.below = append(s.below, position.Key())
	var safe, unsafe proof.Win
	for e := range s.staged.at(position) {
		win := proof.Win{Move: e.move, Plies: e.plies, DTZ: board.Plies(e.dtz)}
		switch {
		case e.state != entryProven:
		case position.Clock()+win.DTZ > board.ClockLimit:
			unsafe = win
		case safe.Plies == 0 || win.Plies < safe.Plies:
			safe = win
		}
	}
	if safe.Plies > 0 {
		return safe, true
	}
	if stored, won := s.KnownWin(position); won {
		return stored, true
	}
	return unsafe, unsafe.Plies > 0
}

// replayBatch gives each entry its verdict, and returns the positions that the verdicts rest on.
func replayBatch(ctx context.Context, im *run, l *facts.Ledger, o *staged, batch []stagedEntry) ([]board.Key, error) {
	s := &moveCheck{Ledger: l, staged: o, complete: map[tablebase.Material]bool{}}
	for i := range batch {
		if s.entry = &batch[i]; s.entry.move == board.NoMove {
			s.entry.state = entryUnfinished
			o.put(s.entry)
			continue
		}
		position := s.entry.position()
		// A table wins at every clock that any move does, but asking it at a high one can take a millisecond.
		if fresh := position.WithClock(0); position.Clock() > 0 && l.Probe(&fresh).Result == enginepool.EndingWin && s.hasEveryTable(&fresh) {
			position = fresh
		}
		proof, err := verify.Check(ctx, verify.Task{Root: position, Winner: position.Turn(), Endgames: l.Endgames, Strategy: s, Known: s})
		rejection, rejected := errors.AsType[*verify.Rejection](err)
		switch {
		case rejected && rejection.Fault != verify.RulesDisagree:
			takeRejection(im, s, rejection)
		case err != nil:
			return nil, err
		case proof.Stored == 0:
			s.entry.state = entryDropped
		default:
			s.entry.state, s.entry.plies, s.entry.dtz = entryProven, proof.Plies, uint8(proof.DTZ)
		}
		o.put(s.entry)
	}
	return s.below, nil
}

// takeRejection reports a flaw where it lies, and not again at each position above it.
func takeRejection(im *run, s *moveCheck, rejection *verify.Rejection) {
	s.entry.state = entryDropped
	if !s.staged.provenOnly && (rejection.Fault == verify.NoMove || rejection.Fault == verify.FiftyMoves) {
		s.entry.state = entryUnfinished
	}
	end := rejection.Line.End()
	if s.entry.tentative || rejection.Fault == verify.NoMove && (s.entry.assumed > 0 || s.staged.answers(&end)) {
		return
	}
	if len(im.summary.Reasons) == listedReasons {
		im.summary.Rejected++
		return
	}
	switch rejection.Fault {
	case verify.NoMove:
		rejection.Reason = whyUnanswered(s.Ledger, &end, rejection.Reason)
	case verify.FiftyMoves:
		rejection.Reason = drawnByClock
	}
	line, _ := s.staged.wayTo(*s.entry)
	rejection.Line = line.Then(rejection.Line.Moves...)
	im.summary.reject("%v", rejection)
}

const drawnByClock = "the defender can hold out for a draw by the 50-move rule"

func whyUnanswered(l *facts.Ledger, position *board.Position, reason string) string {
	switch l.Probe(position).Result {
	case enginepool.EndingUnknown:
		lack := l.Tables.LackFor(l.Ctx, *position)
		if material, _ := tablebase.MaterialOf(position); lack != nil && material.IsLarge() {
			return fmt.Sprintf("%s; if the win rests on a table of five pieces, `%s` builds it", reason, tables.Command(material.Variant(), material))
		} else if lack != nil {
			return lack.Error()
		}
		return reason
	case enginepool.EndingCursedWin:
		return drawnByClock
	}
	return "the endgame tables show that this is no win"
}
