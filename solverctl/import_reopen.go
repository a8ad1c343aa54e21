package solverctl

import (
	"context"

	"lastpiece/board"
	"lastpiece/db"
)

// mostReopened bounds the tree that an import hands to the loop, which walks all of it at every turn.
const mostReopened = 20_000

// reopen leaves the lines of a proof that are not proven as open work, so that the loop resumes at their ends.
// moveAt gives the file's move at the end of a line, or NoMove.
func (im *importer) reopen(ctx context.Context, h *home, moveAt func(board.Line) (board.Move, error)) error {
	r := reopening{moveAt: moveAt, winner: h.target.Winner, solution: h.solution.ID, reached: map[clockedKey]bool{}}
	var all board.Positions
	err := im.read(ctx, func(l *ledger) error {
		if root := h.target.Line.End(); root.Turn() != r.winner {
			return r.defend(l, h.target.Line, &all)
		}
		return r.attack(l, h.target.Line, &all)
	})
	if err == nil {
		err = inTurns(ctx, im, r.lines, r.store)
	}
	im.summary.Unproven = max(im.summary.Unproven, all)
	return err
}

type reopening struct {
	moveAt   func(board.Line) (board.Move, error)
	winner   board.Color
	solution SolutionID
	reached  map[clockedKey]bool
	// lines come after those below them.
	lines []*openLine
}

// An openLine leads to a position whose move is not proven.
type openLine struct {
	line board.Line
	move board.Move
	// below counts the open positions after the move, and above is that count of the parent.
	below board.Positions
	above *board.Positions
}

// attack lists the open lines at and below the end of one, where the winner is to move.
func (r *reopening) attack(l *ledger, line board.Line, above *board.Positions) error {
	position := line.End()
	key := clockedKey{position.Key(), position.Clock()}
	if _, won := l.winAt(&position, r.winner, db.Proven); won || r.reached[key] || len(r.reached) == mostReopened {
		return l.tx.Err()
	}
	r.reached[key] = true
	move, err := r.moveAt(line)
	if err != nil || position.Outcome() != board.Ongoing || !position.IsLegal(move) {
		*above++
		return err
	}
	open := &openLine{line: line, move: move, above: above}
	err = r.defend(l, line.Then(move), &open.below)
	r.lines = append(r.lines, open)
	return err
}

func (r *reopening) defend(l *ledger, line board.Line, above *board.Positions) error {
	position := line.End()
	// The store cannot read a longer line back.
	if position.Outcome() != board.Ongoing || len(line.Moves) >= board.MaxLinePlies {
		return nil
	}
	for _, defence := range position.Moves() {
		if err := r.attack(l, line.Then(defence), above); err != nil {
			return err
		}
	}
	return nil
}

func (r *reopening) store(l *ledger, open *openLine) {
	position := open.line.End()
	// Each position was stored at one clock, and those below may add up to a win at this one.
	l.revalue(&position, open.move)
	l.link(&position, open.move)
	if _, won := l.winAt(&position, r.winner, db.Proven); !won {
		r.resume(l, open.line, open.move, graceStep*db.Nodes(max(open.below, 1)))
		*open.above += open.below + 1
	}
}

// resume makes a move the one in hand, unless an earlier import has done so and the search has had its say.
func (r *reopening) resume(l *ledger, line board.Line, move board.Move, grace db.Nodes) {
	position := line.End()
	stored, found := l.tx.Work(position.Key(), r.winner)
	if !found {
		stored.Line, stored.Solution = line, r.solution
	}
	w := work{Work: stored}
	if option := w.option(move); option.Grace == 0 {
		option.Grace, w.Move, w.Split = option.Effort+grace, move, true
		l.tx.PutWork(w.Work)
	}
}
