package importer

import (
	"context"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/db/record"
	"lastpiece/solverctl/facts"
	"lastpiece/solverctl/search"
)

// mostReopened bounds the open lines that an import holds in memory.
const mostReopened = 20_000

// reopen leaves the lines of a proof that are not proven as open work, so that the loop resumes at their ends.
// moveAt gives the file's move at the end of a line, or NoMove.
func reopen(ctx context.Context, im *run, h *destination, moveAt func(board.Line) (board.Move, error)) error {
	r := reopening{Walk: proof.NewWalk(h.target.Line), moveAt: moveAt, winner: h.target.Winner, solution: h.solution.ID, reached: map[clockedKey]bool{}}
	var all board.Positions
	err := im.Facts.Read(ctx, func(l *facts.Ledger) error {
		root := h.target.Line.End()
		if root.Turn() != r.winner {
			return r.visitChildren(l, &root, board.NoMove, &all)
		}
		return r.visit(l, &root, &all)
	})
	if err == nil {
		err = inTurns(ctx, im, r.lines, r.store)
	}
	im.summary.Unproven = max(im.summary.Unproven, all)
	return err
}

// A clockedKey is a position with its clock. No line can come to one twice.
type clockedKey struct {
	Position board.Key
	Clock    board.Plies
}

type reopening struct {
	*proof.Walk
	moveAt   func(board.Line) (board.Move, error)
	winner   board.Color
	solution record.SolutionID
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

// visit lists the open lines at and below a position where the winner is to move.
func (r *reopening) visit(l *facts.Ledger, position *board.Position, above *board.Positions) error {
	key := clockedKey{Position: position.Key(), Clock: position.Clock()}
	if _, won := l.WinAt(position, r.winner, proof.Proven); won || r.reached[key] || len(r.reached) == mostReopened {
		return l.Tx.Err()
	}
	r.reached[key] = true
	move, err := r.moveAt(r.Line)
	if err != nil || position.Outcome() != board.Ongoing || !position.IsLegal(move) {
		*above++
		return err
	}
	open := &openLine{line: r.Line.Then(), move: move, above: above}
	err = r.visitChildren(l, position, move, &open.below)
	r.lines = append(r.lines, open)
	return err
}

func (r *reopening) visitChildren(l *facts.Ledger, position *board.Position, move board.Move, above *board.Positions) error {
	for child := range r.Children(position, move) {
		// The store cannot read a longer line back.
		if child.Turn() != r.winner || len(r.Line.Moves) > board.MaxLinePlies {
			break
		}
		if err := r.visit(l, child, above); err != nil {
			return err
		}
	}
	return nil
}

func (r *reopening) store(l *facts.Ledger, open *openLine) {
	position := open.line.End()
	// Each position was stored at one clock, and those below may add up to a win at this one.
	l.Revalue(&position, open.move)
	l.Link(&position, open.move)
	if _, won := l.WinAt(&position, r.winner, proof.Proven); !won {
		r.resume(l, open.line, open.move, search.GraceStep*proof.Nodes(max(open.below, 1)))
		*open.above += open.below + 1
	}
}

// resume makes a move the one in hand, unless an earlier import has done so and the search has had its say.
func (r *reopening) resume(l *facts.Ledger, line board.Line, move board.Move, grace proof.Nodes) {
	position := line.End()
	stored, found := l.Tx.Search().Work(position.Key(), r.winner)
	if !found {
		stored.Line, stored.Solution = line, r.solution
	}
	if option := stored.Option(move); option.Grace == 0 {
		option.Grace, stored.Move, stored.Split = option.Effort+grace, move, true
		l.Tx.Search().PutWork(stored)
	}
}
