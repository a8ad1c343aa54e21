package solution

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/internal/spill"
	"lastpiece/solverctl/tables"
	"lastpiece/solverctl/verify"
)

// Replay walks the whole solution below a proven position with the checker, one move a position and endings played
// out. What it finds is, by definition, the solution's length and size. The proof lasts as long as the space.
// space and progress may be nil.
func (s *Scope) Replay(ctx context.Context, position *board.Position, space *spill.Space, progress func(positions board.Positions)) (*verify.Proof, error) {
	return s.replay(ctx, position, space, math.MaxInt64, progress)
}

// replay is told after how many positions progress will stop it.
func (s *Scope) replay(ctx context.Context, position *board.Position, space *spill.Space, limit board.Positions, progress func(positions board.Positions)) (*verify.Proof, error) {
	win, won := s.ProvenWin(position)
	if !won && s.wasProvenOnTables(position) {
		command, _ := s.lackingTables(position, 0)
		return nil, cmp.Or(s.Tables.LackFor(ctx, *position), tables.Missing(cmp.Or(command, tables.Command(position.Variant()))))
	} else if !won {
		return nil, fmt.Errorf("the win for %s is %w", s.Winner.Title(), ErrNotProven)
	}
	last, _ := s.Tx.Solutions().Size(position, s.Winner, s.Solution.ID)
	stored := newStoredStrategy(s.Tx, space, last.Stored, limit)
	defer stored.free()
	task := verify.Task{Root: *position, Winner: s.Winner, Endgames: s.Endgames, PlayOut: true, TwoThreads: true, Strategy: stored, Space: space, Progress: progress}
	pins := &playablePins{scope: s, setAside: map[board.Key]bool{}}
	if s.HasPins || len(s.Overrides) > 0 {
		task.Pins = pins
	}
	for {
		proof, err := verify.Check(ctx, task)
		rejection, rejected := errors.AsType[*verify.Rejection](err)
		if !rejected {
			return proof, err
		}
		if lack := s.blameTables(win, rejection); lack != nil {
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

// blameTables blames a missing table for a position without a move, if the win or the position rests on tables. It also
// does for a length that is not kept, since a stored win may be older and longer than the table that took its place.
func (s *Scope) blameTables(win proof.Win, rejection *verify.Rejection) error {
	position, onTables := rejection.Line.End(), win.Basis&proof.OnTables != 0
	switch {
	case rejection.Fault == verify.NoMove && (onTables || s.Probe(&position).Result == enginepool.EndingWin):
		return s.Tables.LackFor(s.Ctx, position)
	case rejection.Fault == verify.WrongLength && onTables:
		if command, lacking := s.lackingTables(&position, win.Basis); lacking {
			return tables.Missing(command)
		}
	}
	return nil
}

// playablePins offers a solution's proven pins to the checker. A pin is proven by the shortest wins below it, which
// may lead back to it, so one that makes a line go round is set aside.
type playablePins struct {
	scope    *Scope
	setAside map[board.Key]bool
}

// Choose implements verify.Strategy.
func (p *playablePins) Choose(position *board.Position) (proof.Win, error) {
	p.scope.Forget()
	if p.setAside[position.Key()] {
		return proof.Win{}, nil
	}
	win, _ := p.scope.PinnedWin(position)
	return proof.Win{Move: win.Move}, p.scope.Tx.Err()
}

// setLastAside gives up the last pin on a line that is not the shortest win anyway, and reports whether there was one.
func (p *playablePins) setLastAside(line board.Line) bool {
	positions := board.PositionsOn(line)
	for i, move := range slices.Backward(line.Moves) {
		key := positions[i].Key()
		if p.setAside[key] || positions[i].Turn() != p.scope.Winner || p.scope.pinAt(key) != move {
			continue
		}
		if shortest, won := p.scope.WinAt(&positions[i], p.scope.Winner, proof.Proven); won && shortest.Move != move {
			p.setAside[key] = true
			return true
		}
	}
	return false
}

// ErrNotProven is returned by Verify and Export for a position that is not proven.
var ErrNotProven = errors.New("not proven")
