package solverctl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"lastpiece/board"
	"lastpiece/db"
	"lastpiece/enginepool"
	"lastpiece/solverctl/verify"
)

// replay walks the whole solution below a proven position with the checker, one move a position and endings played
// out. What it finds is, by definition, the solution's length and size. progress may be nil.
func (s *scope) replay(ctx context.Context, position *board.Position, progress func(positions board.Positions)) (*verify.Proof, error) {
	win, won := s.provenWin(position)
	if !won && s.wasProvenOnTables(position) {
		return nil, cmp.Or(s.tables.lackFor(ctx, *position), errSomeTablesMissing)
	} else if !won {
		return nil, fmt.Errorf("the win for %s is %w", s.winner.Title(), ErrNotProven)
	}
	task := verify.Task{Root: *position, Winner: s.winner, Endgames: s.endgames, PlayOut: true, Strategy: provenWins{s.tx}, Progress: progress}
	pins := &playablePins{scope: s, setAside: map[board.Key]bool{}}
	if s.hasPins || len(s.overrides) > 0 {
		task.Pins = pins
	}
	for {
		proof, err := verify.Check(ctx, task)
		rejection, rejected := errors.AsType[*verify.Rejection](err)
		if !rejected {
			return proof, err
		}
		if lack := s.lackingTable(win, rejection); lack != nil {
			// A proof that was stored whole needs no tables.
			task.Endgames = nil
			if proof, err := verify.Check(ctx, task); err == nil || ctx.Err() != nil {
				return proof, err
			}
			return nil, lack
		}
		if rejection.Fault != verify.Repetition && rejection.Fault != verify.FiftyMoves || !pins.setLastAside(rejection.Line) {
			return nil, err
		}
	}
}

// lackingTable blames a missing table for a position without a move, if the win or the position rests on tables.
func (l *ledger) lackingTable(win db.Win, rejection *verify.Rejection) error {
	position := rejection.Line.End()
	if rejection.Fault != verify.NoMove || win.Basis&db.OnTables == 0 && l.probe(&position).Result != enginepool.EndingWin {
		return nil
	}
	return l.tables.lackFor(l.ctx, position)
}

// playablePins offers a solution's proven pins to the checker. A pin is proven by the shortest wins below it, which
// may lead back to it, so one that makes a line go round is set aside.
type playablePins struct {
	scope    *scope
	setAside map[board.Key]bool
}

// cachedPositions limits what a walk keeps of its look-ups.
const cachedPositions = 1 << 16

// Choose implements verify.Strategy.
func (p *playablePins) Choose(position *board.Position) (enginepool.Win, error) {
	if len(p.scope.wins) > cachedPositions && len(p.scope.original) == 0 {
		clear(p.scope.wins)
	}
	if p.setAside[position.Key()] {
		return enginepool.Win{}, nil
	}
	win, _ := p.scope.pinnedWin(position)
	return enginepool.Win{Move: win.Move}, p.scope.tx.Err()
}

// setLastAside gives up the last pin on a line that is not the shortest win anyway, and reports whether there was one.
func (p *playablePins) setLastAside(line board.Line) bool {
	positions := positionsOn(line)
	for i, move := range slices.Backward(line.Moves) {
		key := positions[i].Key()
		if p.setAside[key] || positions[i].Turn() != p.scope.winner || p.scope.pinAt(key) != move {
			continue
		}
		if shortest, won := p.scope.winAt(&positions[i], p.scope.winner, db.Proven); won && shortest.Move != move {
			p.setAside[key] = true
			return true
		}
	}
	return false
}
